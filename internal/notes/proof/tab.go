package proof

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"time"

	"sightline/browser"
	"sightline/internal/notes/annotation"
	"sightline/internal/page/explain"
	"sightline/internal/page/settle"
	"sightline/internal/session"
)

// maxTabTime bounds the wait for the note's own session, in which an agent may be at work, and the look at it.
const maxTabTime = 10 * time.Second

var errNoSession = errors.New("the note's session has ended")

func (t *trial) inLiveSession(ctx context.Context, work session.Work) error {
	if t.live == nil {
		return errNoSession
	}
	ctx, cancel := context.WithTimeout(ctx, maxTabTime)
	defer cancel()
	return t.live.Do(ctx, work)
}

// inPersonsTab serves a state that only the person's tab has, such as a dialog whose steps nobody saw.
// That tab counts only if it can be shown to have today's code. It is not navigated, scrolled or clicked.
func (t *trial) inPersonsTab(ctx context.Context) Result {
	var result Result
	err := t.inLiveSession(ctx, func(ctx context.Context, turn *session.Turn) (err error) {
		result, err = t.judgeTab(ctx, turn)
		return err
	})
	if err != nil {
		return NotChecked(t.Note, err.Error())
	}
	return result
}

func (t *trial) judgeTab(ctx context.Context, turn *session.Turn) (Result, error) {
	tab, revisit := turn.Tab(), t.Note.Revisit
	isAsItWas := tab.Location().URL == revisit.Address && turn.Context().Device().Viewport == t.Note.Viewport
	if !isAsItWas || turn.Project(ctx, revisit.Address).Server != revisit.Server {
		return Result{}, errors.New("the tab has gone to another page, size or project")
	}

	pending, err := turn.Driver.Wait(ctx, settle.BeforePicture(tab))
	if err != nil {
		return Result{}, err
	}
	if len(pending) > 0 {
		return Result{}, errors.New("the tab is still loading")
	}
	now, err := situationOf(ctx, tab)
	if err != nil {
		return Result{}, err
	}

	edited := t.files.lastEdit()
	wasLoadedSince := time.UnixMilli(int64(now.LoadedAt)).After(edited)
	if edited.Before(t.Note.CreatedAt) || !wasLoadedSince && !hadHotUpdate(tab, edited) {
		return Result{}, errors.New("nothing shows that the tab has taken in an edit")
	}

	for _, d := range tab.Documents() {
		if _, err := explain.Reset(ctx, d, 0); err != nil { // what was only tried is no edit
			return Result{}, err
		}
	}
	seen, err := t.look(ctx, turn)
	if err != nil {
		return Result{}, err
	}

	result := t.judge(seen, slight("the person may have gone on in the tab"))
	// A hot update may bring a part of the edits, and leave out those to the server.
	if result.Outcome.State != annotation.Changed || result.After == nil {
		return Result{}, errors.New("the tab shows no change")
	}
	return result, nil
}

// hotUpdateAddress matches a module that Vite sends again, and the updates of webpack and its like.
var hotUpdateAddress = regexp.MustCompile(`[?&]t=\d{13}\b|\.hot-update\.`)

func hadHotUpdate(tab *browser.Tab, since time.Time) bool {
	requests, _ := tab.Context().Requests()
	return slices.ContainsFunc(requests, func(request browser.Request) bool {
		isCode := request.Type == "script" || request.Type == "stylesheet"
		arrived := request.Tab == tab.Number() && request.MadeSince(since) && !request.Pending && !request.Failed()
		return isCode && arrived && hotUpdateAddress.MatchString(request.URL)
	})
}
