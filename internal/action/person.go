package action

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/check"
	"sightline/internal/notes/annotation"
	"sightline/internal/page/drive"
	"sightline/internal/page/source/project"
	"sightline/internal/session"
)

// These serve the workbench, and have no MCP tool.
func personActions() []Action {
	return []Action{
		onPage(Action{
			Name:    "choose_files",
			Summary: "Answer the file chooser that a person has opened",
			Uploads: true,
		}, page.chooseFiles),
		onPage(Action{
			Name:    "authenticate",
			Summary: "Answer the page's HTTP basic authentication, and load it again",
		}, page.authenticate),
		onPage(Action{
			Name:    "login",
			Summary: "Keep the login of the page's project across restarts, or forget it",
		}, page.login),
		onPage(Action{
			Name:     "visit",
			Summary:  "Show a note's page, at its size and place",
			PageTime: wholeCall,
		}, page.visit),
		define(Action{
			Name:      "replay",
			Method:    http.MethodPost,
			Path:      "/v1/sessions/{id}/replay",
			Summary:   "Run the session's recording in a session of its own",
			Unhurried: true,
		}, (*Service).replay),
	}
}

type said struct{ text string }

func (s said) Text() string { return s.text }

func (said) MarshalJSON() ([]byte, error) { return []byte("{}"), nil }

func (p page) chooseFiles(ctx context.Context, in drive.Files) (said, error) {
	return said{fmt.Sprintf("chose %d file(s)", len(in.Files))}, p.Driver.ChooseFiles(ctx, in)
}

func (p page) authenticate(ctx context.Context, in browser.Credentials) (drive.Page, error) {
	in.Origin = cmp.Or(in.Origin, project.Origin(p.URL()))
	p.Driver.Observer.NoteSecret(in.Password)
	p.Driver.Opening.HTTPCredentials = &in
	if err := p.Driver.Context.SetCredentials(ctx, in); err != nil {
		return drive.Page{}, err
	}
	return p.Driver.Navigate(ctx, drive.Navigation{History: "reload"})
}

type visitRequest struct {
	Note   string `json:"note" jsonschema:"The note's id or number."`
	Replay bool   `json:"replay,omitzero" jsonschema:"Load the page again, and repeat the steps that led to the note."`
}

type visited struct {
	// Found is false when the page, as it stands, lacks the note's element.
	Found bool `json:"found"`
}

func (v visited) Text() string { return fmt.Sprint("found: ", v.Found) }

func (p page) visit(ctx context.Context, in visitRequest) (visited, error) {
	a, err := p.service.notes.Get(ctx, in.Note)
	if err != nil {
		return visited{}, err
	} else if a.Revisit.Address == "" {
		return visited{}, fault.New(fault.Conflict, "note %d is on a pasted picture, and has no page", a.Number)
	}
	if p.Driver.Context.Device().Viewport != a.Viewport {
		_, err = p.resize(ctx, drive.Resizing{Viewport: drive.Viewport{Given: true, Size: a.Viewport}})
	}
	isThere := p.URL() == a.Revisit.Address ||
		a.Revisit.FilePath != "" && p.FileAt(p.URL()) == a.Revisit.FilePath &&
			routeOf(p.URL()) == routeOf(a.Revisit.Address)
	if err == nil && !isThere {
		err = loadPageOf(ctx, p.Turn, a)
	} else if err == nil && in.Replay {
		_, err = p.Driver.Navigate(ctx, drive.Navigation{History: "reload"})
	}
	if err == nil && in.Replay {
		err = repeat(ctx, p.Driver, a, func(drive.Step) bool { return true })
	}
	if err == nil && !isThere {
		err = p.Driver.Rest(ctx, maxRestTime)
	}
	if err != nil {
		return visited{}, err
	}
	return visited{p.Picker.Reveal(ctx, p.Driver.Tab(), &a.Pick) == nil}, nil
}

// routeOf is an address's query and fragment.
func routeOf(address string) string { return address[strings.IndexAny(address+"#", "?#"):] }

func loadPageOf(ctx context.Context, s *session.Turn, a *annotation.Annotation) error {
	if a.Revisit.FilePath == "" {
		return s.Load(ctx, session.Page{URL: a.Revisit.Address})
	}
	// A file is opened by its path, which has no query and no fragment.
	if err := s.Load(ctx, session.Page{FilePath: a.Revisit.FilePath}); err != nil || routeOf(a.Revisit.Address) == "" {
		return err
	}
	return s.Driver.Load(ctx, s.URL()+routeOf(a.Revisit.Address))
}

// repeat runs the last steps that led to a note, as far back as they are wanted.
func repeat(ctx context.Context, d *drive.Driver, a *annotation.Annotation, wanted func(drive.Step) bool) error {
	var steps []drive.Step
	for _, encoded := range a.Steps {
		var step drive.Step
		if err := json.Unmarshal(encoded, &step); err != nil || !wanted(step) {
			steps = nil
		} else if typed, ok := step.Action.(*drive.TypeStep); ok && typed.Text != nil && strings.HasPrefix(*typed.Text, "${") {
			return fault.New(
				fault.Conflict,
				"a step types a secret, which the note does not keep; do the steps by hand",
			)
		} else {
			steps = append(steps, step)
		}
	}
	if steps == nil {
		return nil
	}
	_, err := d.Run(ctx, drive.Batch{Steps: steps})
	return err
}

func (s *Service) replay(ctx context.Context, call Call, _ nothing) (result check.Result, err error) {
	var request check.Request
	err = s.inSession(ctx, call, func(ctx context.Context, p page) error {
		recording, err := p.Driver.Record(ctx)
		var fields map[string]any
		if err = cmp.Or(err, json.Unmarshal(recording.Filled(), &fields)); err != nil {
			return err
		}
		delete(fields, "storage_state")
		encoded, _ := json.Marshal(fields)
		if err := schema.Decode(encoded, &request.Check); err != nil {
			return fault.New(
				fault.Invalid,
				"the recording cannot be replayed here, as when it uploads a large file: %s",
				fault.From(err).Message,
			)
		}
		request.StorageState = p.Options.StorageState
		return nil
	})
	if err != nil {
		return result, err
	}
	return s.check(ctx, call, request)
}
