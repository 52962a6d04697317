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
)

// maxOfAKind bounds the lines that a reply spends on one kind of notice.
const maxOfAKind = 5

// notices tells what no snapshot shows, and reminds the caller of a pinned size.
func (d *Driver) notices(ctx context.Context) Events {
	var events Events
	told := map[browser.NoticeKind]int{}
	for _, notice := range d.Context.TakeNotices() {
		var line string
		switch {
		// The JSON lists every dialog and download, however many lines they get.
		case notice.Kind == browser.DialogAnswered:
			events.Dialogs = append(events.Dialogs, notice.Dialog)
			line = describeDialog(notice.Dialog)
		case notice.Kind == browser.DownloadBegan:
			download := d.download(ctx, notice.Download)
			events.Downloads = append(events.Downloads, download)
			line = download.describe()
		case notice.Kind == browser.Unwatched:
			events.Incomplete.Add("%s", notice.Problem)
			continue
		case told[notice.Kind] > maxOfAKind:
			continue // describing it may cost a look at a source map
		default:
			line = d.describe(ctx, notice)
		}

		isRepeated := notice.Kind != browser.DialogAnswered && slices.Contains(events.lines, line)
		if isRepeated {
			continue
		}
		told[notice.Kind]++
		if told[notice.Kind] <= maxOfAKind {
			events.tell(line)
		} else if told[notice.Kind] == maxOfAKind+1 {
			events.tell("(more of the same kind are left out)")
		}
	}

	for _, miss := range d.TakeMisses() {
		events.tell(miss)
	}
	if d.Pinned() {
		size := d.Context.Device().Viewport
		events.tell(fmt.Sprintf("(viewport pinned at %dx%d; set it to null to release it)", size.Width, size.Height))
	}
	return events
}

func (d *Driver) describe(ctx context.Context, notice browser.Notice) string {
	switch notice.Kind {
	case browser.TabOpened:
		return describeNewTab(ctx, notice.Tab)
	case browser.TabClosed:
		return fmt.Sprintf("tab %d closed; the current tab is %d", notice.Tab.Number(), d.Tab().Number())
	case browser.ExceptionThrown:
		stack := notice.Exception.Stack
		place := d.Logs().Locate(ctx, stack).Suffix() + d.Logs().StackOf(ctx, stack).Lines()
		return "uncaught exception " + quote(notice.Exception.Text, 300) + place
	case browser.ErrorLogged:
		place := d.Logs().Locate(ctx, notice.Exception.Stack).Suffix()
		return "console error " + quote(notice.Exception.Whole(ctx), 300) + place
	default:
		r := notice.Request
		outcome := cmp.Or(r.Error, strconv.Itoa(r.Status))
		why := d.Logs().WhyFailed(ctx, r)
		return fmt.Sprintf("failed request %s %s (%s)%s", r.Method, scrub.Clip(r.URL, 200), outcome, why)
	}
}

func describeNewTab(ctx context.Context, tab *browser.Tab) string {
	at := tab.Location()
	address := scrub.Address(cmp.Or(at.Pending, at.URL))
	line := fmt.Sprintf("new tab %d %s %s", tab.Number(), quote(tab.Title(ctx), 100), address)
	if tab.Closed() {
		return line
	}
	return line + "; to go there, select it with tabs"
}

func describeDialog(dialog browser.Dialog) string {
	line := dialog.Type + " dialog " + quote(dialog.Message, 500)
	switch {
	case dialog.Accepted:
		return line + " accepted"
	case dialog.Type == "alert":
		return line + " dismissed"
	}
	return line + ` dismissed; to accept it, repeat the step with "dialog": "accept" (CLI: --dialog accept)`
}

// download allows a small file a moment to finish, so that the reply can give its size.
func (d *Driver) download(ctx context.Context, id string) Download {
	ctx, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	found, file, err := d.Context.OpenDownload(ctx, id)
	if err == nil { // otherwise its state says that it has failed or not ended
		defer file.Close()
	}
	return Download{Download: found, URL: d.DownloadURL(id)}
}

func (d Download) describe() string {
	state := "under way"
	switch d.State {
	case "completed":
		state = fmt.Sprintf("%d bytes", d.Bytes)
	case "canceled":
		state = "failed"
	}
	return fmt.Sprintf("download %s (%s), served at %s", scrub.Quote(d.Name), state, d.URL)
}

func quote(text string, limit int) string { return scrub.Quote(scrub.Clip(text, limit)) }

func (d *Driver) quote(text string, limit int) string { return quote(text, limit) }
