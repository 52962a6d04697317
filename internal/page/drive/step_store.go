package drive

import (
	"context"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
)

func init() {
	register[StoreStep](Kind{
		Name:    "store",
		Summary: "Set or clear cookies, and the page's local and session storage",
		// A value may be a credential.
		Unrecorded: true,
	})
}

// StoreStep sets or clears cookies, and the page's storage.
type StoreStep struct {
	Cookies        map[string]*string `json:"cookies,omitzero" jsonschema:"Values by name, for the page's site. null removes one."`
	LocalStorage   map[string]*string `json:"local_storage,omitzero" jsonschema:"Values by key. null removes one."`
	SessionStorage map[string]*string `json:"session_storage,omitzero" jsonschema:"Values by key. null removes one."`
	Reset          bool               `json:"reset,omitzero" jsonschema:"Clear them all first."`
}

// Validate checks the fields.
func (s *StoreStep) Validate() error {
	if s.Cookies == nil && s.LocalStorage == nil && s.SessionStorage == nil && !s.Reset {
		return invalid("store needs cookies, local_storage, session_storage or reset")
	}
	return nil
}

// Run stores the values.
func (s *StoreStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	top, err := b.Tab().Document(ctx)
	if err != nil {
		return StepResult{}, err
	} else if !strings.HasPrefix(top.URL(), "http") {
		return StepResult{}, fault.New(
			fault.NotActionable,
			"store works on the open page's site, and there is none; navigate first",
		)
	} else if b.Context.Borrowed() {
		return StepResult{}, fault.New(
			fault.Forbidden,
			"this session is a tab of a person's own browser, so it cannot change what is stored",
		)
	}
	if s.Reset {
		err = b.Context.ClearCookies(ctx)
	}
	var state browser.StorageState
	for name, value := range s.Cookies {
		cookie := browser.Cookie{Name: name, URL: top.URL(), Path: "/", Expires: 1}
		if value != nil {
			cookie.Value, cookie.Expires = *value, -1
		}
		state.Cookies = append(state.Cookies, cookie)
	}
	if err == nil {
		err = b.Context.Restore(ctx, state)
	}
	if err == nil {
		err = top.Call(ctx, nil, "storage.change", s.Reset, s.LocalStorage, s.SessionStorage)
	}
	return StepResult{Text: "store: done; reload if the page reads it only when it starts"}, err
}
