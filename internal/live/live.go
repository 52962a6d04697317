// Package live shows a session to a person as it changes, and passes their mouse and keyboard to the page.
package live

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/action"
	"sightline/internal/base/scrub"
	"sightline/internal/notes/annotation"
	"sightline/internal/page/drive"
	"sightline/internal/page/recording"
	"sightline/internal/session"
	"sightline/pick"
)

const (
	stateInterval = 150 * time.Millisecond
	// Markers are placed after each picture, but no more often than this.
	markerInterval = 30 * time.Millisecond
)

// Link is the connection to the person. Send may be called concurrently.
type Link interface {
	Receive(ctx context.Context) ([]byte, error)
	Send(ctx context.Context, message []byte, isPicture bool) error
}

type state struct {
	action.SessionInfo
	PageID  string          `json:"page_id"`
	Loading bool            `json:"loading"`
	Tabs    []drive.TabInfo `json:"tabs"`
	Dialog  *browser.Dialog `json:"dialog,omitzero"`
	Scale   float64         `json:"scale"`
	Status  int             `json:"status"`
	// FilePath is the local file that it shows, whose address does not outlast the service.
	FilePath string `json:"file_path,omitzero"`
	// AsksForFiles is true while a chooser that the person opened waits.
	AsksForFiles bool             `json:"asks_for_files"`
	Downloads    []drive.Download `json:"downloads"`
}

type marker struct {
	ID     string `json:"id"`
	Number int64  `json:"number"`
	pick.Whereabouts
}

type view struct {
	session *session.Session
	notes   *annotation.Store
	link    Link
	cancel  context.CancelFunc
	moved   chan struct{}
	// answered is set when the person has closed a dialog.
	answered atomic.Bool
	// gestured is when the person last clicked or typed, in milliseconds since 1970.
	gestured atomic.Int64
	// offering is the document of the dropdown that the person has been offered.
	offering *browser.Document
	offered  map[int]string
	witness  recording.LiveRecorder
}

// Show runs until ctx ends, the link breaks or the session closes.
func Show(ctx context.Context, s *session.Session, notes *annotation.Store, link Link) {
	ctx, cancel := context.WithCancel(ctx)
	v := &view{
		session: s,
		witness: s.LiveRecorder(),
		notes:   notes,
		link:    link,
		cancel:  cancel,
		moved:   make(chan struct{}, 1),
	}
	var parts sync.WaitGroup
	parts.Go(func() { v.listen(ctx) })
	parts.Go(func() { v.placeMarkers(ctx) })
	v.show(ctx)
	cancel()
	parts.Wait()
}

// ShowMarkers is Show for a person who sees the page itself, and needs only its markers.
func ShowMarkers(ctx context.Context, s *session.Session, notes *annotation.Store, link Link) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	(&view{session: s, notes: notes, link: link, cancel: cancel}).placeMarkers(ctx)
}

// isPersons reports whether something that has just happened follows from what the person did.
func (v *view) isPersons() bool { return time.Since(time.UnixMilli(v.gestured.Load())) < 2*time.Second }

// tell sends {"kind": value}, unless that is what last holds, and returns what it would have sent.
func (v *view) tell(ctx context.Context, kind string, value any, last []byte) []byte {
	message, _ := json.Marshal(map[string]any{kind: value}, jsontext.AllowInvalidUTF8(true))
	if kind == "state" {
		message = v.scrubbed(message)
	}
	if !bytes.Equal(message, last) && v.link.Send(ctx, message, false) != nil {
		v.cancel()
	}
	return message
}

// scrubbed hides the session's secrets in a state. The address keeps its parameters, and a dialog stays whole,
// since the person edits those and sends them back.
func (v *view) scrubbed(state []byte) []byte {
	scrubber := scrub.NewScrubber(v.session.Secrets())
	scrubber.KeepAddresses = true
	scrubbed, err := scrubber.JSON(state, scrub.Whole{Values: []string{"/state/name", "/state/dialog"}})
	if err != nil {
		v.cancel()
	}
	return scrubbed
}

