package drive

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

const maxOfAKind = 5

// Events is what happened beside the page's content, since the last reply.
type Events struct {
	// Loading is true while requests, a busy region, a progress bar or the parser are still at work.
	Loading   bool             `json:"loading"`
	Dialogs   []browser.Dialog `json:"dialogs"`
	Downloads []Download       `json:"downloads"`

	lines []string
}

// Download is a file that the page sent.
type Download struct {
	browser.Download
	URL string `json:"download_url"`
}

func (d *Driver) address(raw string) string { return scrub.Address(raw) }

func (d *Driver) quote(text string, limit int) string {
	return scrub.Quote(scrub.Clip(text, limit))
}

func (d *Driver) arrival(at browser.Location) string {
	if at.Status >= 400 {
		return fmt.Sprintf("navigated to %s, which answered with status %d", d.address(at.URL), at.Status)
	}
	return "navigated to " + d.address(at.URL)
}

// events adds to the notices whether the page is still loading. A snapshot that has just been taken, or nil, saves a question.
func (b *batch) events(ctx context.Context, taken *snapshot.Snapshot) Events {
	events := b.notices(ctx)
	tab := b.Tab()
	reason := ""
	switch at := tab.Location(); {
	case tab.Closed():
		events.lines = append(events.lines, "no tab is open; open one with tabs")
	case at.Pending != "":
		reason = b.address(at.Pending) + " has not answered yet"
	case at.Parsing:
		reason = "the page's HTML has not ended"
	case tab.Awaiting(b.since) > 0:
		reason = fmt.Sprintf("%d request(s) unanswered", tab.Awaiting(b.since))
	case showsLoading(ctx, tab, taken):
		reason = "the page shows a busy region or a progress bar"
	}
	events.Loading = reason != ""
	if events.Loading {
		events.lines = append(events.lines, "still loading: "+reason+"; wait for what you expect")
	}
	return events
}

func showsLoading(ctx context.Context, tab *browser.Tab, taken *snapshot.Snapshot) bool {
	ctx, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	return slices.ContainsFunc(tab.Documents(), func(d *browser.Document) bool {
		if taken != nil && taken.Document == d {
			return taken.Busy
		}
		var shows bool
		return d.Call(ctx, &shows, "visible.showsLoading") == nil && shows
	})
}

// notices tells what no snapshot shows, and reminds the caller of a pinned size.
func (d *Driver) notices(ctx context.Context) Events {
	var events Events
	counts := map[browser.NoticeKind]int{}
	for _, notice := range d.Context.TakeNotices() {
		if notice.Kind != browser.DialogAnswered && notice.Kind != browser.DownloadBegan &&
			counts[notice.Kind] > maxOfAKind {
			continue
		}
		line := d.describe(ctx, notice, &events)
		if notice.Kind != browser.DialogAnswered && slices.Contains(events.lines, line) {
			continue
		}
		counts[notice.Kind]++
		if counts[notice.Kind] <= maxOfAKind {
			events.lines = append(events.lines, line)
		} else if counts[notice.Kind] == maxOfAKind+1 {
			events.lines = append(events.lines, "(more of the same kind are left out)")
		}
	}
	if size := d.Context.Device().Viewport; d.Pinned() {
		events.lines = append(
			events.lines,
			fmt.Sprintf("(viewport pinned at %dx%d; set it to null to release it)", size.Width, size.Height),
		)
	}
	return events
}

func (d *Driver) describe(ctx context.Context, notice browser.Notice, events *Events) string {
	switch tab := notice.Tab; notice.Kind {
	case browser.TabOpened:
		at := tab.Location()
		line := fmt.Sprintf(
			"new tab %d %s %s",
			tab.Number(),
			d.quote(tab.Title(ctx), 100),
			d.address(cmp.Or(at.Pending, at.URL)),
		)
		if tab.Closed() {
			return line
		}
		return line + "; to go there, select it with tabs"
	case browser.TabClosed:
		return fmt.Sprintf("tab %d closed; the current tab is %d", tab.Number(), d.Tab().Number())
	case browser.DialogAnswered:
		dialog := notice.Dialog
		events.Dialogs = append(events.Dialogs, dialog)
		answer := "accepted"
		if !dialog.Accepted {
			answer = "dismissed"
			if dialog.Type != "alert" {
				answer += `; to accept it, repeat the step with "dialog": "accept" (CLI: --dialog accept)`
			}
		}
		return fmt.Sprintf("%s dialog %s %s", dialog.Type, d.quote(dialog.Message, 500), answer)
	case browser.DownloadBegan:
		download := d.download(ctx, notice.Download)
		events.Downloads = append(events.Downloads, download)
		state := map[string]string{"completed": fmt.Sprintf("%d bytes", download.Bytes), "canceled": "failed"}[download.State]
		return fmt.Sprintf(
			"download %s (%s), served at %s",
			scrub.Quote(download.Name),
			cmp.Or(state, "under way"),
			download.URL,
		)
	case browser.ExceptionThrown:
		stack := notice.Exception.Stack
		place := d.Logs().Locate(ctx, stack).Suffix() + d.Logs().StackOf(ctx, stack).Lines()
		return "uncaught exception " + d.quote(notice.Exception.Text, 300) + place
	case browser.ErrorLogged:
		place := d.Logs().Locate(ctx, notice.Exception.Stack).Suffix()
		return "console error " + d.quote(notice.Exception.Whole(ctx), 300) + place
	default:
		r := notice.Request
		return fmt.Sprintf(
			"failed request %s %s (%s)%s",
			r.Method,
			scrub.Clip(r.URL, 200),
			cmp.Or(r.Error, strconv.Itoa(r.Status)),
			d.Logs().WhyFailed(ctx, r),
		)
	}
}

// download allows a small file a moment to finish, so that the reply can give its size.
func (d *Driver) download(ctx context.Context, id string) Download {
	ctx, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	found, file, err := d.Context.OpenDownload(ctx, id)
	if err == nil {
		_ = file.Close()
	}
	return Download{found, d.DownloadURL(id)}
}
