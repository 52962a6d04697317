package drive

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/fault"
	"sightline/snapshot"
)

// This file holds what a person at the workbench needs of the driver, beyond what an agent does.

const maxLeadingSteps = 20

// Files answers a chooser.
type Files struct {
	Files []File `json:"files,omitzero" jsonschema:"None cancels the chooser."`
}

// ChooseFiles answers the file chooser that a person has opened.
func (d *Driver) ChooseFiles(ctx context.Context, chosen Files) error {
	input := d.Tab().AskedForFiles(true)
	if len(chosen.Files) == 0 {
		return nil
	} else if input == nil {
		return fault.New(fault.Conflict, "the page asks for no file now")
	}
	step := Step{Action: &UploadStep{Locator: Locate("input", ""), Files: chosen.Files}}
	if _, err := step.Validate(); err != nil {
		return err
	}
	var described []map[string]string
	for _, file := range chosen.Files {
		described = append(described, map[string]string{"name": file.Name, "type": typeOf(file.Name)})
	}
	d.journal.amend(func(last *entry) *entry {
		if last.byPerson && last.Name() == "click" && last.Target() != "" {
			last.Step = Step{Action: &UploadStep{Locator: Locator{Scope: last.scope()}, Files: keptFiles(chosen.Files)}}
		}
		return nil
	})
	if err := stage(ctx, input.Document(), chosen.Files); err != nil {
		return err
	}
	return input.Call(ctx, nil, "upload.attach", described)
}

// StepsHere gives what was done since the tab came to its present address, and then the hovers that show an element.
// Secrets are variables, as in a recording.
func (d *Driver) StepsHere(ctx context.Context, subject *snapshot.Element) (steps []jsontext.Value) {
	d.journal.mu.Lock()
	entries := slices.Clone(d.journal.entries)
	d.journal.mu.Unlock()
	from := len(entries)
	for from > 0 && entries[from-1].at == d.Tab().Location().URL && !entries[from-1].Kind().Loads {
		from--
	}
	entries = slices.DeleteFunc(
		entries[from:],
		func(e entry) bool {
			return e.Kind().Observes || e.Kind().Waits || e.Kind().Prepares || e.Name() == "upload"
		},
	)
	var hovers []personTarget
	if subject != nil {
		_ = subject.Document.Call(ctx, &hovers, "journal.hoversOf", subject.Ref) // without them the note still stands
	}
	for _, hover := range hovers {
		entries = append(entries, entry{Step: hover.hoverStep()})
	}
	check, vars := recordedCheck{Steps: entries[max(0, len(entries)-maxLeadingSteps):]}, variables{}
	check.nameSecrets(&vars)
	for _, e := range check.Steps {
		if encoded, err := json.Marshal(e, jsontext.AllowInvalidUTF8(true)); err == nil && len(encoded) < 2000 {
			steps = append(
				steps,
				rewriteTexts(encoded, func(text string) string { return vars.write(text, d.Observer.Hide) }),
			)
		}
	}
	return steps
}

// Errors describes the newest console errors of the tab's page.
func (d *Driver) Errors(ctx context.Context) (lines []string) {
	const maxErrors = 5
	log, _ := d.Console(ctx, LogRequest{Level: "error"})
	log.Entries = slices.DeleteFunc(
		log.Entries,
		func(m Message) bool { return m.Tab != d.Tab().Number() || m.Time.Before(d.Tab().Location().Since) },
	)
	for _, m := range log.Entries[max(0, len(log.Entries)-maxErrors):] {
		lines = append(lines, fmt.Sprint(d.quote(m.Text, 300), m.suffix()))
	}
	return lines
}
