package browser

import (
	"bytes"
	"cmp"
	"image/jpeg"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"sightline/internal/chromium/devtools"
)

const (
	screencastQuality = 85
	// After this many requests for a frame of the viewport's size, a frame of any size is better than none.
	maxSizeRequests = 20
	// A picture that has not changed for this many calls of Refresh is asked for once more.
	refreshesUntilRest = 2
)

// A new document's frame is asked for at these calls of Refresh, counted from its arrival.
var newDocumentRefreshes = []int{1, 3, 10}

// Viewer is a person's live view of a tab. The browser encodes frames only while a tab has one.
// It is safe for concurrent use.
type Viewer struct {
	tab    *Tab
	frames chan []byte
	// unattended is true when nobody is there to answer a dialog.
	unattended bool
	// clipboardRequests has the origin of a page that wants the person's clipboard.
	clipboardRequests chan string

	// The rest is guarded by the tab's state.

	frameSize    Size
	sizeRequests int
	scale        float64
	shown        []byte
	// stillFor counts the calls of Refresh since the picture last changed.
	stillFor int
	// documentSince is when the tab's document came, and documentAge counts the calls of Refresh since.
	documentSince time.Time
	documentAge   int
	// gestured is when the person last clicked or typed in this view.
	gestured  time.Time
	clipboard personsClipboard
}

// Watch starts a live view. Close it when done.
func (t *Tab) Watch() *Viewer { return t.watch(false) }

// Film is Watch with nobody there, so no dialog waits for it.
func (t *Tab) Film() *Viewer { return t.watch(true) }

// isAttended is called with the lock held.
func (t *Tab) isAttended() bool {
	for viewer := range t.viewers {
		if !viewer.unattended {
			return true
		}
	}
	return false
}

func (t *Tab) watch(unattended bool) *Viewer {
	v := &Viewer{
		tab:               t,
		frames:            make(chan []byte, 1),
		unattended:        unattended,
		clipboardRequests: make(chan string, 1),
		scale:             1,
		stillFor:          refreshesUntilRest,
	}
	devtools.On(t.session, t.state, page.ScreencastFrame, func(e *page.EventScreencastFrame) {
		for viewer := range t.viewers {
			viewer.offer(e)
		}
		devtools.Send(t.session, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: e.SessionID})
	})

	t.state.Lock()
	defer t.state.Unlock()
	t.viewers[v] = true
	t.restartScreencast()
	return v
}

// restartScreencast makes the browser send a frame, even of a still page.
func (t *Tab) restartScreencast() {
	params := page.StartScreencastParams{
		Format:        "jpeg",
		Quality:       new(int64(screencastQuality)),
		SendLastFrame: new(true),
	}
	devtools.Send(t.session, page.StopScreencast, cdp.Empty{})
	devtools.Send(t.session, page.StartScreencast, params)
}

// offer drops the frames of a clipped or full-page screenshot, which the browser casts too.
func (v *Viewer) offer(frame *page.EventScreencastFrame) {
	if size := sizeOf(frame); size != v.frameSize {
		v.frameSize = size
		v.sizeRequests = 0
	}
	if v.awaitsRightSize() {
		return
	}

	v.scale = cmp.Or(frame.Metadata.PageScaleFactor, 1)
	if bytes.Equal(frame.Data, v.shown) {
		return
	}
	v.shown = frame.Data
	v.stillFor = 0

	select {
	case <-v.frames: // a slow viewer skips to the newest frame
	default:
	}
	v.frames <- frame.Data
}

// sizeOf is in CSS pixels. A frame is measured after it is drawn, so the picture is believed where their shapes differ.
func sizeOf(frame *page.EventScreencastFrame) Size {
	measured := Size{Width: int(frame.Metadata.DeviceWidth), Height: int(frame.Metadata.DeviceHeight)}
	drawn, err := jpeg.DecodeConfig(bytes.NewReader(frame.Data))
	if err != nil {
		return measured
	}

	skew := drawn.Width*measured.Height - drawn.Height*measured.Width
	roundingError := 2 * (measured.Width + measured.Height)
	if max(skew, -skew) > roundingError {
		return Size{Width: drawn.Width, Height: drawn.Height}
	}
	return measured
}

func (v *Viewer) awaitsRightSize() bool {
	return v.frameSize != v.tab.context.options.Device.Viewport && v.sizeRequests < maxSizeRequests
}

// Refresh must be called regularly. The browser may leave out the last frame of a scroll, a resize or a screenshot,
// or the first of a new document, which would leave a wrong picture standing.
func (v *Viewer) Refresh() {
	v.tab.state.Lock()
	defer v.tab.state.Unlock()

	if since := v.tab.load.since; since != v.documentSince {
		v.documentSince = since
		v.documentAge = 0
	}
	v.documentAge++
	v.stillFor++

	if v.awaitsRightSize() {
		v.sizeRequests++
		v.tab.restartScreencast()
		return
	}
	if v.stillFor == refreshesUntilRest || slices.Contains(newDocumentRefreshes, v.documentAge) {
		v.tab.restartScreencast()
	}
}

// Tab is the tab that it shows.
func (v *Viewer) Tab() *Tab { return v.tab }

// Scale is below 1 when a phone shrinks a page that is wider than its screen.
func (v *Viewer) Scale() float64 { return view(v.tab.state, func() float64 { return v.scale }) }

// Frames delivers JPEG pictures of the viewport as it changes.
func (v *Viewer) Frames() <-chan []byte { return v.frames }

// Close ends the view. A dialog that nobody is left to answer is dismissed.
func (v *Viewer) Close() {
	t := v.tab
	t.state.Lock()
	defer t.state.Unlock()

	delete(t.viewers, v)
	v.clipboard.answerReader(emptyClipboard)
	if len(t.viewers) == 0 {
		devtools.Send(t.session, page.StopScreencast, cdp.Empty{})
	}
	if !t.isAttended() && t.context.owner.answersDialogs() {
		t.answerDialog(false, "")
	}
}