func (v *view) show(ctx context.Context) {
	activity, stop := v.session.Watch()
	defer stop()
	tab := v.session.Tab()
	viewer := tab.Watch()
	defer func() { viewer.Close() }()
	ticker := time.NewTicker(stateInterval)
	defer ticker.Stop()
	told := v.tell(ctx, "state", v.state(ctx, viewer), nil)
	copies, tabs := v.session.Context().Copies(), v.session.Context().Tabs()
	for {
		select {
		case <-ctx.Done():
			return
		case <-v.session.Done():
			v.tell(ctx, "closed", true, nil)
			return
		case picture := <-viewer.Frames():
			if v.link.Send(ctx, picture, true) != nil {
				return
			}
			select {
			case v.moved <- struct{}{}:
			default:
			}
		case doing := <-activity:
			v.tell(ctx, "activity", doing, nil)
		case <-ticker.C:
			if current := v.session.Tab(); current != tab {
				viewer.Close()
				tab, viewer = current, current.Watch()
			} else {
				viewer.Refresh()
			}
			// What an agent copies or opens must not take the person's clipboard or view.
			if now := v.session.Context().Copies(); now != copies && v.isPersons() {
				text, _ := v.session.Context().Clipboard()
				v.tell(ctx, "copied", text, nil)
			}
			if now := v.session.Context().
				Tabs(); len(now) > 0 && !slices.Contains(tabs, now[len(now)-1]) &&
				v.isPersons() {
				v.tell(ctx, "opened", now[len(now)-1].Number(), nil)
			}
			copies, tabs = v.session.Context().Copies(), v.session.Context().Tabs()
			if v.answered.Swap(false) {
				told = nil // the next dialog may read the same as the last
			}
			told = v.tell(ctx, "state", v.state(ctx, viewer), told)
		}
	}
}

func (v *view) state(ctx context.Context, viewer *browser.Viewer) state {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	tab := v.session.Tab()
	at := tab.Location()
	now := state{
		SessionInfo: action.Describe(
			ctx,
			v.session,
		),
		PageID:       v.page(ctx).PageIDs[0],
		Loading:      at.Leaving || at.Parsing,
		Tabs:         v.session.ListTabs(ctx),
		Dialog:       tab.Dialog(),
		Scale:        viewer.Scale(),
		Status:       at.Status,
		FilePath:     v.session.FileAt(at.URL),
		AsksForFiles: tab.AskedForFiles(false) != nil,
	}
	for _, d := range v.session.Context().Downloads() {
		now.Downloads = append(now.Downloads, drive.Download{Download: d, URL: v.session.DownloadURL(d.ID)})
	}
	return now
}

// page selects the notes of the page that is shown. Its own id comes first.
func (v *view) page(ctx context.Context) annotation.Filter {
	address := v.session.URL()
	return annotation.OnPage(v.session.Project(ctx, address), address)
}

// placeMarkers keeps the person told where the open notes of the page lie.
func (v *view) placeMarkers(ctx context.Context) {
	var told []byte
	var notes []*annotation.Annotation
	var pageID string
	cursor := int64(-1)
	for ctx.Err() == nil && v.session.Err() == nil {
		latest, _ := v.notes.LastEvent(ctx)
		if page := v.page(ctx); page.PageIDs[0] != pageID || latest != cursor {
			page.Statuses, page.Held = annotation.Open, true
			notes, _, _ = v.notes.List(ctx, page)
			pageID, cursor = page.PageIDs[0], latest
		}
		if markers, ok := v.markers(ctx, notes); ok {
			told = v.tell(ctx, "markers", markers, told)
		}
		time.Sleep(markerInterval)
		select {
		case <-ctx.Done():
		case <-v.moved:
		case <-time.After(2 * stateInterval):
		}
	}
}

func (v *view) markers(ctx context.Context, notes []*annotation.Annotation) ([]marker, bool) {
	if len(notes) == 0 {
		return nil, true
	}
	var picks []*pick.Pick
	for _, note := range notes {
		picks = append(picks, &note.Pick)
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	found, err := pick.Follow(ctx, v.session.Tab(), picks)
	var markers []marker
	for i, where := range found {
		markers = append(markers, marker{notes[i].ID, notes[i].Number, where})
	}
	return markers, err == nil
}
