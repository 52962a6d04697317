package browser

import (
	"bytes"
	"cmp"
	"image/jpeg"
	"maps"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"sightline/internal/chromium/devtools"
)

// After this many requests for a frame of the viewport's size, a frame of any size is better than none.
const maxRefreshes = 20

// Viewer is a person's live view of a tab. The browser encodes frames only while a tab has one.
type Viewer struct {
	tab    *Tab
	frames chan []byte
	// unattended is true when nobody is there to answer a dialog.
	unattended bool

	// Guarded by the tab's state.
	latest    Size
	refreshes int
	scale     float64
	shown     []byte
	// untilCheck counts the calls of Refresh until a picture that has come to rest is asked for once more.
	untilCheck int
	// document is when the tab's document came, and chased counts the frames that have been asked for since.
	document time.Time
	chased   int
}

// Watch starts a live view. Close it when done.
func (t *Tab) Watch() *Viewer { return t.watch(false) }

// Film is Watch with nobody there, so no dialog waits for it.
func (t *Tab) Film() *Viewer { return t.watch(true) }

// isAttended is called with the lock held.
func (t *Tab) isAttended() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(t.viewers)), func(v *Viewer) bool { return !v.unattended })
}

func (t *Tab) watch(unattended bool) *Viewer {
	v := &Viewer{tab: t, frames: make(chan []byte, 1), scale: 1, unattended: unattended}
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
	devtools.Send(t.session, page.StopScreencast, cdp.Empty{})
	devtools.Send(
		t.session,
		page.StartScreencast,
		page.StartScreencastParams{Format: "jpeg", Quality: new(int64(85)), SendLastFrame: new(true)},
	)
}

// offer drops the frames of a clipped or full-page screenshot, which the browser casts too.
func (v *Viewer) offer(frame *page.EventScreencastFrame) {
	if size := sizeOf(frame); size != v.latest {
		v.latest, v.refreshes = size, 0
	}
	if !v.fits() && v.refreshes < maxRefreshes {
		return
	}
	v.scale = cmp.Or(frame.Metadata.PageScaleFactor, 1)
	if bytes.Equal(frame.Data, v.shown) {
		return
	}
	v.shown, v.untilCheck = frame.Data, 2
	select {
	case <-v.frames: // a slow viewer skips to the newest frame
	default:
	}
	v.frames <- frame.Data
}

// sizeOf is in CSS pixels. A frame is measured after it is drawn, so the picture is believed where their shapes differ.
func sizeOf(frame *page.EventScreencastFrame) Size {
	width, height := int(frame.Metadata.DeviceWidth), int(frame.Metadata.DeviceHeight)
	drawn, err := jpeg.DecodeConfig(bytes.NewReader(frame.Data))
	if skew := drawn.Width*height - drawn.Height*width; err == nil && max(skew, -skew) > 2*(width+height) {
		return Size{Width: drawn.Width, Height: drawn.Height}
	}
	return Size{Width: width, Height: height}
}

func (v *Viewer) fits() bool { return v.latest == v.tab.context.options.Device.Viewport }

// Refresh must be called regularly. The browser may leave out the last frame of a scroll, a resize or a screenshot,
// or the first of a new document, which would leave a wrong picture standing.
func (v *Viewer) Refresh() {
	v.tab.state.Lock()
	defer v.tab.state.Unlock()
	if since := v.tab.load.since; since != v.document {
		v.document, v.chased = since, 0
	}
	v.chased++
	v.untilCheck--
	if !v.fits() && v.refreshes < maxRefreshes {
		v.refreshes++
		v.tab.restartScreencast()
	} else if v.untilCheck == 0 || slices.Contains([]int{1, 3, 10}, v.chased) {
		v.tab.restartScreencast()
	}
}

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
	if len(t.viewers) == 0 {
		devtools.Send(t.session, page.StopScreencast, cdp.Empty{})
	}
	if !t.isAttended() && t.context.owner.answersDialogs() {
		t.answerDialog(false, "")
	}
}
