package drive

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

// MaxSteps is the length of the longest batch.
const MaxSteps = 100

// Kind is one action that a step can take.
type Kind struct {
	Name    string
	Summary string
	// Fields are those that it takes. The first Needed of them must be given.
	Fields []string
	Needed int
	// Arguments are the fields that the command line takes by position. One that ends in ? may be left out, and one in ... takes the rest.
	Arguments string
	// Words lists, for a field, the values that the command line takes in place of a target.
	Words map[string][]string

	// Observes marks a step that only looks, and so waits for the page to settle first.
	Observes bool
	// Waits marks a step that must see the page before it has settled.
	Waits bool
	// Loads marks a step that opens its url, whatever state the page is in.
	Loads bool
	// Prepares marks a step that touches no page, and may run before the first one loads.
	Prepares bool
	// EntersText marks a step whose text goes into a field, and may be a password.
	EntersText bool

	// mayAct marks a step that observes, but may change the page too.
	mayAct bool
	// unrecorded keeps a step out of a recorded check.
	unrecorded bool
	// extraTime, when set, adds to StepTimeout.
	extraTime func(Step) time.Duration
	// check, when set, finds the mistakes that are particular to this kind.
	check func(Step) error
	run   func(*batch, context.Context, Step) (StepResult, error)
}

var kinds []Kind

// register adds a kind of step to HTTP, MCP, the CLI, check files and the reference. Each step_*.go file calls it once.
func register(kind Kind) {
	kind.Fields = slices.Clip(kind.Fields) // callers append to it
	kinds = append(kinds, kind)
}

// Kinds lists every action of a step, in the order of their files' names.
func Kinds() []Kind { return slices.Clone(kinds) }

// KindOf returns the kind with a name, or the zero Kind.
func KindOf(action string) Kind {
	kind, _ := kindOf(action)
	return kind
}

// Kind is that of the step's action.
func (s Step) Kind() Kind { return KindOf(s.Action) }

func kindOf(action string) (Kind, error) {
	if i := slices.IndexFunc(kinds, func(kind Kind) bool { return kind.Name == action }); i >= 0 {
		return kinds[i], nil
	}
	return Kind{}, invalid("%s is not an action; use one of %s", scrub.Quote(action), strings.Join(kindNames(), ", "))
}

func kindNames() (names []string) {
	for _, kind := range kinds {
		names = append(names, kind.Name)
	}
	return names
}

func invalid(format string, args ...any) error { return fault.New(fault.Invalid, format, args...) }

// given lists the JSON names of the fields that a step sets.
func (s Step) given() []string {
	var names []string
	step := reflect.ValueOf(s)
	for _, field := range reflect.VisibleFields(step.Type()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !field.Anonymous && !step.FieldByIndex(field.Index).IsZero() {
			names = append(names, name)
		}
	}
	return names
}

// Validate finds every mistake that can be found without a page, and returns the step's targets.
func (s Step) Validate() ([]snapshot.Target, error) {
	if s.TimeoutMS != nil && (*s.TimeoutMS < 0 || *s.TimeoutMS > maxBatchWaitMS) {
		return nil, invalid("timeout_ms must be from 0 to %d; only a check may wait longer", maxBatchWaitMS)
	}
	return s.ValidateInCheck()
}

// Patience is how much longer than StepTimeout a step may take.
func (s Step) Patience() time.Duration {
	if s.TimeoutMS == nil {
		return 0
	}
	// The second more lets a wait of the full length end as its own error.
	return max(time.Duration(*s.TimeoutMS)*time.Millisecond-StepTimeout, 0) + time.Second
}

// ValidateInCheck is Validate, but allows longer waits.
func (s Step) ValidateInCheck() ([]snapshot.Target, error) {
	kind, err := kindOf(s.Action)
	if err != nil {
		return nil, err
	}
	given := s.given()
	for _, name := range given {
		if !slices.Contains(kind.Fields, name) && name != "action" && name != "dialog" && name != "prompt_text" {
			return nil, invalid(
				"%s does not take %s; it takes %s",
				s.Action,
				name,
				strings.Join(append(kind.Fields, "dialog"), ", "),
			)
		}
	}
	for _, name := range kind.Fields[:kind.Needed] {
		if !slices.Contains(given, name) {
			return nil, invalid("%s needs %s", s.Action, name)
		}
	}
	switch {
	case s.Dialog != "" && s.Dialog != "accept" && s.Dialog != "dismiss":
		return nil, invalid("dialog must be accept or dismiss")
	case s.PromptText != nil && s.Dialog != "accept":
		return nil, invalid(`prompt_text needs "dialog": "accept"`)
	case s.Within != "" && s.Target == "":
		return nil, invalid("within narrows a target, and there is none")
	case s.Nth != nil && s.Target == "":
		return nil, invalid("nth chooses among the matches of a target, and there is none")
	case kind.check != nil:
		if err := kind.check(s); err != nil {
			return nil, err
		}
	}
	written := []string{s.Target, s.Within}
	if s.To != nil {
		written = append(written, s.To.Target)
	}
	return parseTargets(written)
}

// parseTargets skips those that are empty.
func parseTargets(written []string) (targets []snapshot.Target, err error) {
	for _, text := range slices.DeleteFunc(slices.Clone(written), func(text string) bool { return text == "" }) {
		target, err := snapshot.ParseTarget(text, "")
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	return targets, nil
}

// target is for a step that has been validated.
func (s Step) target() snapshot.Target {
	target, _ := snapshot.ParseTarget(s.Target, s.Within)
	target.Exact, target.Nth = s.Exact, s.Nth
	return target
}
