package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/profiler"
	"github.com/chromedp/cdproto/tracing"

	"sightline/internal/base/fault"
	"sightline/internal/chromium/devtools"
)

const maxTraceBytes = 30 << 20

// Sample is a moment in which the page ran a script, with its stack from the innermost call.
type Sample struct {
	At, Took time.Duration
	Stack    []CallSite
}

// Profile samples the scripts of the tab's own process until stop is called. Samples with the same stack share its slice.
func (t *Tab) Profile(ctx context.Context) (stop func(context.Context) ([]Sample, error), err error) {
	s := t.session
	devtools.Send(s, profiler.Enable, cdp.Empty{})
	devtools.Send(s, profiler.SetSamplingInterval, profiler.SetSamplingIntervalParams{Interval: 1000})
	return func(ctx context.Context) (samples []Sample, _ error) {
		defer devtools.Send(s, profiler.Disable, cdp.Empty{})
		got, err := devtools.Call(WithReplyLimit(ctx, maxTraceBytes), s, profiler.Stop, cdp.Empty{})
		if err != nil || got.Profile == nil {
			return nil, err
		}
		// A node comes before its children.
		stacks := map[int64][]CallSite{}
		for _, node := range got.Profile.Nodes {
			stack := stacks[node.ID]
			if f := node.CallFrame; f.URL != "" && f.URL != ownScriptURL {
				stack = append(
					[]CallSite{
						{f.FunctionName, t.script(s, f.ScriptID, f.URL), int(f.LineNumber), int(f.ColumnNumber)},
					},
					stack[:min(len(stack), 4*deepestStack)]...)
			}
			stacks[node.ID] = stack
			for _, child := range node.Children {
				stacks[child] = stack
			}
		}
		var at time.Duration
		for i, id := range got.Profile.Samples {
			took := time.Duration(got.Profile.TimeDeltas[i]) * time.Microsecond
			if at += took; len(stacks[id]) > 0 {
				samples = append(samples, Sample{at, took, stacks[id]})
			}
		}
		return samples, nil
	}, devtools.Do(ctx, s, profiler.Start, cdp.Empty{})
}

// ChromeTrace records what the Performance panel of Chrome's DevTools shows, until stop is called. The browser runs one at a time.
func (t *Tab) ChromeTrace(ctx context.Context) (stop func(context.Context) ([]byte, error), err error) {
	s, done := t.session, make(chan cdpio.StreamHandle, 1)
	devtools.On(s, t.state, tracing.TracingComplete, func(e *tracing.EventTracingComplete) {
		select {
		case done <- e.Stream:
		default:
		}
	})
	categories := []string{
		"devtools.timeline", "disabled-by-default-devtools.timeline", "disabled-by-default-devtools.timeline.frame",
		"disabled-by-default-v8.cpu_profiler", "v8.execute", "blink.user_timing", "loading", "latencyInfo",
	}
	config := &tracing.TraceConfig{IncludedCategories: categories, ExcludedCategories: []string{"*"}}
	if err := devtools.Do(
		ctx,
		s,
		tracing.Start,
		tracing.StartParams{TransferMode: "ReturnAsStream", TraceConfig: config},
	); err != nil {
		return nil, fault.New(
			fault.Conflict,
			"the browser cannot start a trace, as when another session is taking one: %v",
			err,
		)
	}
	return func(ctx context.Context) (data []byte, _ error) {
		devtools.Send(s, tracing.End, cdp.Empty{})
		var stream cdpio.StreamHandle
		select {
		case stream = <-done:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		defer devtools.Send(s, cdpio.Close, cdpio.CloseParams{Handle: stream})
		for len(data) <= maxTraceBytes {
			part, err := devtools.Call(ctx, s, cdpio.Read, cdpio.ReadParams{Handle: stream, Size: 1 << 20})
			if data = append(data, part.Data...); err != nil || part.EOF {
				return data, err
			}
		}
		return nil, fault.New(fault.TooLarge, "the trace is over %d MiB; profile fewer steps", maxTraceBytes>>20)
	}, nil
}
