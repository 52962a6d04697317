// Package story waits for a Storybook to draw and play a story, and says whether that failed.
package story

import (
	"context"
	"errors"
	"regexp"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/poll"
	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
)

const (
	maxStoryTime = 10 * time.Second
	pollInterval = 25 * time.Millisecond
)

var storyAddress = regexp.MustCompile(`/iframe(?:\.html)?\?(?:.*&)?id=[^&]+--`)

var jsState = inpage.Func[Outcome]("story.state")

// Outcome is how a story went.
type Outcome struct {
	// Ended is false for one that was still being drawn or played when the time was up.
	Ended bool `json:"ended"`
	// Failure is the error that Storybook shows, or that the story's play function threw.
	Failure string `json:"failure"`
}

// Unfinished is the sentence for a story that has not ended.
const Unfinished = "the story was still being drawn or played after 10 s"

// Problem says why the story failed, or is "".
func (o Outcome) Problem() string {
	if o.Failure == "" {
		return ""
	}
	return "the story failed: " + scrub.Quote(scrub.Line(o.Failure, 300))
}

// Await waits for the story that a tab has just opened, whose page is blank and seems idle for a while at first.
// Any other page has ended at once.
func Await(ctx context.Context, tab *browser.Tab) (Outcome, error) {
	if !storyAddress.MatchString(tab.Location().URL) {
		return Outcome{Ended: true}, nil
	}
	var outcome Outcome
	_, err := poll.For(ctx, maxStoryTime, pollInterval, func() (done bool, err error) {
		outcome, err = look(ctx, tab)
		if errors.Is(err, browser.ErrGone) {
			return false, nil // a dev server may load the page again meanwhile
		}
		outcome.Ended = outcome.Ended || outcome.Failure != ""
		return outcome.Ended, err
	})
	return outcome, err
}

// Require is Await for a caller who has no use for a story that has failed or not ended.
func Require(ctx context.Context, tab *browser.Tab) error {
	outcome, err := Await(ctx, tab)
	switch {
	case err != nil:
		return err
	case outcome.Failure != "":
		return fault.New(fault.ScriptError, "%s", outcome.Problem())
	case !outcome.Ended:
		return fault.New(fault.Timeout, Unfinished)
	}
	return nil
}

func look(ctx context.Context, tab *browser.Tab) (Outcome, error) {
	top, err := tab.Document(ctx)
	if err != nil {
		return Outcome{}, err
	}
	return jsState(ctx, top.OwnWorld())
}
