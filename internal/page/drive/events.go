package drive

import (
	"cmp"
	"context"
	"slices"
	"time"

	"sightline/browser"
	"sightline/internal/base/incomplete"
	"sightline/internal/inpage"
	"sightline/internal/page/settle"
	"sightline/snapshot"
)

// Events is what happened beside the page's content, since the last reply.
type Events struct {
	// Loading is true while requests, a busy region, a progress bar or the parser are still at work.
	Loading    bool             `json:"loading"`
	Dialogs    []browser.Dialog `json:"dialogs"`
	Downloads  []Download       `json:"downloads"`
	Incomplete incomplete.List  `json:"incomplete,omitempty"`

	lines []string
}

// Download is a file that the page sent.
type Download struct {
	browser.Download
	URL string `json:"download_url"`
}

func (e *Events) tell(line string)      { e.lines = append(e.lines, line) }
func (e *Events) tellFirst(line string) { e.lines = slices.Insert(e.lines, 0, line) }

// allLines is what happened, and then what could not be established.
func (e *Events) allLines() []string { return slices.Concat(e.lines, e.Incomplete.Lines()) }

// events adds to the notices what the batch could not establish, and whether the page is still loading.
// It is given the snapshot that has just been taken, or nil if there is none.
func (b *batch) events(ctx context.Context, taken *snapshot.Snapshot) Events {
	events := b.notices(ctx)
	events.lines = slices.Concat(b.corrections, events.lines)
	events.Incomplete.Merge(b.incomplete)
	if taken != nil {
		events.Incomplete.Merge(taken.Incomplete)
	}
	if b.Tab().Closed() {
		events.tell("no tab is open; open one with tabs")
		return events
	}

	reason := cmp.Or(settle.Loading(b.Tab(), b.since), signOfLoading(ctx, b.Tab(), taken))
	if reason == "" {
		// An answer that came while the snapshot was being taken is not in that.
		events.Incomplete.Merge(b.pending)
		return events
	}
	events.Loading = true
	events.Incomplete.Add("still loading: %s; wait for what you expect", reason)
	return events
}

var jsShowsLoading = inpage.Func[bool]("visible.showsLoading")

// signOfLoading asks those documents that a snapshot has not answered for.
func signOfLoading(ctx context.Context, tab *browser.Tab, taken *snapshot.Snapshot) string {
	ctx, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()

	showsLoading := func(document *browser.Document) bool {
		if taken != nil && taken.Document == document {
			return taken.Busy
		}
		shows, _ := jsShowsLoading(ctx, document) // the snapshot has named a frame that does not answer
		return shows
	}
	if slices.ContainsFunc(tab.Documents(), showsLoading) {
		return "the page shows a busy region or a progress bar"
	}
	return ""
}
