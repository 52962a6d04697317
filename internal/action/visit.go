package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/scrub"
	"sightline/internal/notes/annotation"
	"sightline/internal/notes/proof"
	"sightline/internal/page/drive"
	"sightline/internal/state"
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
	// Incomplete names the writes that a replay did not repeat, and what the page was still loading.
	Incomplete incomplete.List `json:"incomplete,omitempty"`
}

func (v visited) Text() string {
	switch {
	case v.NeedsConsent:
		return "not shown: your own tab would leave its page; ask again with consent"
	case v.Covered:
		return v.Incomplete.After("found: true, but a dialog lies over it")
	default:
		return v.Incomplete.After(fmt.Sprint("found: ", v.Found))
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

	var missing incomplete.List
	if mustLoad {
		missing, err = p.reach(ctx, note, in.Replay)
		if err != nil {
			return visited{}, err
		}
	}
	result, err := p.reveal(ctx, note)
	result.Incomplete = missing
	return result, err
}

func (p page) showsPageOf(ctx context.Context, note *annotation.Annotation) bool {
	address, wanted := p.URL(), note.Revisit
	if wanted.FilePath != "" {
		return p.FileAt(address) == wanted.FilePath && state.RouteOf(address) == state.RouteOf(wanted.Address)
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
func (p page) reach(ctx context.Context, note *annotation.Annotation, replay bool) (incomplete.List, error) {
	wanted, isWhole := proof.StateOf(note)
	if replay && !isWhole {
		return nil, fault.New(
			fault.Conflict,
			"a step types a secret, which the note does not keep; do the steps by hand",
		)
	}

	visit := state.In(p.Turn, wanted)
	visit.WithholdLoads = proof.StepsMayLoad(note)
	if err := p.loadPageOf(ctx, note, visit); err != nil || !replay {
		return visit.Pending, err
	}

	mayRecur := func(write browser.Write) bool {
		return write.Method != http.MethodGet && proof.IsAppsOwn(write, note.Revisit.Address)
	}
	err := visit.RunStepsWithoutWrites(ctx, mayRecur)
	if visit.Discarded {
		// That reload could not write, and an app may need to while it starts.
		err = cmp.Or(err, p.loadPageOf(ctx, note, visit))
	}
	if err != nil {
		return nil, err
	}

	missing := visit.Pending
	if note.Revisit.Posted {
		missing.Add("the page was the answer to a form, which is never sent again")
	}
	for _, write := range p.Context().Withheld() {
		missing.Add("a write was not repeated: %s %s", write.Method, scrub.Line(scrub.URL(write.URL), 120))
	}
	if visit.Discarded {
		missing.Add("the page was loaded again without the steps, so that it cannot send that write later")
	}
	return missing, nil
}

func (p page) loadPageOf(ctx context.Context, note *annotation.Annotation, visit *state.Visit) error {
	// A reload would send again the form that the page is the answer to.
	sendsFormAgain := note.Revisit.Posted || proof.IsAnswerToForm(p.Tab())
	if p.URL() == note.Revisit.Address && !sendsFormAgain {
		return visit.Reload(ctx) // going to the same address would only move to its fragment
	}
	return visit.LoadPage(ctx)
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
	sightings, err := p.Picker.Search(ctx, p.Tab(), &note.Pick)
	if err != nil {
		return false, err
	}
	if found := sightings.Found(); len(found) > 0 && !note.IsArea() {
		return p.Driver.IsCovered(ctx, found[0].Element)
	}

	// A region has no element to ask. If steps led to it, it may well lie in the modal.
	if len(note.Steps) > 0 {
		return false, nil
	}
	return p.Driver.HasOpenModal(ctx)
}
