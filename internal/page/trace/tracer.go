package trace

import (
	"context"
	"slices"
	"sync"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/logs"
	"sightline/snapshot"
)

const (
	maxTextLength = 6000
	// A page that has hung must not hold up the trace of it.
	lookTime = 3 * time.Second
)

// Page is what a Tracer needs of the session.
type Page struct {
	Tab  func() *browser.Tab
	Logs func() logs.Reader
	// Snapshot gives nil for a tab that has closed, or that waits for a server.
	Snapshot func(context.Context) (*snapshot.Snapshot, error)
	// Picture gives a JPEG of the viewport, with the caller's secrets painted over.
	Picture func(context.Context) ([]byte, error)
	// ActedAt is when the last step began that did more than look.
	ActedAt func() time.Time
}

// Tracer traces one session, from Start to Stop. Only AddPersons may overlap with other calls.
type Tracer struct {
	page Page

	// seen is the page after the last step that has a diff.
	seen *snapshot.Snapshot
	// The logs have been read up to these seqs, but for the requests that were still open.
	lastMessage, lastRequest int
	openRequests             []int
	video                    *video

	mu sync.Mutex
	// trace is nil while there is none.
	trace *trace
	// personsFilm gives a person's steps their pictures. It begins with the first of them.
	personsFilm *film
}

// NewTracer makes one that is not tracing yet.
func NewTracer(page Page) *Tracer { return &Tracer{page: page} }

// Start begins a trace, in place of any before. In a video, nothing is painted over.
func (t *Tracer) Start(title string, withVideo bool) error {
	t.Stop()
	if withVideo {
		started, err := startVideo(t.page.Tab)
		if err != nil {
			return err
		}
		t.video = started
	}
	session := t.page.Tab().Context()
	_, t.lastMessage = session.Console()
	_, t.lastRequest = session.Requests()

	t.mu.Lock()
	defer t.mu.Unlock()
	t.trace = &trace{title: title, began: time.Now()}
	return nil
}

// Stop drops the trace.
func (t *Tracer) Stop() {
	t.mu.Lock()
	personsFilm := t.personsFilm
	t.trace, t.personsFilm = nil, nil
	t.mu.Unlock()

	if personsFilm != nil {
		personsFilm.stop()
	}
	if t.video != nil {
		t.video.film.stop()
	}
	t.seen = nil
	t.openRequests = nil
	t.video = nil
}

// IsOn reports whether there is a trace.
func (t *Tracer) IsOn() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.trace != nil
}

// Add adds a step that has just ended, with the page as it stands. It does nothing if there is no trace.
func (t *Tracer) Add(ctx context.Context, text string, ok bool) {
	if !t.IsOn() {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookTime)
	defer cancel()
	added := t.newStep(text, ok)
	if err := t.look(ctx, added); err != nil {
		added.missing = fault.From(err).Message
	}
	t.keep(ctx, added)
}

// AddBriefly is Add without the picture and the changes, which are most of its cost.
func (t *Tracer) AddBriefly(ctx context.Context, text string) {
	if t.IsOn() {
		t.keep(ctx, t.newStep(text, true))
	}
}

func (t *Tracer) newStep(text string, ok bool) *step {
	address := scrub.Route(t.page.Tab().Location().URL)
	return &step{text: scrub.Clip(text, maxTextLength), ok: ok, at: time.Now(), address: address}
}

func (t *Tracer) look(ctx context.Context, added *step) error {
	now, err := t.page.Snapshot(ctx)
	if err != nil || now == nil {
		return err
	}
	diff, _ := snapshot.Changes(t.seen, now)
	added.diff = scrub.Clip(diff, maxTextLength)
	t.seen = now
	added.picture, err = t.page.Picture(ctx)
	return err
}

func (t *Tracer) keep(ctx context.Context, added *step) {
	t.mu.Lock()
	steps := t.trace.steps
	if actedAt := t.page.ActedAt(); len(steps) > 0 && actedAt.After(steps[len(steps)-1].at) {
		added.began = actedAt
	}
	t.trace.add(added)
	t.mu.Unlock()
	t.readLogs(ctx)
}

