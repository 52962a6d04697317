// Package recording keeps what an agent or a person has done in a session, and writes it as a check.
package recording

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/scrub"
)

// maxEntries is the length of the longest check.
const maxEntries = 1000

// Step is a step as a check file has it. Only the fields that a recording reads or writes itself are named.
type Step struct {
	Action    string         `json:"action"`
	Target    string         `json:"target,omitzero"`
	Within    string         `json:"within,omitzero"`
	URL       string         `json:"url,omitzero"`
	Point     *browser.Point `json:"point,omitzero"`
	Button    string         `json:"button,omitzero"`
	Count     *int           `json:"count,omitzero"`
	Modifiers []string       `json:"modifiers,omitzero"`
	To        jsontext.Value `json:"to,omitzero"`
	Text      *string        `json:"text,omitzero"`
	Value     jsontext.Value `json:"value,omitzero"`
	Key       string         `json:"key,omitzero"`
	Others    jsontext.Value `json:",inline"`

	Dialog     string  `json:"dialog,omitzero"`
	PromptText *string `json:"prompt_text,omitzero"`
}

// Entry is one thing that was done, with targets that outlive the session's refs.
type Entry struct {
	Step Step
	// At is the address that it began on.
	At string
	// Loaded is when the document that it began in came to be.
	Loaded time.Time
	// Loads marks a navigation, and Opens is then its whole address, unless that is a path or a move in the history.
	Loads bool
	Opens string
	// Acts is false for a step that only looks, waits or prepares.
	Acts bool
	// Aside marks an agent's script, which may come between two things that a person does without parting them.
	Aside bool
	// SecretField names the field that the step's text went into, if that is a secret one.
	SecretField string

	byPerson bool
	// isImplied marks a step that nobody did, and that only completes the check's first address.
	isImplied bool
}

// String is the entry as a line of a trace.
func (e Entry) String() string {
	step := e.Step
	words := []string{step.Action, step.Target, step.Key, string(step.Value)}
	if step.Within != "" {
		words = append(words, "within", step.Within)
	}
	if step.Point != nil {
		words = append(words, fmt.Sprintf("at %.0f,%.0f", step.Point.X, step.Point.Y))
	}
	switch {
	case e.SecretField != "":
		words = append(words, scrub.Hidden)
	case step.Text != nil:
		words = append(words, scrub.Quote(scrub.Clip(*step.Text, 200)))
	}
	return scrub.Flatten(strings.Join(words, " "))
}

// Journal is what has been done in a session. The zero value is ready, and safe for concurrent use.
type Journal struct {
	// OnPerson, if set, is told of each thing that a person does. amends is true if that replaces the one before.
	// It must not call the Journal.
	OnPerson func(line string, amends bool)

	mu      sync.Mutex
	entries []Entry
	// statuses are the error statuses of the pages that were acted on.
	statuses []int
	overflow bool
	// gaps tell of what was done, and could not be kept.
	gaps incomplete.List
}

// Add appends what has been done.
func (j *Journal) Add(entry Entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if entry.byPerson && j.OnPerson != nil {
		j.OnPerson(entry.String(), false)
	}
	if len(j.entries) == maxEntries {
		j.overflow = true
		return
	}
	j.entries = append(j.entries, entry)
}

// NoteStatus is told the status of a page that is acted on, since a check must allow an error.
func (j *Journal) NoteStatus(status int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if status >= 400 && !slices.Contains(j.statuses, status) {
		j.statuses = append(j.statuses, status)
	}
}

// NoteGap says that something was done which the journal lacks.
func (j *Journal) NoteGap(format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.gaps.Add(format, args...)
}

// amend lets change alter the last thing that was done, if a person did it. It reports what change does.
func (j *Journal) amend(change func(last *Entry) bool) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	at := len(j.entries) - 1
	for at >= 0 && j.entries[at].Aside {
		at--
	}
	if j.overflow || at < 0 || !j.entries[at].byPerson || !change(&j.entries[at]) {
		return false
	}
	if j.OnPerson != nil {
		j.OnPerson(j.entries[at].String(), true)
	}
	return true
}

// ReplaceClick puts another step in the place of a person's last click, on the same target, as when it opened a chooser.
func (j *Journal) ReplaceClick(step Step) {
	j.amend(func(last *Entry) bool {
		if last.Step.Action != "click" || last.Step.Target == "" {
			return false
		}
		step.Target, step.Within = last.Step.Target, last.Step.Within
		last.Step = step
		return true
	})
}

// contents is a copy of a Journal.
type contents struct {
	entries  []Entry
	statuses []int
	missing  incomplete.List
}

func (j *Journal) contents() contents {
	j.mu.Lock()
	defer j.mu.Unlock()
	copied := contents{
		entries:  slices.Clone(j.entries),
		statuses: slices.Clone(j.statuses),
		missing:  slices.Clone(j.gaps),
	}
	if j.overflow {
		copied.missing.Add("the session went on past the %d steps that a check can hold", maxEntries)
	}
	return copied
}
