package live

import (
	"context"
	"time"

	"sightline/browser"
	"sightline/internal/action"
	"sightline/internal/page/drive"
)

// state is all that the workbench shows of a session, but for its picture and markers.
type state struct {
	action.SessionInfo
	PageID  string          `json:"page_id"`
	Loading bool            `json:"loading"`
	Status  int             `json:"status"`
	Scale   float64         `json:"scale"`
	Tabs    []drive.TabInfo `json:"tabs"`
	Dialog  *browser.Dialog `json:"dialog,omitzero"`
	// FilePath is the local file that it shows, whose address does not outlast the service.
	FilePath string `json:"file_path,omitzero"`
	// Pasted marks a page that is only a pasted picture.
	Pasted bool `json:"pasted,omitzero"`
	// Chooser tells the file chooser that waits from the ones before it. It is zero when none waits.
	Chooser   int64            `json:"chooser,omitzero"`
	Downloads []drive.Download `json:"downloads"`
}

// display sends the person the session's pictures, its state, and what follows from their gestures.
type display struct {
	*view
	lastState []byte
	copies    int
	newTabs   newTabs

	chooser       *browser.Element
	chooserNumber int64
}

func newDisplay(v *view) *display {
	browserContext := v.session.Context()
	return &display{view: v, copies: browserContext.Copies(), newTabs: watchNewTabs(browserContext)}
}

func (d *display) run(ctx context.Context) {
	activity, stop := d.session.Watch()
	defer stop()
	ticker := time.NewTicker(stateInterval)
	defer ticker.Stop()

	d.tellState(ctx)
	for {
		viewer := d.viewer.Load()
		select {
		case <-ctx.Done():
			return
		case <-d.session.Done():
			d.tell(ctx, "closed", true)
			return
		case picture := <-viewer.Frames():
			d.sendPicture(ctx, picture)
		case origin := <-viewer.ClipboardRequests():
			d.tell(ctx, "clipboard_wanted_by", origin)
		case doing := <-activity:
			d.tell(ctx, "activity", doing)
		case <-ticker.C:
			d.followTab()
			d.tellCopy(ctx)
			d.tellNewTabs(ctx)
			d.tellState(ctx)
		}
	}
}

func (d *display) sendPicture(ctx context.Context, picture []byte) {
	if d.link.Send(ctx, picture, true) != nil {
		d.end()
		return
	}
	select {
	case d.repainted <- struct{}{}:
	default:
	}
}

// followTab keeps the view on the session's current tab.
func (d *display) followTab() {
	viewer := d.viewer.Load()
	current := d.session.Tab()
	if viewer.Tab() == current {
		viewer.Refresh()
		return
	}
	viewer.Close()
	d.viewer.Store(current.Watch())
}

// tellCopy passes on what the person has copied in the page. What an agent copies must not take their clipboard.
func (d *display) tellCopy(ctx context.Context) {
	if d.session.Context().Copies() == d.copies {
		return
	}
	text, copies := d.session.Context().Clipboard()
	d.copies = copies
	if d.followsGesture() {
		d.tell(ctx, "copied", text)
	}
}

func (d *display) tellNewTabs(ctx context.Context) {
	for _, tab := range d.newTabs.readyToShow(ctx, d.followsGesture()) {
		d.tell(ctx, "opened", tab.Number())
	}
}

func (d *display) tellState(ctx context.Context) {
	if d.answeredDialog.Swap(false) {
		d.lastState = nil // the next dialog may read the same as the last
	}

	// A state that was read across a navigation could have one page's address and the other's error.
	tab := d.session.Tab()
	before := tab.Location()
	now := d.readState(ctx, tab)
	if tab.Location().Since.Equal(before.Since) {
		d.tellIfChanged(ctx, "state", now, &d.lastState)
	}
}

func (d *display) readState(ctx context.Context, tab *browser.Tab) state {
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()

	at := tab.Location()
	return state{
		SessionInfo: action.Describe(ctx, d.session),
		PageID:      d.notesOfPage(ctx).PageIDs[0],
		Loading:     at.Leaving || at.Parsing,
		Status:      at.Status,
		Scale:       d.viewer.Load().Scale(),
		Tabs:        d.session.ListTabs(ctx),
		Dialog:      tab.Dialog(),
		FilePath:    d.session.FileAt(at.URL),
		Pasted:      d.session.ShowsPastedPicture(),
		Chooser:     d.numberOf(tab.PersonsChooser()),
		Downloads:   d.session.Downloads(),
	}
}

// numberOf names a chooser by the time at which it was first seen, so that a view that reconnects repeats no number.
func (d *display) numberOf(chooser *browser.Element) int64 {
	if chooser == nil {
		return 0
	}
	if chooser != d.chooser {
		d.chooser = chooser
		d.chooserNumber = time.Now().UnixMilli()
	}
	return d.chooserNumber
}
