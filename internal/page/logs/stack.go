package logs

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

const (
	maxFrames = 6
	// A source map that takes longer is done without.
	sourceMapTime = time.Second
)

// Place is where in the project, or else in a served script, something came from.
type Place struct {
	File string `json:"file,omitzero"`
	Line int    `json:"line,omitzero"`
}

// Suffix is the place as the end of a line, or "" if it is not known.
func (p Place) Suffix() string {
	if p.File == "" {
		return ""
	}
	return fmt.Sprintf(" at %s:%d", p.File, p.Line)
}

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

// Stack has the innermost call first.
type Stack []Frame

// Lines is the stack as indented lines to append. It is empty for one that says no more than its first place.
func (s Stack) Lines() string {
	onlyCalledByLibrary := len(s) == 2 && s[1].Library != ""
	if len(s) < 2 || onlyCalledByLibrary {
		return ""
	}
	var lines strings.Builder
	for _, frame := range s {
		lines.WriteString("\n    " + frame.String())
	}
	return lines.String()
}

// whileMapping bounds a look into source maps, which cannot be fetched from a page that is being left.
func (r Reader) whileMapping(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, sourceMapTime)
	ctx, stop := r.Tab.UntilLeaving(ctx)
	return ctx, func() {
		stop()
		cancel()
	}
}

// Locate is the innermost of some calls that is the project's, or else the innermost one in its served script.
func (r Reader) Locate(ctx context.Context, calls []browser.CallSite) Place {
	if len(calls) == 0 {
		return Place{}
	}
	ctx, cancel := r.whileMapping(ctx)
	defer cancel()
	if at, ok := r.Sources.LocateStack(ctx, r.Tab, calls); ok {
		return Place{File: at.File, Line: at.Line}
	}
	script := scrub.Clip(scrub.URL(calls[0].Script.URL), 200)
	return Place{File: scrub.Address(script), Line: calls[0].Line + 1}
}

// StackOf maps calls to the project's files, and folds those that lie outside them. It is nil if all do.
func (r Reader) StackOf(ctx context.Context, calls []browser.CallSite) Stack {
	ctx, cancel := r.whileMapping(ctx)
	defer cancel()

	var stack Stack
	for _, call := range calls {
		function := scrub.Untrusted(call.Function, 60)
		if at, ok := r.Sources.LocateStack(ctx, r.Tab, []browser.CallSite{call}); ok {
			stack = append(stack, Frame{Function: function, Place: Place{File: at.File, Line: at.Line}})
		} else {
			stack = stack.withLibraryCall(function, ScriptName(call))
		}
		if len(stack) == maxFrames {
			break
		}
	}
	if !slices.ContainsFunc(stack, func(frame Frame) bool { return frame.File != "" }) {
		return nil
	}
	return stack
}

func (s Stack) withLibraryCall(function, library string) Stack {
	if len(s) == 0 || s[len(s)-1].Library == "" {
		return append(s, Frame{Function: function, Library: library, Calls: 1})
	}
	run := &s[len(s)-1]
	run.Calls++
	run.Function = cmp.Or(function, run.Function)
	return s
}

// ScriptName is the name of the file that a call's script was served as.
func ScriptName(call browser.CallSite) string {
	address := cmp.Or(scrub.URL(call.Script.URL), "a script")
	return scrub.Line(path.Base(address), 60)
}
