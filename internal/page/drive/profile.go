package drive

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/poll"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

const (
	// A task is long from this much script on, which is the web's own measure. A longer gap between samples ends one.
	longTask, taskGap           = 50 * time.Millisecond, 8 * time.Millisecond
	maxTasks, maxHeavyFunctions = 5, 3
	// A load is watched for at least this long, for what shifts late.
	minLoadWatch = 1500 * time.Millisecond
)

// Profiling asks how fast some steps are.
type Profiling struct {
	Steps       []Step `json:"steps,omitzero" limit:"100" jsonschema:"What to measure. Default: a reload."`
	ChromeTrace bool   `json:"chrome_trace,omitzero" jsonschema:"Also record a trace for Chrome's DevTools."`
}

// Culprit is an element, with its line.
type Culprit struct {
	Ref     int    `json:"ref"`
	Element string `json:"element"`
	Place
}

func (c *Culprit) String() string {
	if c == nil {
		return "an element that has gone"
	}
	return c.Element + c.suffix()
}

// Shift is a move of the layout that a person did not ask for, unless it came AfterInput.
type Shift struct {
	Score      float64  `json:"score"`
	AtMS       float64  `json:"at_ms"`
	AfterInput bool     `json:"after_input"`
	Moved      *Culprit `json:"moved,omitzero"`
	By         *Culprit `json:"by,omitzero"`
}

// Heavy is a function with the time that it and its libraries took.
type Heavy struct {
	Function string `json:"function"`
	MS       int64  `json:"ms"`
	Place
}

// Task is a long run of script.
type Task struct {
	MS        int64   `json:"ms"`
	AtMS      int64   `json:"at_ms"`
	Functions []Heavy `json:"functions"`
}

// Speed is the Web Vitals of some steps, with what lies behind each. A time that was not measured is absent.
type Speed struct {
	TTFB       float64  `json:"ttfb_ms,omitzero"`
	FCP        float64  `json:"fcp_ms,omitzero"`
	LCP        float64  `json:"lcp_ms,omitzero"`
	LCPElement *Culprit `json:"lcp_element,omitzero"`
	INP        float64  `json:"inp_ms,omitzero"`
	INPElement *Culprit `json:"inp_element,omitzero"`
	CLS        float64  `json:"cls"`
	Shifts     []Shift  `json:"shifts"`
	LongTasks  []Task   `json:"long_tasks"`
	// Trace is the one for DevTools, if it was asked for.
	Trace []byte `json:"-"`
}

// Text is one line a finding.
func (s Speed) Text() string {
	var lines []string
	if s.FCP > 0 {
		lines = append(
			lines,
			fmt.Sprintf("TTFB %.0f ms, FCP %.0f ms, LCP %.0f ms: %s", s.TTFB, s.FCP, s.LCP, s.LCPElement),
		)
	}
	if s.INP > 0 {
		lines = append(lines, fmt.Sprintf("INP %.0f ms: %s", s.INP, s.INPElement))
	}
	lines = append(lines, fmt.Sprintf("CLS %.3f", s.CLS))
	for _, shift := range s.Shifts {
		line := fmt.Sprintf("  shift %.3f at %.0f ms moved %s", shift.Score, shift.AtMS, shift.Moved)
		if shift.By != nil {
			line += "; pushed by " + shift.By.String()
		}
		if shift.AfterInput {
			line += " (just after input, so not counted)"
		}
		lines = append(lines, line)
	}
	for _, task := range s.LongTasks {
		lines = append(lines, fmt.Sprintf("long task of %d ms at %d ms", task.MS, task.AtMS))
		for _, f := range task.Functions {
			lines = append(lines, fmt.Sprintf("  %d ms in %s%s", f.MS, f.Function, f.suffix()))
		}
	}
	if len(s.LongTasks) == 0 {
		lines = append(lines, "no long task")
	}
	return joinLines(lines...)
}

// Profile runs steps, and measures them.
func (d *Driver) Profile(ctx context.Context, asked Profiling) (Speed, error) {
	if asked.Steps == nil {
		asked.Steps = []Step{{Action: &NavigateStep{Navigation{History: "reload"}}}}
	}
	top, err := d.Tab().Document(ctx)
	if err = cmp.Or(d.validate(ctx, asked.Steps), err); err != nil {
		return Speed{}, err
	}
	_ = top.Call(ctx, nil, "vitals.watch") // a page that is about to be left need not answer
	endTrace := func(context.Context) ([]byte, error) { return nil, nil }
	if asked.ChromeTrace {
		if endTrace, err = d.Tab().ChromeTrace(ctx); err != nil {
			return Speed{}, err
		}
	}
	endProfile, failure := d.Tab().Profile(ctx)
	began := time.Now()
	if failure == nil {
		failure = d.runToRest(ctx, asked.Steps)
	}
	ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), StepTimeout)
	defer cancel()
	samples, err := endProfile(ending)
	recorded, traceErr := endTrace(ending)
	if err = cmp.Or(failure, err, traceErr); err != nil {
		return Speed{}, err
	}
	speed, err := d.vitals(ctx, began)
	speed.LongTasks, speed.Trace = d.longTasks(ctx, samples), recorded
	return speed, err
}

