package proof

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"sightline/browser"
	"sightline/internal/base/match"
	"sightline/internal/base/netpolicy"
	"sightline/internal/base/scrub"
	"sightline/internal/session"
	"sightline/internal/state"
	"sightline/pick"
)

// errTurnedAway is the error of an address that gives another page than the note's, as it does without a login.
var errTurnedAway = errors.New("the note's page was not reached")

// byRoute goes one route in a fresh session, and judges the page that it arrives at.
func (t *trial) byRoute(ctx context.Context, way route, login *session.SavedLogin) (Result, error) {
	var seen observation
	var doubts []doubt
	var wasInside bool
	wanted := t.stateBy(way, login)
	mode := state.Mode{WithholdWrites: true}
	err := state.Open(ctx, t.Sessions, wanted, mode, func(ctx context.Context, visit *state.Visit) (err error) {
		if err := t.loadPage(ctx, visit); err != nil {
			return err
		}
		wasInside, err = isPlainlyInside(ctx, visit, way.address)
		if err != nil {
			return err
		}

		if err := t.goOn(ctx, visit); err != nil {
			return err
		}
		seen, err = t.lookAfresh(ctx, visit, way)
		if err != nil {
			return err
		}

		wasInside = wasInside && !wasRefused(visit)
		doubts = t.doubtsOf(visit, login, seen)
		return nil
	})
	if err != nil {
		return Result{}, err
	}

	if wasInside && seen.lacksParts() {
		seen.isSignedIn = t.isLoginInForce(ctx, way.address, login)
	}
	result := t.judge(seen, way.doubt.or(doubts...))
	result.Outcome.Afresh = true
	return result, nil
}

func (t *trial) stateBy(way route, login *session.SavedLogin) state.State {
	wanted := stateAt(t.Note, way.address)
	wanted.Steps = way.steps
	wanted.StorageState = login
	wanted.Headers = t.private.headers
	wanted.HTTPCredentials = t.private.credentials
	if t.ReadsProjects {
		wanted.ProjectRoot = t.Note.ProjectRoot
	}

	// While a file's first address lasts, what the page has stored there is found again.
	if t.live != nil && t.live.FileAt(way.address) != "" {
		wanted.Page = session.Page{URL: way.address}
	}
	return wanted
}

func (t *trial) loadPage(ctx context.Context, visit *state.Visit) error {
	if err := t.restoreConditions(ctx, visit.Context()); err != nil {
		return err
	}
	return visit.LoadPage(ctx)
}

// goOn runs the steps. Those never run on another page, where they could mean anything.
func (t *trial) goOn(ctx context.Context, visit *state.Visit) error {
	if err := t.checkLetIn(ctx, visit); err != nil {
		return err
	}
	visit.WithholdLoads = StepsMayLoad(t.Note)
	if err := visit.RunSteps(ctx); err != nil {
		return err
	}
	return t.checkAddress(visit.Tab())
}

// restoreConditions brings back what steps had set for the note's session, but for what only slows it down.
func (t *trial) restoreConditions(ctx context.Context, fresh *browser.Context) error {
	if len(t.private.mocks) > 0 {
		if err := fresh.AddMocks(ctx, t.private.mocks); err != nil {
			return err
		}
	}
	if t.private.noteID == "" {
		return nil
	}

	conditions := t.private.conditions
	conditions.ColorScheme = t.Note.Revisit.ColorScheme
	conditions.Offline = false
	conditions.Network = browser.Throttle{}
	conditions.CPU = 0
	return fresh.SetConditions(ctx, conditions)
}

// checkLetIn tells an error page or a sign-in page from the note's.
func (t *trial) checkLetIn(ctx context.Context, visit *state.Visit) error {
	status := visit.Tab().Location().Status
	switch {
	case status < http.StatusBadRequest || status == t.Note.Revisit.Status:
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fmt.Errorf("%w: it now answers with status %d%s", errTurnedAway, status, t.loginAdvice())
	default:
		return fmt.Errorf("the page now answers with status %d", status)
	}

	now, err := situationOf(ctx, visit.Tab())
	if err != nil {
		return err
	}
	// A page may have a password field of its own, on a tab that the note was not on. So its element decides.
	isSignIn := now.AsksPassword && !t.Note.Revisit.AskedPassword && t.Note.Revisit.HadPrivate
	if isSignIn && len(t.Note.Steps) == 0 {
		return fmt.Errorf("%w: it now asks for a password%s", errTurnedAway, t.loginAdvice())
	}
	if t.Note.Revisit.AllSteps == nil {
		return t.checkAddress(visit.Tab())
	}
	return nil
}

