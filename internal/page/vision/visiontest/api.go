// Package visiontest stands in for the two model APIs on loopback, with the replies and errors that they document.
package visiontest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// Providers are the APIs that a stand-in can follow.
var Providers = []string{"anthropic", "openai"}

// API answers each call with the next of its replies, and repeats the last.
type API struct {
	// URL is the base, as --vision-url takes it.
	URL string

	mu    sync.Mutex
	calls []Call
}

// Call is a request as it arrived.
type Call struct {
	Header http.Header
	Body   []byte
}

// Reply writes an answer in the form of a provider.
type Reply func(provider string, w http.ResponseWriter, r *http.Request)

// Start serves a provider's route until the test ends.
func Start(t testing.TB, provider string, replies ...Reply) *API {
	api, mux := &API{}, http.NewServeMux()
	route, base := "POST /v1/messages", ""
	if provider == "openai" {
		route, base = "POST /v1/chat/completions", "/v1"
	}
	mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		api.mu.Lock()
		reply := replies[min(len(api.calls), len(replies)-1)]
		api.calls = append(api.calls, Call{r.Header, body})
		api.mu.Unlock()
		w.Header().Set("Content-Type", "application/json")
		reply(provider, w, r)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	api.URL = server.URL + base
	return api
}

// Calls are those that have arrived so far.
func (a *API) Calls() []Call {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.calls
}

// Says is a whole answer.
func Says(text string) Reply { return Stops(text, "end_turn", "stop") }

// Stops is an answer that ends for a reason, as each provider names it.
func Stops(text, stopReason, finishReason string) Reply {
	return func(provider string, w http.ResponseWriter, _ *http.Request) {
		if provider == "anthropic" {
			fmt.Fprintf(
				w,
				`{"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "stop_reason": %q, "stop_sequence": null,
				"content": [{"type": "thinking", "thinking": "{\"findings\": []}", "signature": "s"}, {"type": "text", "text": %s}],
				"usage": {"input_tokens": 1, "output_tokens": 1}}`,
				stopReason,
				quote(text),
			)
			return
		}
		fmt.Fprintf(w, `{"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "m",
			"choices": [{"index": 0, "finish_reason": %q, "logprobs": null, "message": {"role": "assistant", "refusal": null, "content": %s}}],
			"usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}}`, finishReason, quote(text))
	}
}

// Fails is an error of the API, which may be tried again at once.
func Fails(status int, kind, message string) Reply {
	return func(provider string, w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After-Ms", "1")
		w.WriteHeader(status)
		if provider == "anthropic" {
			fmt.Fprintf(
				w,
				`{"type": "error", "error": {"type": %q, "message": %s}, "request_id": "req_1"}`,
				kind,
				quote(message),
			)
			return
		}
		fmt.Fprintf(w, `{"error": {"type": %q, "message": %s, "param": null, "code": null}}`, kind, quote(message))
	}
}

// Hangs never answers.
func Hangs(_ string, _ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func quote(text string) []byte {
	quoted, _ := json.Marshal(text)
	return quoted
}
