package proof

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/scrub"
	"sightline/internal/notes/annotation"
	"sightline/internal/page/drive"
	"sightline/internal/session"
	"sightline/internal/state"
)

// route is one way to a note's state.
type route struct {
	address string
	steps   []drive.Step
	// doubt is why it may arrive at another state, even if every step works.
	doubt doubt
}

// routesTo lists the ways to a note's state, the likeliest first.
func routesTo(note *annotation.Annotation) []route {
	revisit := note.Revisit
	direct := newRoute(revisit.Address, note.Steps)
	if !revisit.StepsKnown || revisit.AllSteps != nil {
		direct.doubt = direct.doubt.or(slight("not all that led to the note is known"))
	}
	routes := []route{direct}

	// An app may keep what was done at its earlier addresses only in memory.
	if revisit.AllSteps != nil {
		routes = append(routes, newRoute(revisit.FirstAddress, revisit.AllSteps))
	}
	if revisit.OpeningSteps != nil {
		guessed := newRoute(revisit.Address, revisit.OpeningSteps)
		routes = append(routes, guessed)
	}
	if !revisit.StepsKnown {
		for i := range routes {
			routes[i].doubt = routes[i].doubt.or(direct.doubt)
		}
	}

	// What the steps did may have been saved, in the server or in the browser. Then they would do it twice, or undo it.
	if slices.ContainsFunc(direct.steps, leavesATrace) {
		routes = append(routes, route{address: revisit.Address, doubt: strong("the note's steps were left out")})
	}
	return routes
}

func newRoute(address string, encoded []jsontext.Value) route {
	steps, isWhole := decodeSteps(encoded)
	for i := range steps {
		steps[i].Optional = true // such as a click on a banner that the login has put away for good
	}

	r := route{address: address, steps: steps}
	if !isWhole {
		r.doubt = strong("a step types a secret, which the note does not keep")
	}
	return r
}

// decodeSteps leaves out the steps that cannot be repeated, and reports whether there were none.
func decodeSteps(encoded []jsontext.Value) (steps []drive.Step, isWhole bool) {
	for _, text := range encoded {
		if step, isRepeatable := decodeStep(text); isRepeatable {
			steps = append(steps, step)
		}
	}
	return steps, len(steps) == len(encoded)
}

// variable matches how a recording writes a secret. With a second $, it is text that only looks like one.
var variable = regexp.MustCompile(`\$?\$\{[A-Za-z_]\w*(?::-[^}\n]*)?\}`)

// decodeStep reports false for a step from which a secret was taken out, anywhere in its texts.
func decodeStep(encoded jsontext.Value) (step drive.Step, isRepeatable bool) {
	lacksSecret := false
	plain, err := scrub.RewriteJSON(encoded, nil, func(text scrub.JSONString) string {
		return variable.ReplaceAllStringFunc(text.Text, func(found string) string {
			lacksSecret = lacksSecret || !strings.HasPrefix(found, "$$")
			return found[1:]
		})
	})
	if err != nil || lacksSecret || json.Unmarshal(plain, &step) != nil {
		return drive.Step{}, false
	}

	// An older note has a mark in the place of a secret that no step had typed.
	typing, isTyping := step.Action.(*drive.TypeStep)
	typesMark := isTyping && typing.Text != nil && strings.Contains(*typing.Text, scrub.Hidden)
	return step, !typesMark
}

// StepsMayLoad reports an older note, which has no pixel ratio. Its steps are all those that began at its address,
// so one may be a click on a link that wrote something and led back there.
func StepsMayLoad(note *annotation.Annotation) bool {
	return note.Revisit.PixelRatio == 0 && !note.Revisit.StepsKnown
}

// leavesATrace is false for a step that only moves the view or the mouse.
func leavesATrace(step drive.Step) bool {
	return step.Name() != "scroll" && step.Name() != "hover"
}

// endsWithHover reports a route that leaves the mouse where the note needs it.
func (r route) endsWithHover() bool {
	return len(r.steps) > 0 && r.steps[len(r.steps)-1].Name() == "hover"
}

// StateOf gives a note's state, without its login. isWhole is false if a step is left out, since it types a secret.
func StateOf(note *annotation.Annotation) (wanted state.State, isWhole bool) {
	wanted = stateAt(note, note.Revisit.Address)
	wanted.Steps, isWhole = decodeSteps(note.Steps)
	return wanted, isWhole
}

// stateAt is a note's size and emulation, at one of the addresses of its document.
func stateAt(note *annotation.Annotation, address string) state.State {
	revisit := note.Revisit
	var wanted state.State
	wanted.Viewport = drive.Viewport{Given: true, Size: note.Viewport}
	wanted.PixelRatio = revisit.PixelRatio
	wanted.Emulation = session.Emulation{
		Device:            revisit.Device,
		ColorScheme:       revisit.ColorScheme,
		Locale:            revisit.Locale,
		Timezone:          revisit.Timezone,
		IgnoreHTTPSErrors: revisit.IgnoreHTTPSErrors,
	}

	if revisit.FilePath == "" {
		wanted.URL = address
		return wanted
	}
	// The port at which a file was served lasts only as long as its session.
	wanted.FilePath = revisit.FilePath
	wanted.Route = state.RouteOf(address)
	return wanted
}

func withoutFragment(address string) string {
	before, _, _ := strings.Cut(address, "#")
	return before
}

// doubt is a reason to think that a page is not in the note's state. The zero value is none.
type doubt struct {
	reason string
	// isStrong is true if it holds even where the rest of the page looks as it did.
	isStrong bool
}

func slight(reason string) doubt { return doubt{reason: reason} }
func strong(reason string) doubt { return doubt{reason: reason, isStrong: true} }

// or gives the strongest of some doubts, and of equals the first.
func (d doubt) or(others ...doubt) doubt {
	all := append([]doubt{d}, others...)
	if i := slices.IndexFunc(all, func(one doubt) bool { return one.isStrong }); i >= 0 {
		return all[i]
	}
	return cmp.Or(all...)
}