func (t *trial) checkAddress(tab *browser.Tab) error {
	asked, shown := t.Note.Revisit.Address, tab.Location().URL
	if t.Note.Revisit.FilePath != "" {
		// The file's folder may be served on another port now, and as another part of the path.
		asked, shown = "http://file/"+state.RouteOf(asked), "http://file/"+state.RouteOf(shown)
	}
	if match.SamePage(asked, shown) {
		return nil
	}
	elsewhere := scrub.Line(scrub.Route(tab.Location().URL), 200)
	return fmt.Errorf("%w: its address now leads to %s%s", errTurnedAway, elsewhere, t.loginAdvice())
}

func (t *trial) loginAdvice() string {
	if !t.Note.Revisit.HadPrivate || t.private.login != nil {
		return ""
	}
	return "; a note's login lasts only until the service stops, unless the project's login is kept"
}

// doubtsOf lists what a visit shows of not having reached the note's state.
func (t *trial) doubtsOf(visit *state.Visit, login *session.SavedLogin, seen observation) []doubt {
	var doubts []doubt
	for _, write := range visit.Context().Withheld() {
		doubts = append(doubts, doubtOfWrite(write, visit.Tab().Location().URL))
	}
	if t.Note.Revisit.Posted {
		doubts = append(doubts, strong("the page was the answer to a form, which is never sent again"))
	}
	for _, skipped := range visit.Skipped {
		// A scroll often names the very words that were edited. The look scrolls to the element by itself.
		if skipped.Step.Name() == "scroll" && !t.Note.IsArea() && t.Note.IsThere(seen.sightings) {
			continue
		}
		reason := "the step " + scrub.Clip(skipped.String(), 200)
		doubts = append(doubts, doubt{reason: reason, isStrong: leavesATrace(skipped.Step)})
	}
	for _, pending := range visit.Pending {
		doubts = append(doubts, slight(pending))
	}

	if t.Note.Revisit.HadPrivate && login == nil {
		doubts = append(doubts, slight("the note's login is no longer known"))
	}
	return doubts
}

// IsAppsOwn is false for what a page posts to others, or without waiting for an answer. Most of that is statistics.
func IsAppsOwn(write browser.Write, pageAddress string) bool {
	isNeverStatistics := slices.Contains([]string{http.MethodPut, http.MethodPatch, http.MethodDelete}, write.Method)
	return isNeverStatistics || !write.IsBeacon() && siteOf(write.URL) == siteOf(pageAddress)
}

func doubtOfWrite(write browser.Write, pageAddress string) doubt {
	reason := fmt.Sprintf(
		"the way there sends a write (%s %s), which is never repeated",
		write.Method,
		scrub.Line(scrub.URL(write.URL), 120),
	)
	if !IsAppsOwn(write, pageAddress) {
		return slight(reason)
	}
	return strong(reason)
}

// siteOf gives the domain that an address's owner has registered. All of this machine is one site.
func siteOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || netpolicy.IsLoopbackHost(parsed.Hostname()) {
		return ""
	}
	host := strings.ToLower(parsed.Hostname())
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}

// lookAfresh first scrolls the page and places the mouse as they were at the note.
func (t *trial) lookAfresh(ctx context.Context, visit *state.Visit, way route) (observation, error) {
	began := time.Now()
	if err := t.reveal(ctx, visit); err != nil {
		return observation{}, err
	}
	if err := t.placeMouse(ctx, visit, way); err != nil {
		return observation{}, err
	}
	// Scrolling and hovering may start a transition, or load what has come into view.
	if err := visit.Settle(ctx, began); err != nil {
		return observation{}, err
	}
	return t.look(ctx, visit.Turn)
}

func (t *trial) reveal(ctx context.Context, visit *state.Visit) error {
	err := visit.Picker.Reveal(ctx, visit.Tab(), &t.Note.Pick)
	if errors.Is(err, pick.ErrNotThere) {
		return nil // the look finds that too, and says why
	}
	return err
}

// placeMouse puts the mouse on the note's element if it was there, and else takes it off.
func (t *trial) placeMouse(ctx context.Context, visit *state.Visit, way route) error {
	if t.Note.IsArea() {
		return nil
	}
	sightings, err := visit.Picker.Search(ctx, visit.Tab(), &t.Note.Pick)
	if err != nil || len(sightings.Found()) == 0 {
		return err
	}
	subject := sightings.Found()[0].Element
	isHovered, err := jsIsHovered(ctx, subject.Document, subject.Ref)
	if err != nil || isHovered == t.Note.Revisit.Hovered {
		return err
	}
	if isHovered && way.endsWithHover() {
		return nil
	}

	to := browser.Point{}
	if !isHovered {
		now, err := visit.Picker.Describe(ctx, subject)
		if err != nil {
			return err
		}
		to = browser.Point{X: now.Box.X + now.Box.Width/2, Y: now.Box.Y + now.Box.Height/2}
	}
	return visit.Tab().Hover(ctx, to, 0)
}
