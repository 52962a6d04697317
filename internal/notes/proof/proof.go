// Package proof says whether what a note is on has changed, and pictures it.
//
// It reaches the note's state again in a fresh session, which has today's code and from which no write leaves.
// A difference there may come of an edit, or of a state that was not quite reached. Where the two cannot be told
// apart, the outcome is "not checked".
package proof

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/poll"
	"sightline/internal/base/scrub"
	"sightline/internal/notes/annotation"
	"sightline/internal/page/compare"
	"sightline/internal/session"
)

// buildTime is how long after an edit a dev server may still be restarting, or serving its last build.
const buildTime = 3 * time.Second

// Prover records notes' states and reaches them again. It is safe for concurrent use.
type Prover struct {
	Sessions *session.Table
	// ReadsProjects allows it to look at the files of a note's project.
	ReadsProjects bool

	private privateTable
}

// Case is a note with what was kept of its page.
type Case struct {
	Note *annotation.Annotation
	// Rendering and Crop are among the note's pictures. Either may be missing.
	Rendering, Crop []byte
	// KeptLogin is the login that the person keeps for the note's project, if any.
	KeptLogin *session.SavedLogin
}

// Result is a note's proof.
type Result struct {
	Outcome *annotation.Outcome
	// After is how the note's subject looks now. If it is nil, NoPicture says why.
	After     *image.NRGBA
	NoPicture string

	// stateSigns counts the differences, away from the subject, that suggest another state.
	stateSigns int
	// isPresent is true if the page had the subject, and isDoubtful if it may have been in another state.
	isPresent, isDoubtful bool
}

// NotChecked is the proof of a note that cannot be checked.
func NotChecked(note *annotation.Annotation, reason string) Result {
	return Result{Outcome: annotation.Unchecked(note, reason), NoPicture: reason}
}

func (r Result) isChecked() bool { return r.Outcome.State != annotation.NotChecked }

// isNotesPage reports a page that has the subject, and is otherwise as the note's was.
func (r Result) isNotesPage() bool { return r.isPresent && r.stateSigns == 0 }

// isBetterThan prefers the note's own page to any other, then a verdict to none, and then the page that is more like it.
func (r Result) isBetterThan(other Result) bool {
	if r.isNotesPage() != other.isNotesPage() {
		return r.isNotesPage()
	}
	if r.isChecked() != other.isChecked() {
		return r.isChecked()
	}
	return r.isChecked() && r.stateSigns < other.stateSigns
}

// trial is the state of one Prove.
type trial struct {
	*Prover
	Case
	// before is nil if the note has no rendering.
	before  *compare.Rendering
	private private
	files   projectFiles
	// live is the session that the note was made in, or nil if that has ended.
	live *session.Session
}

// Prove takes as long as ctx allows. Whatever goes wrong is the reason of an outcome that is not checked.
func (p *Prover) Prove(ctx context.Context, c Case) Result {
	if c.Note.Revisit.Address == "" {
		return NotChecked(c.Note, "the note is on a pasted picture, and has no page")
	}

	t := &trial{Prover: p, Case: c, before: compare.Decode(c.Rendering), private: p.private.find(c.Note.ID)}
	if t.private.secrets != nil {
		scrub.Involve(ctx, t.private.secrets)
	}
	if p.ReadsProjects {
		t.files = filesOf(c.Note.ProjectRoot)
	}
	if live, err := p.Sessions.Find(c.Note.Session); err == nil {
		t.live = live
	}

	began := time.Now()
	result := t.afresh(ctx)
	if result.Outcome.State != annotation.Changed && t.awaitBuild(ctx, began) {
		result = t.afresh(ctx)
	}
	if !result.isChecked() {
		if inTab := t.inPersonsTab(ctx); inTab.isChecked() {
			return inTab
		}
	}
	return result
}

// awaitBuild reports whether a look began too soon after an edit. It returns when another would not.
func (t *trial) awaitBuild(ctx context.Context, looked time.Time) bool {
	if t.Note.Revisit.FilePath != "" {
		return false // Sightline serves the file as it is
	}
	edited := t.files.lastEdit()
	built := edited.Add(buildTime)
	if edited.Before(t.Note.CreatedAt) || looked.After(built) {
		return false
	}
	return poll.Sleep(ctx, min(time.Until(built), buildTime)) == nil
}

// afresh tries each login that is known, until one is let in.
func (t *trial) afresh(ctx context.Context) Result {
	first := cmp.Or(t.private.login, t.KeptLogin)
	result, err := t.byBestRoute(ctx, first)
	for _, nextLogin := range []func(context.Context) *session.SavedLogin{t.presentLogin, t.keptLogin} {
		if !errors.Is(err, errTurnedAway) {
			break
		}
		if login := nextLogin(ctx); login != nil && login != first {
			result, err = t.byBestRoute(ctx, login)
		}
	}
	if err != nil {
		return NotChecked(t.Note, reasonOf(ctx, err))
	}
	return result
}

func (t *trial) keptLogin(context.Context) *session.SavedLogin { return t.KeptLogin }

// presentLogin is the one that the note's session has now, as after the person has signed in again.
func (t *trial) presentLogin(ctx context.Context) *session.SavedLogin {
	var login *session.SavedLogin
	err := t.inLiveSession(ctx, func(ctx context.Context, turn *session.Turn) (err error) {
		login, err = loginOf(ctx, turn.Tab())
		return err
	})
	if err != nil {
		return nil // the reason why the first login failed stands
	}
	return login
}

// byBestRoute goes the routes to the note's state in turn, until one arrives at a page like the note's.
func (t *trial) byBestRoute(ctx context.Context, login *session.SavedLogin) (Result, error) {
	// The storage may hold what a step did, and repeating the step may then undo it with no sign of failure.
	hasStorage := login != nil && len(login.Origins) > 0
	isFinal := func(r Result) bool {
		wentAsPlanned := !r.isDoubtful && !hasStorage
		return r.isChecked() && (r.stateSigns == 0 || wentAsPlanned)
	}

	routes := routesTo(t.Note)
	best, firstErr := t.byRoute(ctx, routes[0], login)
	if firstErr != nil {
		best = NotChecked(t.Note, reasonOf(ctx, firstErr))
	}
	for _, other := range routes[1:] {
		if isFinal(best) || ctx.Err() != nil {
			break
		}
		// If this one fails too, the first route's reason is the one to tell.
		if result, err := t.byRoute(ctx, other, login); err == nil && result.isBetterThan(best) {
			best = result
			firstErr = nil
		}
	}
	return best, firstErr
}

func reasonOf(ctx context.Context, err error) string {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) && !errors.Is(err, errTurnedAway) {
		return "the note's state was not reached in time: " + fault.From(err).Message
	}
	return fault.From(err).Message
}
