package profile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/page/logs"
)

const (
	// A task is long from this much script on, which is the web's own measure.
	longTask = 50 * time.Millisecond
	// A longer gap between two samples ends a task.
	taskGap = 8 * time.Millisecond

	maxTasks          = 5
	maxHeavyFunctions = 3
)

// Task is a long run of script.
type Task struct {
	MS        int64   `json:"ms"`
	AtMS      int64   `json:"at_ms"`
	Functions []Heavy `json:"functions"`
}

// Heavy is a function with the time that it and its libraries took.
type Heavy struct {
	Function string `json:"function"`
	MS       int64  `json:"ms"`
	logs.Place
}

func (t Task) lines() []string {
	lines := []string{fmt.Sprintf("long task of %d ms at %d ms", t.MS, t.AtMS)}
	for _, heavy := range t.Functions {
		lines = append(lines, fmt.Sprintf("  %d ms in %s%s", heavy.MS, heavy.Function, heavy.Suffix()))
	}
	return lines
}

// run is samples that follow each other with no gap. A sample's At is its end.
type run []browser.Sample

func (r run) length() time.Duration { return r[len(r)-1].At - r[0].At + r[0].Took }

// longestRuns gives the runs that are long tasks, the longest first.
func longestRuns(samples []browser.Sample) []run {
	var runs []run
	for i, sample := range samples {
		if i == 0 || sample.At-sample.Took-samples[i-1].At > taskGap {
			runs = append(runs, nil)
		}
		last := len(runs) - 1
		runs[last] = append(runs[last], sample)
	}
	runs = slices.DeleteFunc(runs, func(r run) bool { return r.length() < longTask })
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(b.length(), a.length()) })
	return runs[:min(len(runs), maxTasks)]
}

func (p Profiler) longTasks(ctx context.Context, samples []browser.Sample) []Task {
	owners := owners{profiler: p, places: map[browser.CallSite]logs.Place{}}
	var tasks []Task
	for _, samples := range longestRuns(samples) {
		spent := map[Heavy]time.Duration{}
		for _, sample := range samples {
			spent[owners.of(ctx, sample.Stack)] += sample.Took
		}
		tasks = append(tasks, Task{
			MS:        samples.length().Milliseconds(),
			AtMS:      samples[0].At.Milliseconds(),
			Functions: heaviest(spent, samples.length()/10),
		})
	}
	return tasks
}

func longest(tasks []Task) []Task {
	slices.SortStableFunc(tasks, func(a, b Task) int { return cmp.Compare(b.MS, a.MS) })
	return tasks[:min(len(tasks), maxTasks)]
}

// heaviest lists the few functions that took the most time, of those that took at least so much.
func heaviest(spent map[Heavy]time.Duration, least time.Duration) []Heavy {
	var functions []Heavy
	for function, took := range spent {
		if took >= least {
			function.MS = took.Milliseconds()
			functions = append(functions, function)
		}
	}
	slices.SortFunc(functions, func(a, b Heavy) int {
		return cmp.Or(cmp.Compare(b.MS, a.MS), cmp.Compare(a.Function, b.Function))
	})
	return functions[:min(len(functions), maxHeavyFunctions)]
}

// owners says whose time a sample is. It looks each call up only once.
type owners struct {
	profiler Profiler
	// places has the zero Place for a call that is not the project's.
	places map[browser.CallSite]logs.Place
}

// of is the innermost function of a stack that is the project's, or else the innermost one with its script.
func (o owners) of(ctx context.Context, stack []browser.CallSite) Heavy {
	for _, call := range stack {
		if place := o.placeOf(ctx, call); place.File != "" {
			return Heavy{Function: functionName(call), Place: place}
		}
	}
	return Heavy{Function: fmt.Sprintf("%s (%s)", functionName(stack[0]), logs.ScriptName(stack[0]))}
}

func (o owners) placeOf(ctx context.Context, call browser.CallSite) logs.Place {
	place, isKnown := o.places[call]
	if isKnown {
		return place
	}
	if at, ok := o.profiler.Sources.LocateStack(ctx, o.profiler.Tab, []browser.CallSite{call}); ok {
		place = logs.Place{File: at.File, Line: at.Line}
	}
	o.places[call] = place
	return place
}

func functionName(call browser.CallSite) string {
	return cmp.Or(scrub.Untrusted(call.Function, 60), "(anonymous)")
}
