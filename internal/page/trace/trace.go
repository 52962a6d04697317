// Package trace keeps what happened in a session step by step, and writes it as one HTML file or as a video.
package trace

import (
	"bytes"
	_ "embed" // for the page
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/scrub"
	"sightline/internal/page/logs"
)

// The oldest steps are dropped to stay within both of the first two.
const (
	maxSteps        = 300
	maxPictureBytes = 24 << 20
	// maxLogEntries is how many messages, and how many requests, one step keeps.
	maxLogEntries = 100
)

// step is one thing that was done, and the page after it.
type step struct {
	text     string
	ok       bool
	byPerson bool
	// at is when it was added. began is when it started to act, or zero for a step that only looked.
	at, began time.Time
	address   string
	diff      string
	// picture is a JPEG, or nil. missing says what of the page could not be had.
	picture  []byte
	missing  string
	console  []logs.Message
	requests []logs.Exchange
	// leftOut counts the entries of the logs that it does not keep.
	leftOut int
}

// trace is the newest steps of a session.
type trace struct {
	title   string
	began   time.Time
	steps   []*step
	dropped int
}

func (t *trace) add(added *step) {
	t.steps = append(t.steps, added)
	pictureBytes := 0
	for _, s := range t.steps {
		pictureBytes += len(s.picture)
	}
	for len(t.steps) > maxSteps || pictureBytes > maxPictureBytes && len(t.steps) > 1 {
		pictureBytes -= len(t.steps[0].picture)
		t.steps = slices.Delete(t.steps, 0, 1)
		t.dropped++
	}
}

// causeOf is the last step that had begun to act when something happened. The effects of a click often come only
// while the next step waits for them.
func (t *trace) causeOf(happenedAfter func(time.Time) bool) *step {
	for _, s := range slices.Backward(t.steps) {
		if !s.began.IsZero() && happenedAfter(s.began) {
			return s
		}
	}
	return t.steps[0]
}

func (t *trace) addMessage(message logs.Message) {
	cause := t.causeOf(message.Time.After)
	if len(cause.console) == maxLogEntries {
		cause.leftOut++
		return
	}
	cause.console = append(cause.console, message)
}

// putRequest adds a request, or brings it up to date. A step that is full still takes those that failed.
func (t *trace) putRequest(request logs.Exchange) {
	cause := t.causeOf(request.MadeSince)
	known := slices.IndexFunc(cause.requests, func(other logs.Exchange) bool { return other.Seq == request.Seq })
	room := maxLogEntries
	if request.Failed() || request.IsUnanswered() {
		room *= 2
	}
	switch {
	case known >= 0:
		cause.requests[known] = request
	case len(cause.requests) < room:
		cause.requests = append(cause.requests, request)
	default:
		cause.leftOut++
	}
}

// pageView is what the template shows.
type pageView struct {
	Title   string
	Began   string
	Dropped int
	Steps   []stepView
}

type stepView struct {
	Number   int
	Text     string
	OK       bool
	ByPerson bool
	// Opened marks the step that shows at first.
	Opened   bool
	At       string
	URL      string
	Diff     string
	Missing  string
	Picture  []byte `json:"picture_base64"`
	Console  string
	Requests string
	// Failures are the requests that failed.
	Failures []string
	LeftOut  int
}

func (t *trace) view() pageView {
	view := pageView{Title: t.title, Began: t.began.UTC().Format("2 January 2006, 15:04 UTC"), Dropped: t.dropped}
	for i, s := range t.steps {
		view.Steps = append(view.Steps, stepView{
			Number:   t.dropped + i + 1,
			Text:     s.text,
			OK:       s.ok,
			ByPerson: s.byPerson,
			Opened:   i == len(t.steps)-1,
			At:       s.at.Sub(t.began).Round(10 * time.Millisecond).String(),
			URL:      s.address,
			Diff:     s.diff,
			Missing:  s.missing,
			Picture:  s.picture,
			Console:  strings.Join(linesOf(s.console), "\n"),
			Requests: strings.Join(linesOf(s.requests), "\n"),
			Failures: linesOf(failuresAmong(s.requests)),
			LeftOut:  s.leftOut,
		})
	}
	return view
}

func failuresAmong(requests []logs.Exchange) []logs.Exchange {
	var failures []logs.Exchange
	for _, request := range requests {
		// The browser asks for the icon by itself.
		if request.Failed() && !strings.HasSuffix(request.URL, "/favicon.ico") {
			failures = append(failures, request)
		}
	}
	return failures
}

func linesOf[Entry fmt.Stringer](entries []Entry) []string {
	var lines []string
	for _, entry := range entries {
		lines = append(lines, entry.String())
	}
	return lines
}

//go:embed trace.tmpl
var pageTemplate string

// html is a page that needs no other file and runs no script.
// It is scrubbed only now, since a secret may become known after the step that showed it.
func (v pageView) html(scrubber *scrub.Scrubber) ([]byte, error) {
	encoded, err := json.Marshal(v, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	encoded, err = scrubber.JSON(encoded, scrub.Whole{})
	if err != nil {
		return nil, err
	}
	var scrubbed pageView
	if err := json.Unmarshal(encoded, &scrubbed); err != nil {
		return nil, err
	}

	parsed, err := template.New("trace").Funcs(template.FuncMap{"inline": inlineJPEG}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = parsed.Execute(&out, scrubbed)
	return out.Bytes(), err
}

func inlineJPEG(jpeg []byte) template.URL {
	return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(jpeg))
}