// runToRest takes no snapshots, whose time would count as the page's.
func (d *Driver) runToRest(ctx context.Context, steps []Step) error {
	defer d.rest()
	script, began := d.NewScript(), time.Now()
	for i, step := range steps {
		if _, err := script.Run(ctx, step); err != nil {
			return fault.From(err).AtStep(i)
		} else if err := script.Settle(ctx); err != nil {
			return err
		}
	}
	d.seen = nil
	_, err := script.Rest(ctx, 5*time.Second)
	if loaded := d.Tab().Location().Since; loaded.After(began) {
		return cmp.Or(err, poll.Sleep(ctx, time.Until(loaded.Add(minLoadWatch))))
	}
	return err
}

func (d *Driver) vitals(ctx context.Context, since time.Time) (Speed, error) {
	return snapshot.OnTop(ctx, d.Tab(), func(top *browser.Document) (Speed, error) {
		var reply struct {
			snapshot.Receipt
			Speed
		}
		err := d.Observer.Call(ctx, top, &reply, "vitals.read", snapshot.Args{"since": since.UnixMilli()})
		reply.Shifts = slices.DeleteFunc(reply.Shifts, func(s Shift) bool { return s.Score < 0.001 })
		culprits := []*Culprit{reply.LCPElement, reply.INPElement}
		for _, shift := range reply.Shifts {
			culprits = append(culprits, shift.Moved, shift.By)
		}
		for _, c := range slices.DeleteFunc(culprits, func(c *Culprit) bool { return c == nil }) {
			c.Element = scrub.Names(c.Element, 80)
			if found, err := d.Sources.Locate(
				ctx,
				snapshot.Element{Ref: c.Ref, Document: top},
			); err == nil &&
				found.Location.Line > 0 {
				c.Place = Place{found.Location.Lead().File, found.Location.Lead().Line}
			}
		}
		return reply.Speed, err
	})
}

func (d *Driver) longTasks(ctx context.Context, samples []browser.Sample) (tasks []Task) {
	var runs [][]browser.Sample
	length := func(run []browser.Sample) time.Duration { return run[len(run)-1].At - run[0].At + run[0].Took }
	for from, i := 0, 1; i <= len(samples); i++ {
		if i == len(samples) || samples[i].At-samples[i].Took-samples[i-1].At > taskGap {
			if length(samples[from:i]) >= longTask {
				runs = append(runs, samples[from:i])
			}
			from = i
		}
	}
	slices.SortStableFunc(runs, func(a, b []browser.Sample) int { return cmp.Compare(length(b), length(a)) })
	owners := map[browser.CallSite]*Place{}
	for _, run := range runs[:min(len(runs), maxTasks)] {
		spent := map[Heavy]time.Duration{}
		for _, sample := range run {
			spent[d.ownerOf(ctx, sample.Stack, owners)] += sample.Took
		}
		task := Task{MS: length(run).Milliseconds(), AtMS: run[0].At.Milliseconds()}
		for f, took := range spent {
			if f.MS = took.Milliseconds(); f.MS >= task.MS/10 {
				task.Functions = append(task.Functions, f)
			}
		}
		slices.SortFunc(
			task.Functions,
			func(a, b Heavy) int { return cmp.Or(cmp.Compare(b.MS, a.MS), cmp.Compare(a.Function, b.Function)) },
		)
		task.Functions = task.Functions[:min(len(task.Functions), maxHeavyFunctions)]
		tasks = append(tasks, task)
	}
	return tasks
}

// ownerOf is the innermost function of a stack that is the project's, or else the innermost one with its script.
func (d *Driver) ownerOf(ctx context.Context, stack []browser.CallSite, known map[browser.CallSite]*Place) Heavy {
	for i, call := range stack {
		if _, asked := known[call]; !asked {
			known[call] = nil
			if at, ok := d.Sources.LocateStack(ctx, d.Tab(), stack[i:i+1]); ok {
				known[call] = &Place{at.File, at.Line}
			}
		}
		if place := known[call]; place != nil {
			return Heavy{Function: cmp.Or(scrub.Untrusted(call.Function, 60), "(anonymous)"), Place: *place}
		}
	}
	script := scrub.Line(path.Base(scrub.URL(stack[0].Script.URL)), 60)
	return Heavy{
		Function: fmt.Sprintf("%s (%s)", cmp.Or(scrub.Untrusted(stack[0].Function, 60), "(anonymous)"), script),
	}
}