// AddPersons adds what a person is about to do. With amends, that replaces what they did last.
func (t *Tracer) AddPersons(text string, amends bool) {
	added := t.newStep(text, true)
	added.byPerson, added.began = true, added.at

	t.mu.Lock()
	defer t.mu.Unlock()
	if t.trace == nil {
		return
	}
	if t.personsFilm == nil {
		t.personsFilm = startFilm(t.page.Tab, t.showFrame)
	}
	if amends {
		for _, earlier := range slices.Backward(t.trace.steps) {
			if earlier.byPerson {
				earlier.text = added.text
				return
			}
		}
	}
	if last := t.lastPersonsStep(); last != nil {
		added.picture = last.picture // until the page draws again
	}
	t.trace.add(added)
}

// showFrame makes a frame the picture of the last step, if that is a person's. They do not wait for one to be taken.
func (t *Tracer) showFrame(jpeg []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if last := t.lastPersonsStep(); last != nil {
		last.picture = jpeg
	}
}

// lastPersonsStep is the last step, or nil if a person did not do it. Call it with the lock held.
func (t *Tracer) lastPersonsStep() *step {
	if t.trace == nil || len(t.trace.steps) == 0 {
		return nil
	}
	if last := t.trace.steps[len(t.trace.steps)-1]; last.byPerson {
		return last
	}
	return nil
}

// readLogs gives each step the messages and requests that it has caused, and the answers that have come since.
func (t *Tracer) readLogs(ctx context.Context) {
	messages, lost := t.newMessages(ctx)
	requests := t.changedRequests(ctx)

	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.trace.steps) == 0 {
		return
	}
	t.trace.steps[len(t.trace.steps)-1].leftOut += lost
	for _, message := range messages {
		t.trace.addMessage(message)
	}
	for _, request := range requests {
		t.trace.putRequest(request)
	}
}

func (t *Tracer) newMessages(ctx context.Context) (messages []logs.Message, lost int) {
	// Reading the console asks the page for its secrets, so one that has not grown is left alone.
	_, total := t.page.Tab().Context().Console()
	if total == t.lastMessage {
		return nil, 0
	}
	log, err := t.page.Logs().Console(ctx, logs.Query{Since: t.lastMessage})
	if err != nil {
		lost, t.lastMessage = total-t.lastMessage, total
		return nil, lost
	}
	t.lastMessage = log.LastSeq
	return log.Entries, log.LeftOut
}

func (t *Tracer) changedRequests(ctx context.Context) []logs.Exchange {
	requests := t.page.Logs().Chosen(ctx, func(request browser.Request) bool {
		return request.Seq > t.lastRequest || slices.Contains(t.openRequests, request.Seq)
	})
	t.openRequests = nil
	for _, request := range requests {
		t.lastRequest = max(t.lastRequest, request.Seq)
		if request.Pending {
			t.openRequests = append(t.openRequests, request.Seq)
		}
	}
	return requests
}

// Write gives the trace as html, or its video as webm or mp4, which ends the filming.
func (t *Tracer) Write(ctx context.Context, format string) ([]byte, error) {
	switch {
	case !t.IsOn():
		return nil, fault.New(fault.Conflict, "the session is not being traced; start a trace first")
	case format == "html":
		return t.writeHTML(ctx)
	case format != "webm" && format != "mp4":
		return nil, fault.New(fault.Invalid, "format must be html, webm or mp4")
	case t.video == nil:
		return nil, fault.New(fault.Conflict, "the trace has no video; start it with video: true, or --video")
	}
	return t.video.encode(ctx, format)
}

func (t *Tracer) writeHTML(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, lookTime)
	defer cancel()
	reader := t.page.Logs()
	reader.Observer.CollectSecrets(ctx, reader.Tab)
	t.readLogs(ctx)

	t.mu.Lock()
	view := t.trace.view()
	t.mu.Unlock()
	return view.html(scrub.NewScrubber(reader.Observer.Secrets()))
}
