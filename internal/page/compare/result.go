package compare

import (
	"fmt"
	"slices"
	"strings"

	"sightline/internal/base/incomplete"
)

// Result is what changed, the largest first.
type Result struct {
	// Same is never true of pages that were not seen whole.
	Same       bool            `json:"same"`
	Changes    []Change        `json:"changes"`
	Notes      []string        `json:"notes,omitzero"`
	Incomplete incomplete.List `json:"incomplete,omitempty"`
	// Unseen names some edited declarations that do not show in this state.
	Unseen string `json:"-"`
	// Latent names some that would reach the subject in another state, such as a hover or another size.
	Latent string `json:"-"`

	before, after *Rendering
}

// add tells each edited line once.
func (r *Result) add(c Change) {
	at := slices.IndexFunc(r.Changes, c.isSameEdit)
	if at < 0 {
		r.Changes = append(r.Changes, c)
		return
	}
	known := &r.Changes[at]
	known.Count += c.Count
	known.Moved += c.Moved
	known.Elsewhere += c.Elsewhere
	known.Boxes = append(known.Boxes, c.Boxes...)
	known.OnSubject = known.OnSubject || c.OnSubject
}

// Doubt adds a reason why the two renderings may not be those that were meant.
func (r *Result) Doubt(format string, args ...any) {
	r.Same = false
	r.Incomplete.Add(format, args...)
}

// Text is one line a cause.
func (r Result) Text() string {
	lines := []string{r.heading()}
	for n, c := range r.Changes {
		lines = append(lines, fmt.Sprintf("%d. %s", n+1, c))
	}
	for _, note := range r.Notes {
		lines = append(lines, "("+note+")")
	}
	return r.Incomplete.After(strings.Join(lines, "\n"))
}

func (r Result) heading() string {
	switch {
	case r.Same:
		return "same: nothing changed"
	case len(r.Changes) == 0:
		return "could not tell whether anything changed"
	}
	return fmt.Sprintf("%d change(s):", len(r.Changes))
}

// Size is the number of bytes that Draw needs kept.
func (r Result) Size() int { return r.before.Size() + r.after.Size() }
