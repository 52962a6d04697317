package vision

import (
	"cmp"
	"context"
	"net/http"
	"strings"
)

// maxTokens leaves room for a model that thinks before it answers.
const maxTokens = 8192

// askAnthropic calls the Messages API.
func askAnthropic(ctx context.Context, m Model, p Prompt) (string, error) {
	header := http.Header{"Anthropic-Version": {"2023-06-01"}}
	if m.Key != "" {
		header.Set("X-Api-Key", m.Key)
	}

	var content []object
	for _, shown := range p.Pictures {
		source := object{"type": "base64", "media_type": "image/jpeg", "data": shown.Base64}
		content = append(content, textPart(shown.Caption), object{"type": "image", "source": source})
	}
	request := object{
		"model":      m.Name,
		"max_tokens": maxTokens,
		"system":     []object{textPart(p.Instructions)},
		"messages":   []object{{"role": "user", "content": append(content, textPart(p.Data))}},
	}

	var reply struct {
		Type       string `json:"type"`
		StopReason string `json:"stop_reason"`
		Content    []struct {
			Text string `json:"text"`
		} `json:"content"`
	}
	base := strings.TrimSuffix(cmp.Or(m.URL, "https://api.anthropic.com"), "/")
	err := post(ctx, base+"/v1/messages", header, request, &reply)
	switch {
	case err != nil:
		return "", err
	case reply.Type != "message":
		return "", errNoAnswer
	case reply.StopReason == "refusal":
		return "", errRefused
	case reply.StopReason == "max_tokens", reply.StopReason == "model_context_window_exceeded":
		return "", errCutOff
	}

	var answer strings.Builder
	for _, block := range reply.Content {
		answer.WriteString(block.Text)
	}
	return answer.String(), nil
}

// textPart has the same shape in both APIs.
func textPart(text string) object { return object{"type": "text", "text": text} }
