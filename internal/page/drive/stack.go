package drive

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

const maxFrames = 6

// Frame is one call of a stack in the project, or a run of calls in a Library.
type Frame struct {
	Function string `json:"function,omitzero"`
	Place
	Library string `json:"library,omitzero"`
	Calls   int    `json:"calls,omitzero"`
}

func (f Frame) String() string {
	if f.Library != "" {
		return fmt.Sprintf("in %s (%d call(s), from %s)", f.Library, f.Calls, cmp.Or(f.Function, "a callback"))
	}
	return fmt.Sprintf("at %s %s:%d", cmp.Or(f.Function, "(anonymous)"), f.File, f.Line)
}

// frames maps a stack to the project's files, and folds the calls that lie outside them.
func (d *Driver) frames(ctx context.Context, stack []browser.CallSite) (frames []Frame) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	ctx, stop := d.Tab().UntilLeaving(ctx)
	defer stop()
	for i, call := range stack {
		name, last := scrub.Untrusted(call.Function, 60), len(frames)-1
		if at, ok := d.Sources.LocateStack(ctx, d.Tab(), stack[i:i+1]); ok {
			frames = append(frames, Frame{Function: name, Place: Place{at.File, at.Line}})
		} else if library := scrub.Line(path.Base(cmp.Or(scrub.URL(call.Script.URL), "a script")), 60); last >= 0 && frames[last].Library != "" {
			frames[last].Calls++
			frames[last].Function = cmp.Or(name, frames[last].Function)
		} else {
			frames = append(frames, Frame{Function: name, Library: library, Calls: 1})
		}
		if len(frames) == maxFrames {
			break
		}
	}
	if !slices.ContainsFunc(frames, func(f Frame) bool { return f.File != "" }) {
		return nil
	}
	return frames
}

// stackLines is empty for a stack that says no more than its first place.
func stackLines(frames []Frame) string {
	if len(frames) < 2 || len(frames) == 2 && frames[1].Library != "" {
		return ""
	}
	var lines strings.Builder
	for _, f := range frames {
		lines.WriteString("\n    " + f.String())
	}
	return lines.String()
}
