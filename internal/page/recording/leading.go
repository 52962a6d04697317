package recording

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
	"sightline/snapshot"
)

// A note keeps no more steps than these, and none that is larger.
const (
	maxLeadingSteps   = 20
	maxStepsSinceLoad = 60
	maxStepBytes      = 2000
)

var jsHoversOf = inpage.Func1[int, []locator]("journal.hoversOf")

// Here is a moment of a session that a note is made in.
type Here struct {
	Address string
	// Loaded is when the tab's document came to be.
	Loaded time.Time
	// Subject is the element that the note is about, if it is still there.
	Subject *snapshot.Element
	Secrets *scrub.Secrets
}

// Trail is what was done in a document. Its steps end with the hovers that show the subject, and their secrets are
// variables, as in a recording. A step that loaded the document is never among them: it may have been a write.
type Trail struct {
	// Here holds the last steps since the tab came to its present address.
	Here []jsontext.Value
	// SinceLoad holds all of them, from FirstAddress on. It is nil if they are too many.
	SinceLoad    []jsontext.Value
	FirstAddress string
	// Complete is false if something was done that SinceLoad lacks, such as a script or an upload.
	Complete bool
}

// Trail gives what led to a moment. If the page does not tell the hovers, the rest comes with the error.
func (j *Journal) Trail(ctx context.Context, here Here) (Trail, error) {
	journal := j.contents()
	entries := doneIn(journal.entries, here.Loaded)
	isUnrepeatable := func(entry Entry) bool { return entry.Aside || entry.Step.Action == "upload" }
	trail := Trail{Complete: len(journal.missing) == 0 && !slices.ContainsFunc(entries, isUnrepeatable)}

	hovers, hoverErr := hoversOf(ctx, here)
	all := append(repeatable(entries), hovers...)
	recent := append(repeatable(doneAt(entries, here.Address)), hovers...)
	recent = recent[max(0, len(recent)-maxLeadingSteps):]

	var err error
	trail.Here, err = writeSteps(recent, here.Secrets)
	if err != nil {
		return Trail{}, err
	}
	if len(all) > 0 && len(all) <= maxStepsSinceLoad {
		trail.FirstAddress = all[0].At
		trail.SinceLoad, err = writeSteps(all, here.Secrets)
		if err != nil {
			return Trail{}, err
		}
	}
	trail.Complete = trail.Complete && len(trail.SinceLoad) == len(all)
	return trail, hoverErr
}

func hoversOf(ctx context.Context, here Here) ([]Entry, error) {
	if here.Subject == nil {
		return nil, nil
	}
	hovers, err := jsHoversOf(ctx, here.Subject.Document, here.Subject.Ref)
	if err != nil {
		return nil, fmt.Errorf("finding the hovers that show the element: %w", err)
	}

	var entries []Entry
	for _, hover := range hovers {
		entries = append(entries, Entry{Step: hover.step("hover"), At: here.Address})
	}
	return entries, nil
}

// doneIn keeps the entries that began in one document, after the last navigation that was asked for.
func doneIn(entries []Entry, loaded time.Time) []Entry {
	var kept []Entry
	for _, entry := range entries {
		switch {
		case !entry.Loaded.Equal(loaded):
		case entry.Loads:
			kept = nil
		default:
			kept = append(kept, entry)
		}
	}
	return kept
}

// doneAt is the newest run of entries that began on an address.
func doneAt(entries []Entry, address string) []Entry {
	from := len(entries)
	for from > 0 && entries[from-1].At == address {
		from--
	}
	return entries[from:]
}

// repeatable leaves out the steps that change nothing, need a file, or only try a style or a size.
func repeatable(entries []Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(entry Entry) bool {
		return !entry.Acts || slices.Contains([]string{"upload", "style", "viewport", "tabs"}, entry.Step.Action)
	})
}

func writeSteps(entries []Entry, secrets *scrub.Secrets) ([]jsontext.Value, error) {
	vars := &variables{session: secrets}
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
	return steps, nil
}
