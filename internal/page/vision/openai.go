package vision

import (
	"cmp"
	"context"
	"net/http"
	"strings"
)

// askOpenAI keeps to the part of Chat Completions that compatible servers share. They differ on the name of the
// limit of tokens, so it sends none, and the deadline bounds the answer.
func askOpenAI(ctx context.Context, m Model, p Prompt) (string, error) {
	header := http.Header{}
	if m.Key != "" {
		header.Set("Authorization", "Bearer "+m.Key)
	}

	var content []object
	for _, shown := range p.Pictures {
		picture := object{"url": "data:image/jpeg;base64," + shown.Base64, "detail": "high"}
		content = append(content, textPart(shown.Caption), object{"type": "image_url", "image_url": picture})
	}
	request := object{
		"model": m.Name,
		"messages": []object{
			{"role": "system", "content": p.Instructions},
			{"role": "user", "content": append(content, textPart(p.Data))},
		},
	}

	var reply struct {
		Choices []struct {
			FinishReason string `json:"finish_reason"`
			Message      struct {
				Content string `json:"content"`
				Refusal string `json:"refusal"`
			} `json:"message"`
		} `json:"choices"`
	}
	base := strings.TrimSuffix(cmp.Or(m.URL, "https://api.openai.com/v1"), "/")
	if err := post(ctx, base+"/chat/completions", header, request, &reply); err != nil {
		return "", err
	}
	if len(reply.Choices) == 0 {
		return "", errNoAnswer
	}

	choice := reply.Choices[0]
	switch {
	case choice.Message.Refusal != "", choice.FinishReason == "content_filter":
		return "", errRefused
	case choice.FinishReason == "length":
		return "", errCutOff
	}
	return choice.Message.Content, nil
}
