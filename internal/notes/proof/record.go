package proof

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/inpage"
	"sightline/internal/notes/annotation"
	"sightline/internal/page/compare"
	"sightline/internal/page/drive"
	"sightline/internal/session"
	"sightline/snapshot"
)

const (
	// A note is saved without a part of its state sooner than it is kept waiting.
	maxRecordTime    = 15 * time.Second
	maxRenderingSize = 2 << 20
)

// situation is how the browser presents a page.
type situation struct {
	ColorScheme  string        `json:"colorScheme"`
	Locale       string        `json:"locale"`
	Timezone     string        `json:"timezone"`
	AsksPassword bool          `json:"asksPassword"`
	Scroll       browser.Point `json:"scroll"`
	// LoadedAt is when the document was asked for, in milliseconds since 1970.
	LoadedAt float64 `json:"loadedAt"`
}

var (
	jsSituation = inpage.Func[situation]("situation.ofPage")
	jsIsHovered = inpage.Func1[int, bool]("situation.isHovered")
	jsOpeners   = inpage.Func1[int, []string]("situation.openers")
)

func situationOf(ctx context.Context, tab *browser.Tab) (situation, error) {
	return snapshot.OnTop(ctx, tab, func(top *browser.Document) (situation, error) { return jsSituation(ctx, top) })
}

// Record keeps the state of the page that a note has just been made on. The note has its pick, its project and its address.
// What cannot be read is left out, and the proof then knows less: it is never a reason to refuse the note.
func (p *Prover) Record(
	ctx context.Context,
	turn *session.Turn,
	note *annotation.Annotation,
	into annotation.Pictures,
) {
	ctx, cancel := context.WithTimeout(ctx, maxRecordTime)
	defer cancel()

	recordBrowser(ctx, turn, &note.Revisit)
	p.recordPrivate(ctx, turn, note)
	// What a frozen picture shows is no longer in the page.
	if note.ImageOnly && len(note.Elements) == 0 {
		return
	}

	note.SetAnchors(ctx)
	recordSteps(ctx, turn, note)
	if p.ReadsProjects && !note.IsArea() {
		files, element := filesOf(note.ProjectRoot), note.Elements[0]
		note.Revisit.Written = files.markOf(element)
		note.Revisit.Worded = files.markOfWords(element.Source, element.Text)
	}

	rendering, err := compare.Record(ctx, turn.Observer(), turn.Tab(), turn.Observer().Hider())
	if err != nil {
		return
	}
	encoded := rendering.Encode()
	if len(encoded) > maxRenderingSize {
		rendering.DropDormant()
		encoded = rendering.Encode()
	}
	if len(encoded) <= maxRenderingSize {
		into[annotation.RenderingName] = encoded
	}
}

func recordBrowser(ctx context.Context, turn *session.Turn, revisit *annotation.Revisit) {
	revisit.Device = turn.Options.Device
	revisit.ColorScheme = turn.Options.ColorScheme
	revisit.Locale = turn.Options.Locale
	revisit.Timezone = turn.Options.Timezone
	revisit.IgnoreHTTPSErrors = turn.Options.IgnoreHTTPSErrors
	revisit.PixelRatio = turn.Context().Device().Scale
	revisit.OwnTab = turn.Context().Borrowed()
	revisit.Status = turn.Tab().Location().Status
	revisit.Posted = IsAnswerToForm(turn.Tab())

	now, err := situationOf(ctx, turn.Tab())
	if err != nil {
		return
	}
	revisit.AskedPassword = now.AsksPassword
	revisit.ColorScheme = now.ColorScheme
	if revisit.OwnTab {
		revisit.Locale = now.Locale
		revisit.Timezone = now.Timezone
	}
}

// IsAnswerToForm reports a page that came from a POST with no redirect. Its address alone gives another page.
func IsAnswerToForm(tab *browser.Tab) bool {
	requests, _ := tab.Context().Requests()
	for _, request := range slices.Backward(requests) {
		isThePage := request.Type == "document" && request.Tab == tab.Number() &&
			withoutFragment(request.URL) == withoutFragment(tab.Location().URL)
		if isThePage {
			return request.Method != http.MethodGet
		}
	}
	return false
}

func (p *Prover) recordPrivate(ctx context.Context, turn *session.Turn, note *annotation.Annotation) {
	part := private{
		noteID:      note.ID,
		headers:     turn.Options.Headers,
		credentials: turn.Driver.Opening.HTTPCredentials,
		conditions:  turn.Context().Conditions(),
		secrets:     turn.Observer().Secrets(),
		mocks:       turn.Context().Mocks(),
	}
	login, err := loginOf(ctx, turn.Tab())
	part.login = login
	p.private.keep(part)

	hasLogin := err != nil || len(login.Cookies)+len(login.Origins) > 0
	note.Revisit.HadPrivate = hasLogin || part.credentials != nil || len(part.headers)+len(part.mocks) > 0
}

func recordSteps(ctx context.Context, turn *session.Turn, note *annotation.Annotation) {
	var subject *snapshot.Element
	if !note.IsArea() {
		subject = new(note.Elements[0].Live())
		hovered, err := jsIsHovered(ctx, subject.Document, subject.Ref)
		note.Revisit.Hovered = err == nil && hovered
	}

	trail, err := turn.Driver.Trail(ctx, subject)
	note.Steps = trail.Here
	note.Revisit.StepsKnown = err == nil && trail.Complete && !note.Revisit.OwnTab
	if len(trail.SinceLoad) > len(trail.Here) {
		note.Revisit.FirstAddress = trail.FirstAddress
		note.Revisit.AllSteps = trail.SinceLoad
	}

	if !note.Revisit.StepsKnown && len(note.Anchors) > 0 {
		note.Revisit.OpeningSteps = openingSteps(ctx, note.Elements[note.Anchors[0].Index].Live())
	}
}

// openingSteps click the tabs and buttons that the markup names as showing an element.
func openingSteps(ctx context.Context, element snapshot.Element) []jsontext.Value {
	selectors, err := jsOpeners(ctx, element.Document, element.Ref)
	if err != nil {
		return nil
	}

	var steps []jsontext.Value
	for _, selector := range selectors {
		click := drive.Step{Action: &drive.ClickStep{Spot: drive.Spot{Locator: drive.Locate(selector, "")}}}
		encoded, err := json.Marshal(click)
		if err != nil {
			return nil
		}
		steps = append(steps, encoded)
	}
	return steps
}
