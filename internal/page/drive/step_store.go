package drive

import (
	"context"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/inpage"
)

func init() {
	register[StoreStep](Kind{
		Name:    "store",
		Summary: "Set or clear cookies, and the page's local and session storage",
		// A value may be a credential.
		Unrecorded: true,
	})
}

// storedValues are by their names. nil removes one.
type storedValues = map[string]*string

// StoreStep sets or clears cookies, and the page's storage.
type StoreStep struct {
	Cookies        storedValues `json:"cookies,omitzero" jsonschema:"Values by name, for the page's site. null removes one."`
	LocalStorage   storedValues `json:"local_storage,omitzero" jsonschema:"Values by key. null removes one."`
	SessionStorage storedValues `json:"session_storage,omitzero" jsonschema:"Values by key. null removes one."`
	Reset          bool         `json:"reset,omitzero" jsonschema:"Clear them all first."`
}

type storageChange struct {
	Reset   bool         `json:"reset"`
	Local   storedValues `json:"local"`
	Session storedValues `json:"session"`
}

var jsChangeStorage = inpage.Func1[storageChange, inpage.Nothing]("storage.change")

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
	}
	if !strings.HasPrefix(top.URL(), "http") {
		const reason = "store works on the open page's site, and there is none; navigate first"
		return StepResult{}, fault.New(fault.NotActionable, reason)
	}
	if b.Context.Borrowed() {
		const reason = "this session is a tab of a person's own browser, so it cannot change what is stored"
		return StepResult{}, fault.New(fault.Forbidden, reason)
	}

	s.noteCredentials(b)
	if s.Reset {
		if err := b.Context.ClearCookies(ctx); err != nil {
			return StepResult{}, err
		}
	}
	if err := b.Context.Restore(ctx, browser.StorageState{Cookies: s.cookiesFor(top.URL())}); err != nil {
		return StepResult{}, err
	}
	change := storageChange{Reset: s.Reset, Local: s.LocalStorage, Session: s.SessionStorage}
	if _, err := jsChangeStorage(ctx, top, change); err != nil {
		return StepResult{}, err
	}
	return StepResult{Text: "store: done; reload if the page reads it only when it starts"}, nil
}

func (s *StoreStep) cookiesFor(address string) []browser.Cookie {
	const longAgo, withTheSession = 1, -1
	var cookies []browser.Cookie
	for name, value := range s.Cookies {
		cookie := browser.Cookie{Name: name, URL: address, Path: "/", Expires: longAgo}
		if value != nil {
			cookie.Value = *value
			cookie.Expires = withTheSession
		}
		cookies = append(cookies, cookie)
	}
	return cookies
}

// noteCredentials keeps the credentials among the values hidden, should the page show them.
func (s *StoreStep) noteCredentials(b *batch) {
	for _, values := range []storedValues{s.Cookies, s.LocalStorage, s.SessionStorage} {
		for name, value := range values {
			if value != nil {
				b.Credentials.NoteStored(name, *value)
			}
		}
	}
}
