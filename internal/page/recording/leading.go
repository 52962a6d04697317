package recording

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
	"sightline/snapshot"
)

// A note keeps no more steps than this, and none that is larger.
const (
	maxLeadingSteps = 20
	maxStepBytes    = 2000
)

var jsHoversOf = inpage.Func1[int, []locator]("journal.hoversOf")

// Here is a moment of a session that a note is made in.
type Here struct {
	Address string
	// Subject is the element that the note is about, if it is still there.
	Subject *snapshot.Element
	Secrets *scrub.Secrets
}

// StepsHere gives what was done since the tab came to an address, and then the hovers that show an element.
// Secrets are variables, as in a recording. If the page does not tell the hovers, the steps come with the error.
func (j *Journal) StepsHere(ctx context.Context, here Here) ([]jsontext.Value, error) {
	entries := actsAt(j.contents().entries, here.Address)
	var hovers []locator
	var hoverErr error
	if here.Subject != nil {
		hovers, hoverErr = jsHoversOf(ctx, here.Subject.Document, here.Subject.Ref)
	}
	for _, hover := range hovers {
		entries = append(entries, Entry{Step: hover.step("hover")})
	}
	entries = entries[max(0, len(entries)-maxLeadingSteps):]

	vars := &variables{session: here.Secrets}
	var steps []jsontext.Value
	for _, step := range vars.stepsOf(entries) {
		marked, err := encode(step)
		if err != nil {
			return nil, err
		}
		written, err := vars.write(marked)
		if err != nil {
			return nil, err
		}
		if len(written) < maxStepBytes {
			steps = append(steps, written)
		}
	}
	if hoverErr != nil {
		return steps, fmt.Errorf("finding the hovers that show the element: %w", hoverErr)
	}
	return steps, nil
}

// actsAt is the newest run of entries that began on an address, without those that change nothing or need a file.
func actsAt(entries []Entry, address string) []Entry {
	from := len(entries)
	for from > 0 && entries[from-1].At == address && !entries[from-1].Loads {
		from--
	}
	var acts []Entry
	for _, entry := range entries[from:] {
		if entry.Acts && entry.Step.Action != "upload" {
			acts = append(acts, entry)
		}
	}
	return acts
}
