package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/profiler"

	"sightline/internal/chromium/devtools"
	"sightline/internal/chromium/inspect"
)

const (
	samplingInterval = time.Millisecond
	maxSampleDepth   = 4 * inspect.MaxStackDepth
	maxProfileBytes  = 30 << 20
)

// Sample is a moment in which the page ran a script, with its stack from the innermost call.
type Sample struct {
	At, Took time.Duration
	Stack    []CallSite
}

// Profile samples the scripts of the tab's own process until stop is called. Samples with the same stack share its slice.
// It gives a stop even with an error, which must then be called too.
func (t *Tab) Profile(ctx context.Context) (stop func(context.Context) ([]Sample, error), err error) {
	s := t.session
	start := devtools.NewBatch(s)
	devtools.Add(start, profiler.Enable, cdp.Empty{})
	interval := profiler.SetSamplingIntervalParams{Interval: samplingInterval.Microseconds()}
	devtools.Add(start, profiler.SetSamplingInterval, interval)
	devtools.Add(start, profiler.Start, cdp.Empty{})

	stop = func(ctx context.Context) ([]Sample, error) {
		defer devtools.Send(s, profiler.Disable, cdp.Empty{})
		got, err := devtools.Call(WithReplyLimit(ctx, maxProfileBytes), s, profiler.Stop, cdp.Empty{})
		if err != nil || got.Profile == nil {
			return nil, err
		}
		return samplesOf(got.Profile, t.top.inspector), nil
	}
	return stop, start.Wait(ctx)
}

// samplesOf leaves out the moments in which no script of the page ran.
func samplesOf(profile *profiler.Profile, inspector *inspect.Inspector) []Sample {
	stacks := stacksOf(profile.Nodes, inspector)
	var samples []Sample
	var at time.Duration
	for i, node := range profile.Samples {
		took := time.Duration(profile.TimeDeltas[i]) * time.Microsecond
		at += took
		if len(stacks[node]) > 0 {
			samples = append(samples, Sample{At: at, Took: took, Stack: stacks[node]})
		}
	}
	return samples
}

// stacksOf gives the stack of each node of a call tree, in which a node comes before its children.
func stacksOf(nodes []*profiler.ProfileNode, inspector *inspect.Inspector) map[int64][]CallSite {
	stacks := map[int64][]CallSite{}
	for _, node := range nodes {
		stack := stacks[node.ID]
		if call := node.CallFrame; call.URL != "" && call.URL != inspect.OwnScriptURL {
			callers := stack[:min(len(stack), maxSampleDepth)]
			stack = append([]CallSite{inspector.CallSite(call)}, callers...)
		}
		stacks[node.ID] = stack
		for _, child := range node.Children {
			stacks[child] = stack
		}
	}
	return stacks
}

// IsSampled reports whether Tab.Profile sees the document's scripts. It does not see a frame in a process of its own.
func (d *Document) IsSampled() bool { return d.session == d.tab.session }
