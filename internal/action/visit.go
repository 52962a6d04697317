package action

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/internal/base/fault"
	"sightline/internal/notes/annotation"
	"sightline/internal/page/drive"
	"sightline/internal/session"
	"sightline/pick"
)

type visitRequest struct {
	Note    string `json:"note" jsonschema:"The note's id or number."`
	Replay  bool   `json:"replay,omitzero" jsonschema:"Load the page again, and repeat the steps that led to the note."`
	Consent bool   `json:"consent,omitzero" jsonschema:"The person agrees that a tab of their own browser leaves its page."`
}

type visited struct {
	// Found is false when the page, as it stands, lacks the note's element.
	Found bool `json:"found"`
	// Covered is true when a modal lies over the element.
	Covered bool `json:"covered,omitzero"`
	// NeedsConsent is true when nothing was done, because a person's own tab would have to leave its page.
	NeedsConsent bool `json:"needs_consent,omitzero"`
}

func (v visited) Text() string {
	switch {
	case v.NeedsConsent:
		return "not shown: your own tab would leave its page; ask again with consent"
	case v.Covered:
		return "found: true, but a dialog lies over it"
	default:
		return fmt.Sprint("found: ", v.Found)
	}
}

func (p page) visit(ctx context.Context, in visitRequest) (visited, error) {
	note, err := p.service.notes.Get(ctx, in.Note)
	if err != nil {
		return visited{}, err
	}
	if note.Revisit.Address == "" {
		return visited{}, fault.New(fault.Conflict, "note %d is on a pasted picture, and has no page", note.Number)
	}
	// The note's steps would act on the other project, and its element could be mistaken there.
	if other := p.service.otherProject(ctx, note); other != "" {
		return visited{}, fault.New(fault.Conflict, "note %d cannot be shown: %s", note.Number, other)
	}

	mustLoad := in.Replay || !p.showsPageOf(ctx, note)
	if mustLoad && p.Context().Borrowed() && !in.Consent {
		return visited{NeedsConsent: true}, nil
	}
	if err := p.takeSizeOf(ctx, note); err != nil {
		return visited{}, err
	}
	if mustLoad {
		if err := p.reach(ctx, note, in.Replay); err != nil {
			return visited{}, err
		}
	}
	return p.reveal(ctx, note)
}

func (p page) showsPageOf(ctx context.Context, note *annotation.Annotation) bool {
	address, wanted := p.URL(), note.Revisit
	if wanted.FilePath != "" {
		return p.FileAt(address) == wanted.FilePath && routeOf(address) == routeOf(wanted.Address)
	}
	if address != wanted.Address {
		return false
	}

	// The tab may have loaded that address while another project had the port.
	loadedFrom := p.Project(ctx, address).Server
	servedBy := p.service.Sessions.ProjectNow(ctx, address).Server
	return loadedFrom == "" || servedBy == "" || loadedFrom == servedBy
}

// takeSizeOf leaves a person's own tab at the size of their window.
func (p page) takeSizeOf(ctx context.Context, note *annotation.Annotation) error {
	if p.Context().Borrowed() || p.Context().Device().Viewport == note.Viewport {
		return nil
	}
	_, err := p.resize(ctx, drive.Resizing{Viewport: drive.Viewport{Given: true, Size: note.Viewport}})
	return err
}

// reach loads a note's page afresh, and repeats the steps that led to the note if asked to.
func (p page) reach(ctx context.Context, note *annotation.Annotation, replay bool) error {
	var err error
	if p.URL() == note.Revisit.Address {
		// Going to the same address would only move to its fragment.
		_, err = p.Driver.Navigate(ctx, drive.Navigation{History: "reload"})
	} else {
		err = loadPageOf(ctx, p.Turn, note)
	}
	if err != nil {
		return err
	}

	if replay {
		if err := repeat(ctx, p.Driver, note, func(drive.Step) bool { return true }); err != nil {
			return err
		}
	}
	return p.Driver.Rest(ctx, maxRestTime)
}

func (p page) reveal(ctx context.Context, note *annotation.Annotation) (visited, error) {
	err := p.Picker.Reveal(ctx, p.Tab(), &note.Pick)
	if errors.Is(err, pick.ErrNotThere) {
		return visited{Found: false}, nil
	}
	if err != nil {
		return visited{}, err
	}

	covered, err := p.isCovered(ctx, note)
	return visited{Found: true, Covered: covered}, err
}

func (p page) isCovered(ctx context.Context, note *annotation.Annotation) (bool, error) {
	element, err := p.Picker.Element(ctx, p.Tab(), &note.Pick)
	if err == nil {
		return p.Driver.IsCovered(ctx, element)
	}
	if !errors.Is(err, pick.ErrNotThere) {
		return false, err
	}

	// A region has no element to ask. If steps led to it, it may well lie in the modal.
	if len(note.Steps) > 0 {
		return false, nil
	}
	return p.Driver.HasOpenModal(ctx)
}

// routeOf is an address's query and fragment.
func routeOf(address string) string {
	start := strings.IndexAny(address, "?#")
	if start < 0 {
		return ""
	}
	return address[start:]
}

func loadPageOf(ctx context.Context, turn *session.Turn, note *annotation.Annotation) error {
	if note.Revisit.FilePath == "" {
		return turn.Load(ctx, session.Page{URL: note.Revisit.Address})
	}

	// A file is opened by its path, which has no query and no fragment.
	if err := turn.Load(ctx, session.Page{FilePath: note.Revisit.FilePath}); err != nil {
		return err
	}
	route := routeOf(note.Revisit.Address)
	if route == "" {
		return nil
	}
	return turn.Driver.Load(ctx, turn.URL()+route)
}

// repeat runs the last steps that led to a note, as far back as they are wanted.
func repeat(ctx context.Context, d *drive.Driver, note *annotation.Annotation, wanted func(drive.Step) bool) error {
	var steps []drive.Step
	for _, encoded := range note.Steps {
		var step drive.Step
		if err := json.Unmarshal(encoded, &step); err != nil {
			return err
		}
		if !wanted(step) {
			steps = nil
			continue
		}
		if typesSecret(step) {
			return fault.New(
				fault.Conflict,
				"a step types a secret, which the note does not keep; do the steps by hand",
			)
		}
		steps = append(steps, step)
	}
	if steps == nil {
		return nil
	}
	_, err := d.Run(ctx, drive.Batch{Steps: steps})
	return err
}

// typesSecret reports a step whose text was stored as a variable.
func typesSecret(step drive.Step) bool {
	typing, isTyping := step.Action.(*drive.TypeStep)
	return isTyping && typing.Text != nil && strings.HasPrefix(*typing.Text, "${")
}
