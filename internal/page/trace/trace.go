// Package trace keeps what happened in a session step by step, and writes it as one HTML file or as a video.
package trace

import (
	"bytes"
	_ "embed" // for the page
	"encoding/base64"
	"html/template"
	"time"
)

// The oldest steps are dropped to stay within both.
const maxSteps, maxPictureBytes = 300, 24 << 20

// Step is one thing that was done, and the page after it.
type Step struct {
	Text string
	OK   bool
	// At is the time since the trace began.
	At                           time.Duration
	URL, Diff, Console, Requests string
	// Picture is a JPEG, or nil.
	Picture []byte
}

// Trace is the newest steps of a session.
type Trace struct {
	Title   string
	Began   time.Time
	Steps   []Step
	Dropped int
	// Hide takes secrets out of a text. It is applied when the trace is written, since a secret may become known late.
	Hide func(string) string

	bytes int
}

// Add keeps a step.
func (t *Trace) Add(step Step) {
	step.At = time.Since(t.Began).Round(10 * time.Millisecond)
	t.Steps, t.bytes = append(t.Steps, step), t.bytes+len(step.Picture)
	for len(t.Steps) > maxSteps || t.bytes > maxPictureBytes {
		t.bytes, t.Steps[0] = t.bytes-len(t.Steps[0].Picture), Step{}
		t.Steps, t.Dropped = t.Steps[1:], t.Dropped+1
	}
}

//go:embed trace.tmpl
var page string

// HTML is a page that needs no other file and runs no script.
func (t *Trace) HTML() ([]byte, error) {
	parsed, err := template.New("trace").Funcs(template.FuncMap{
		"hide":   t.Hide,
		"number": func(i int) int { return t.Dropped + i + 1 },
		"isLast": func(i int) bool { return i == len(t.Steps)-1 },
		"inline": func(jpeg []byte) template.URL {
			return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(jpeg))
		},
	}).Parse(page)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = parsed.Execute(&out, t)
	return out.Bytes(), err
}
