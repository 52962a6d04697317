// Package profile measures how fast a page loads or answers: its Web Vitals and its long tasks, each with its line.
package profile

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/poll"
	"sightline/internal/page/logs"
	"sightline/internal/page/source"
	"sightline/snapshot"
)

const (
	// A load is watched for at least this long, for what shifts late.
	minLoadWatch = 1500 * time.Millisecond
	// The browser must stop recording even when the call has been cancelled, or no other session could start.
	stopTime = 15 * time.Second
)

// Profiler measures one tab.
type Profiler struct {
	Tab      *browser.Tab
	Observer *snapshot.Observer
	Sources  *source.Resolver
	// ChromeTrace also records a trace for Chrome's DevTools.
	ChromeTrace bool
}

// Work is what is measured. It says what of the page had not come to rest when it ended.
type Work func(context.Context) (incomplete.List, error)

// Speed is the Web Vitals of some work, with what lies behind each. A time that was not measured is absent.
type Speed struct {
	TTFB       float64         `json:"ttfb_ms,omitzero"`
	FCP        float64         `json:"fcp_ms,omitzero"`
	LCP        float64         `json:"lcp_ms,omitzero"`
	LCPElement *Culprit        `json:"lcp_element,omitzero"`
	INP        float64         `json:"inp_ms,omitzero"`
	INPElement *Culprit        `json:"inp_element,omitzero"`
	CLS        float64         `json:"cls"`
	Shifts     []Shift         `json:"shifts"`
	LongTasks  []Task          `json:"long_tasks"`
	Incomplete incomplete.List `json:"incomplete,omitempty"`
	// Trace is the one for DevTools, if it was asked for.
	Trace []byte `json:"-"`
}

// Culprit is an element, with its line.
type Culprit struct {
	Ref     int    `json:"ref"`
	Element string `json:"element"`
	logs.Place
}

func (c *Culprit) String() string {
	if c == nil {
		return "an element that has gone"
	}
	return c.Element + c.Suffix()
}

// Shift is a move of the layout that a person did not ask for, unless it came AfterInput.
type Shift struct {
	Score      float64  `json:"score"`
	AtMS       float64  `json:"at_ms"`
	AfterInput bool     `json:"after_input"`
	Moved      *Culprit `json:"moved,omitzero"`
	By         *Culprit `json:"by,omitzero"`
}

func (s Shift) String() string {
	line := fmt.Sprintf("shift %.3f at %.0f ms moved %s", s.Score, s.AtMS, s.Moved)
	if s.By != nil {
		line += "; pushed by " + s.By.String()
	}
	if s.AfterInput {
		line += " (just after input, so not counted)"
	}
	return line
}

// Text is one line a finding.
func (s Speed) Text() string {
	var lines []string
	if s.FCP > 0 {
		const format = "TTFB %.0f ms, FCP %.0f ms, LCP %.0f ms: %s"
		lines = append(lines, fmt.Sprintf(format, s.TTFB, s.FCP, s.LCP, s.LCPElement))
	}
	if s.INP > 0 {
		lines = append(lines, fmt.Sprintf("INP %.0f ms: %s", s.INP, s.INPElement))
	}
	lines = append(lines, fmt.Sprintf("CLS %.3f", s.CLS))
	for _, shift := range s.Shifts {
		lines = append(lines, "  "+shift.String())
	}
	for _, task := range s.LongTasks {
		lines = append(lines, task.lines()...)
	}
	if len(s.LongTasks) == 0 {
		lines = append(lines, "no long task")
	}
	return s.Incomplete.After(strings.Join(lines, "\n"))
}

// Measure does some work, and says how fast the page was meanwhile.
func (p Profiler) Measure(ctx context.Context, work Work) (Speed, error) {
	unwatched := p.watchVitals(ctx)
	recorder, err := p.startRecording(ctx)
	if err != nil {
		return Speed{}, err
	}

	began := time.Now()
	unrested, workErr := work(ctx)
	if workErr == nil {
		workErr = p.watchLoad(ctx, began)
	}
	recorded, err := recorder.stop(ctx)
	if workErr != nil {
		return Speed{}, workErr
	}
	if err != nil {
		return Speed{}, err
	}

	speed, err := p.readVitals(ctx, began, unwatched)
	if err != nil {
		return Speed{}, err
	}
	speed.Incomplete.Merge(unrested)
	speed.LongTasks = longest(append(speed.LongTasks, p.longTasks(ctx, recorded.samples)...))
	speed.Trace = recorded.trace
	return speed, nil
}

// watchLoad gives a page that the work has loaded the rest of minLoadWatch.
func (p Profiler) watchLoad(ctx context.Context, began time.Time) error {
	loadedAt := p.Tab.Location().Since
	if loadedAt.Before(began) {
		return nil
	}
	return poll.Sleep(ctx, time.Until(loadedAt.Add(minLoadWatch)))
}

// recorder holds what the browser is recording. A function is nil if that was not started.
type recorder struct {
	stopSampling func(context.Context) ([]browser.Sample, error)
	stopTracing  func(context.Context) ([]byte, error)
}

type recording struct {
	samples []browser.Sample
	trace   []byte
}

func (p Profiler) startRecording(ctx context.Context) (recorder, error) {
	var r recorder
	var err error
	if p.ChromeTrace {
		r.stopTracing, err = p.Tab.ChromeTrace(ctx)
		if err != nil {
			return recorder{}, err
		}
	}
	r.stopSampling, err = p.Tab.Profile(ctx)
	if err != nil {
		_, stopErr := r.stop(ctx)
		return recorder{}, errors.Join(err, stopErr)
	}
	return r, nil
}

// stop ends the trace first, since that is the whole browser's, and a stuck page would hold the samples back.
func (r recorder) stop(ctx context.Context) (recording, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTime)
	defer cancel()
	var recorded recording
	var traceErr, samplesErr error
	if r.stopTracing != nil {
		recorded.trace, traceErr = r.stopTracing(ctx)
	}
	if r.stopSampling != nil {
		recorded.samples, samplesErr = r.stopSampling(ctx)
	}
	return recorded, errors.Join(traceErr, samplesErr)
}
