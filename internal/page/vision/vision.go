// Package vision asks a model what looks broken in pictures of a page.
//
// A page can talk to the model through its picture, so the answer is trusted no more than the page is.
package vision

import (
	"context"
	"errors"
	"fmt"
	"image"
	"net/url"
	"strings"

	"sightline/internal/base/scrub"
)

// Model names a model and the way to it. Nothing else decides where a picture goes, or with which key.
type Model struct {
	// Provider is "anthropic" or "openai", or empty if there is no model.
	Provider, Name string
	// URL is the API's base. When empty, it is the provider's own.
	URL, Key string
}

// Request is what the model is shown.
type Request struct {
	Views []View
	// Kinds are those that a finding may have.
	Kinds []string
	// Known are the issues that need not be found again. They may quote the page.
	Known []string
}

// View is the top of a page at one width.
type View struct {
	Width   int
	Picture image.Image
}

// Finding is one thing that the model takes for broken.
type Finding struct {
	// View is an index into the request's.
	View int
	// Kind is as the model wrote it, in lower case.
	Kind, Message string
	// Area is in the pixels of the view's picture, and empty if the model gave none that lies there.
	Area image.Rectangle
}

// providers put a prompt to one API each, and return the text of the answer.
var providers = map[string]func(context.Context, Model, Prompt) (string, error){
	"anthropic": askAnthropic,
	"openai":    askOpenAI,
}

// Critique asks the model once, or twice if the API is busy. Its error names the cause, and never holds the key.
func (m Model) Critique(ctx context.Context, request Request) ([]Finding, error) {
	ask, ok := providers[m.Provider]
	if !ok {
		return nil, errors.New("no model is set up; start the service with --vision-provider and --vision-model")
	}
	if m.Key == "" && m.URL == "" {
		return nil, errors.New("the service has no SIGHTLINE_VISION_KEY")
	}

	p := newPrompt(request)
	answer, err := ask(ctx, m, p)
	if err != nil {
		return nil, m.explain(ctx, err)
	}
	return p.findings(m.withoutKey(answer))
}

func (m Model) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return errors.New("the model did not answer in time")
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		// Without the address, which may hold a credential.
		return fmt.Errorf("the model's API cannot be reached (%w); check --vision-url", failed.Err)
	}
	return errors.New(scrub.Untrusted(m.withoutKey(err.Error()), 400))
}

// withoutKey is for an API that repeats the key which it refuses.
func (m Model) withoutKey(text string) string {
	if m.Key == "" {
		return text
	}
	return strings.ReplaceAll(text, m.Key, "[redacted]")
}
