// Package live shows a session to a person as it changes, and passes their mouse and keyboard to the page.
package live

import (
	"bytes"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/notes/annotation"
	"sightline/internal/session"
)

const (
	stateInterval = 150 * time.Millisecond
	// pageTimeout bounds each question to the page, so that a stuck page does not stop the view.
	pageTimeout = 2 * time.Second
	// gestureReach is how long after a person's click or key a copy or a new tab counts as theirs.
	gestureReach = 2 * time.Second
)

// Link is the connection to the person. Send may be called concurrently.
type Link interface {
	Receive(ctx context.Context) ([]byte, error)
	Send(ctx context.Context, message []byte, isPicture bool) error
}

// view is what the three parts of a live view share: the display, the input and the markers.
// Each of those runs in a goroutine of its own.
type view struct {
	session *session.Session
	notes   *annotation.Store
	link    Link
	end     context.CancelFunc

	// viewer is that of the tab on display.
	viewer atomic.Pointer[browser.Viewer]
	// repainted tells the markers of a new picture.
	repainted chan struct{}
	// answeredDialog is set when the person has closed a dialog.
	answeredDialog atomic.Bool
	// gestured is when the person last clicked or typed.
	gestured atomic.Pointer[time.Time]
}

// Show runs until ctx ends, the link breaks or the session closes.
func Show(ctx context.Context, s *session.Session, notes *annotation.Store, link Link) {
	ctx, end := context.WithCancel(ctx)
	v := &view{session: s, notes: notes, link: link, end: end, repainted: make(chan struct{}, 1)}
	v.viewer.Store(s.Tab().Watch())

	var parts sync.WaitGroup
	parts.Go(func() { newInput(v).run(ctx) })
	parts.Go(func() { newMarkers(v).run(ctx) })
	newDisplay(v).run(ctx)

	end()
	parts.Wait()
	v.viewer.Load().Close()
}

// ShowMarkers is Show for a person who sees the page itself, and needs only its markers.
func ShowMarkers(ctx context.Context, s *session.Session, notes *annotation.Store, link Link) {
	ctx, end := context.WithCancel(ctx)
	defer end()
	newMarkers(&view{session: s, notes: notes, link: link, end: end}).run(ctx)
}

// followsGesture reports whether something that has just happened follows from what the person did.
func (v *view) followsGesture() bool {
	gestured := v.gestured.Load()
	return gestured != nil && time.Since(*gestured) < gestureReach
}

// notesOfPage selects the notes of the page that is shown. Its own id comes first.
func (v *view) notesOfPage(ctx context.Context) annotation.Filter {
	address := v.session.URL()
	return annotation.OnPage(v.session.Project(ctx, address), address)
}

// tell sends {"kind": value}.
func (v *view) tell(ctx context.Context, kind string, value any) {
	v.tellIfChanged(ctx, kind, value, new([]byte))
}

// tellIfChanged is tell, unless the message is the one in last. It ends the view if the message cannot be sent.
func (v *view) tellIfChanged(ctx context.Context, kind string, value any, last *[]byte) {
	message, err := json.Marshal(map[string]any{kind: value}, jsontext.AllowInvalidUTF8(true))
	if err == nil && kind == "state" {
		message, err = v.scrubbed(message)
	}
	if err != nil {
		v.end()
		return
	}
	if bytes.Equal(message, *last) {
		return
	}

	*last = message
	if v.link.Send(ctx, message, false) != nil {
		v.end()
	}
}

// scrubbed hides the session's secrets in a state. The address keeps its parameters, and a dialog stays whole,
// since the person edits those and sends them back.
func (v *view) scrubbed(state []byte) ([]byte, error) {
	scrubber := scrub.NewScrubber(v.session.Secrets())
	scrubber.KeepAddresses = true
	return scrubber.JSON(state, scrub.Whole{Values: []string{"/state/name", "/state/dialog"}})
}
