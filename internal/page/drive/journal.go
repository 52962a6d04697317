package drive

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/weburl"
	"sightline/internal/page/recording"
	"sightline/snapshot"
)

// The journal lives as long as the session, so a larger upload is kept by its name.
const maxKeptFileBytes = 1 << 16

// Opening is how a session was opened, in the fields of a check file.
type Opening struct {
	URL               string               `json:"url,omitzero"`
	FilePath          string               `json:"file_path,omitzero"`
	HTML              string               `json:"html,omitzero"`
	Viewport          Viewport             `json:"viewport,omitzero"`
	Device            string               `json:"device,omitzero"`
	ColorScheme       string               `json:"color_scheme,omitzero"`
	Locale            string               `json:"locale,omitzero"`
	Timezone          string               `json:"timezone,omitzero"`
	Headers           map[string]string    `json:"headers,omitzero"`
	HTTPCredentials   *browser.Credentials `json:"http_credentials,omitzero"`
	IgnoreHTTPSErrors bool                 `json:"ignore_https_errors,omitzero"`
	Conditions
	// SignedIn marks a session that began with a saved login.
	SignedIn bool `json:"-"`
	// Served is the address at which the session showed FilePath or HTML.
	Served string `json:"-"`
}

// Record returns what the session has done as a check, without the steps at some indexes.
func (d *Driver) Record(ctx context.Context, omit ...int) (recording.Recording, error) {
	d.Observer.CollectSecrets(ctx, d.Tab())
	d.Credentials.Refresh()
	d.Journal.NoteStatus(d.Tab().Location().Status)

	opening, err := throughJSON[recording.Opening](d.Opening)
	if err != nil {
		return recording.Recording{}, err
	}
	console, _ := d.Context.Console()
	return d.Journal.Record(recording.Session{
		Opening:  opening,
		SignedIn: d.Opening.SignedIn,
		Served:   d.Opening.Served,
		FileAt:   d.FileAt,
		Console:  console,
		Secrets:  d.Observer.Secrets(),
	}, omit)
}

// Trail gives what was done in the tab's document, and then the hovers that show an element.
func (d *Driver) Trail(ctx context.Context, subject *snapshot.Element) (recording.Trail, error) {
	d.Credentials.Refresh()
	return d.Journal.Trail(ctx, recording.Here{
		Address: d.Tab().Location().URL,
		Loaded:  d.Tab().Loaded(),
		Subject: subject,
		Secrets: d.Observer.Secrets(),
	})
}

// throughJSON gives a value as a check file has it, which is all that a recording knows of it.
func throughJSON[T any](value any) (T, error) {
	var converted T
	encoded, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return converted, err
	}
	err = json.Unmarshal(encoded, &converted)
	return converted, err
}

// note adds a step that succeeded to the journal.
func (d *Driver) note(step Step, result StepResult) {
	d.Journal.NoteStatus(d.Tab().Location().Status)
	kind := step.Kind()
	if kind.Unrecorded {
		return
	}
	step, isNamed := withStableTargets(step, result)
	written, err := throughJSON[recording.Step](step)
	if !isNamed || err != nil {
		d.Journal.NoteGap("a %s step is left out, since what it was about could no longer be named", kind.Name)
		return
	}

	entry := recording.Entry{
		Step:   written,
		At:     result.at,
		Loaded: result.loaded,
		Loads:  kind.Loads,
		Acts:   !kind.Observes && !kind.Waits && !kind.Prepares,
		Aside:  kind.MayAct,
	}
	if whole, err := weburl.Resolve(written.URL, ""); kind.Loads && err == nil {
		entry.Opens = whole
	}
	if result.secret {
		entry.SecretField = cmp.Or(result.element.Name, "secret")
	}
	d.Journal.Add(entry)
}

// withStableTargets gives a copy of a step that has no refs. It reports false if a ref's element is not known.
func withStableTargets(step Step, result StepResult) (Step, bool) {
	step = step.clone()
	if action, ok := step.Action.(scoped); ok && action.scope().hasRef() {
		switch {
		case result.named != nil:
			*action.scope() = *result.named
		case result.element != nil:
			*action.scope() = stableScope(*result.element)
		default:
			return step, false
		}
	}
	switch action := step.Action.(type) {
	case *DragStep:
		if end := result.end; end != nil && (Scope{Target: action.To.Target}).hasRef() {
			action.To = &Destination{Target: cmp.Or(end.Selector, end.Label())}
		}
	case *UploadStep:
		action.Files = keptFiles(action.Files)
	}
	return step, true
}

func keptFiles(files []File) []File {
	kept := slices.Clone(files)
	for i, file := range kept {
		if len(file.Content) > maxKeptFileBytes {
			kept[i] = File{Name: file.Name, byPath: true}
		}
	}
	return kept
}

// noteChosenFiles makes an upload of the click with which a person opened a chooser.
func (d *Driver) noteChosenFiles(files []File) {
	upload, err := throughJSON[recording.Step](Step{Action: &UploadStep{Files: keptFiles(files)}})
	if err != nil {
		d.Journal.NoteGap("an upload is left out: %v", err)
		return
	}
	d.Journal.ReplaceClick(upload)
}

// NoteTabs adds a change of tab that succeeded to the journal.
func (d *Driver) NoteTabs(request TabsRequest) {
	if request != (TabsRequest{}) {
		d.note(Step{Action: &TabsStep{request}}, StepResult{})
	}
}

// withoutRefs renames the refs of a step that acts on no element, while those are still there.
// It is nil if that is not needed or possible.
func (b *batch) withoutRefs(ctx context.Context, locator Locator) *Scope {
	if !locator.hasRef() || b.Tab().Location().Leaving {
		return nil
	}
	target := locator.target()
	ref := target
	if !target.IsRef() {
		ref = *target.Within
	}
	e, err := b.Observer.Resolve(ctx, b.Tab(), ref)
	if err != nil {
		return nil
	}
	if target.IsRef() {
		return new(stableScope(e))
	}
	return &Scope{Target: locator.Target, Within: cmp.Or(e.Selector, e.Label())}
}

// stableScope names an element in a way that does not depend on this session.
func stableScope(e snapshot.Element) Scope {
	if e.Within != "" {
		return Scope{Target: e.Label(), Within: e.Within}
	}
	return Scope{Target: cmp.Or(e.Selector, e.Label())}
}

// EnteredSecret reports a step that has typed into the field of a password, a code or a card.
func (r StepResult) EnteredSecret() bool { return r.secret }
