package scrub

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// Scrubber stands where text leaves: a reply, a file, the live view or a stored note.
// Inside, text stays as the page gave it, so that what is compared is the real thing.
// It hides the secrets of some sessions, and the credentials in any address. It is safe for concurrent use.
type Scrubber struct {
	// KeepAddresses leaves their parameters alone, for a person who has to come back to them.
	KeepAddresses bool

	mu   sync.Mutex
	sets []*Secrets
}

// NewScrubber hides the secrets of some sessions.
func NewScrubber(sets ...*Secrets) *Scrubber { return &Scrubber{sets: sets} }

type scrubberKey struct{}

// With gives a call its Scrubber.
func With(ctx context.Context, scrubber *Scrubber) context.Context {
	return context.WithValue(ctx, scrubberKey{}, scrubber)
}

// From is the call's Scrubber. Outside a call, it is one that knows no secrets.
func From(ctx context.Context) *Scrubber {
	if scrubber, ok := ctx.Value(scrubberKey{}).(*Scrubber); ok {
		return scrubber
	}
	return NewScrubber()
}

// Involve tells the call's Scrubber of a session that the call has used.
func Involve(ctx context.Context, secrets *Secrets) {
	s := From(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.sets, secrets) {
		s.sets = append(s.sets, secrets)
	}
}

// IsInvolved reports whether the call has used any session.
func (s *Scrubber) IsInvolved() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.sets) > 0
}

// Whole names the parts of a result that scrubbing would spoil, or that the caller has asked to see as they are.
type Whole struct {
	// All leaves the result alone.
	All bool
	// Values are JSON pointers, such as /storage_state.
	Values []string
	// Texts are parts of the result's text, in the order in which it has them.
	Texts []string
}

// Verbatim is a result with parts that must stay whole.
type Verbatim interface{ Verbatim() Whole }

// WholeOf is what a result says must stay whole. By default that is nothing.
func WholeOf(result any) Whole {
	if verbatim, ok := result.(Verbatim); ok {
		return verbatim.Verbatim()
	}
	return Whole{}
}

// pass is a Scrubber at one moment, with its secrets up to date.
type pass struct {
	sets          []*Secrets
	keepAddresses bool
}

func (s *Scrubber) begin() pass {
	s.mu.Lock()
	sets := slices.Clone(s.sets)
	s.mu.Unlock()
	for _, secrets := range sets {
		if secrets.Refresh != nil {
			secrets.Refresh()
		}
	}
	return pass{sets: sets, keepAddresses: s.KeepAddresses}
}

// scrub finds everything before it replaces anything, so that one find cannot break up another.
func (p pass) scrub(text string, withWords bool) string {
	var parameters []span
	if !p.keepAddresses {
		parameters = merged(addressCredentials(text))
	}
	found := slices.Clone(parameters)
	for _, secrets := range p.sets {
		found = append(found, secrets.find(text, withWords)...)
	}
	return replaceSpans(text, found, func(s span) string {
		if covers(parameters, s) {
			return Redacted
		}
		return Hidden
	})
}

// Text scrubs one text.
func (s *Scrubber) Text(text string) string { return s.begin().scrub(text, true) }

// Code scrubs a script or a style sheet, in which a password that is an ordinary word would be there by chance.
func (s *Scrubber) Code(text string) string {
	p := s.begin()
	p.keepAddresses = true
	return p.scrub(text, false)
}

// TextAround scrubs a result's text, but for what must stay whole.
func (s *Scrubber) TextAround(text string, whole Whole) string {
	if whole.All {
		return text
	}
	p := s.begin()
	var out strings.Builder
	for _, kept := range whole.Texts {
		if before, after, found := strings.Cut(text, kept); found {
			out.WriteString(p.scrub(before, true))
			out.WriteString(kept)
			text = after
		}
	}
	out.WriteString(p.scrub(text, true))
	return out.String()
}

// ownMembers hold Sightline's own words, or names from the project's code, and programs decide by them.
// A password such as "pass" or "admin" is not hidden in them. An unmistakable one is.
var ownMembers = []string{
	"action", "code", "confidence", "file", "file_path", "id", "intent", "kind", "level", "method", "project",
	"project_root", "role", "selector", "session", "severity", "state", "status", "tag", "type", "verdict",
}

// JSON scrubs every string of a JSON value, but for what must stay whole and for members that end in _base64.
func (s *Scrubber) JSON(data []byte, whole Whole) ([]byte, error) {
	if whole.All {
		return data, nil
	}
	p := s.begin()
	return RewriteJSON(data, whole.Values, func(text JSONString) string {
		isOwn := text.IsName || slices.Contains(ownMembers, text.Member) || isServiceAddress(text)
		return p.scrub(text.Text, !isOwn)
	})
}

func isServiceAddress(text JSONString) bool {
	return strings.HasSuffix(text.Member, "_url") && strings.HasPrefix(text.Text, "/v1/")
}

// JSONString is one string of a JSON value.
type JSONString struct {
	Text string
	// IsName marks the name of a member. Otherwise Member is the name that the string is the value of, if any.
	IsName bool
	Member string
}

// RewriteJSON changes the strings of a JSON value, and leaves all else as it is written.
// It passes over the members that some JSON pointers name, and over base64.
func RewriteJSON(data []byte, skipped []string, change func(JSONString) string) ([]byte, error) {
	decoder := jsontext.NewDecoder(
		bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true),
	)
	var out []byte
	copied, member := 0, ""
	for {
		if decoder.PeekKind() != '"' {
			_, err := decoder.ReadToken()
			if errors.Is(err, io.EOF) {
				return append(out, data[copied:]...), nil
			}
			if err != nil {
				return nil, err
			}
			member = ""
			continue
		}

		raw, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		unquoted, _ := jsontext.AppendUnquote(nil, raw) // the only error is invalid UTF-8, which it replaces
		text := JSONString{Text: string(unquoted), IsName: justReadName(decoder), Member: member}
		if changed := change(text); changed != text.Text {
			end := int(decoder.InputOffset())
			out = AppendQuote(append(out, data[copied:end-len(raw)]...), changed)
			copied = end
		}

		member = ""
		if !text.IsName {
			continue
		}
		isSkipped := len(skipped) > 0 && slices.Contains(skipped, string(decoder.StackPointer()))
		if !isSkipped && !strings.HasSuffix(text.Text, "_base64") {
			member = text.Text
		} else if err := decoder.SkipValue(); err != nil {
			return nil, err
		}
	}
}

func justReadName(decoder *jsontext.Decoder) bool {
	container, tokensRead := decoder.StackIndex(decoder.StackDepth())
	return container == '{' && tokensRead%2 == 1
}
