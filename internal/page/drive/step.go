package drive

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

// MaxSteps is the length of the longest batch.
const MaxSteps = 100

// Action is a pointer to the struct of one kind of step, such as a *ClickStep.
type Action interface {
	// Validate finds the mistakes in its fields that can be found without a page.
	Validate() error
}

// pageAction is an Action that this package runs. The others belong to checks.
type pageAction interface {
	Action
	Run(ctx context.Context, b *batch) (StepResult, error)
}

// An Action may also have these methods. It gets the first two by embedding a Scope or a Locator.
type (
	targeted interface {
		// Targets lists the targets that it names, as written. Empty ones are ignored.
		Targets() []string
	}
	scoped interface {
		scope() *Scope
	}
	slow interface {
		// extraTime adds to StepTimeout.
		extraTime() time.Duration
	}
	timed interface {
		// timeout is the timeout_ms that was given, or nil.
		timeout() *int
	}
)

// Values is one text or a list of them.
type Values = schema.Texts

// Step is one thing to do in a page. In JSON it is one flat object: the action's name, and then all the fields.
type Step struct {
	Action Action
	DialogAnswer
	// Optional lets a check go on if the step fails. A batch refuses it.
	Optional bool

	// writtenName is the action of a step that was read from JSON, which may be one that does not exist.
	writtenName string
	// foreignFields are those that it was given, and that only other kinds take.
	foreignFields []string
}

// DialogAnswer says what to do with the dialogs that a step opens.
type DialogAnswer struct {
	Dialog     string  `json:"dialog,omitzero" jsonschema:"accept or dismiss (the default) the dialogs that this step opens."`
	PromptText *string `json:"prompt_text,omitzero" jsonschema:"The answer to an accepted prompt."`
}

func (a DialogAnswer) validateAnswer() error {
	if !slices.Contains([]string{"", "accept", "dismiss"}, a.Dialog) {
		return invalid("dialog must be accept or dismiss")
	}
	if a.PromptText != nil && a.Dialog != "accept" {
		return invalid(`prompt_text needs "dialog": "accept"`)
	}
	return nil
}

// Kind is that of the step's action, or the zero Kind if it has none.
func (s Step) Kind() Kind {
	if s.Action == nil {
		return Kind{}
	}
	structType := reflect.TypeOf(s.Action).Elem()
	for _, kind := range registry {
		if kind.structType == structType {
			return kind
		}
	}
	return Kind{}
}

// Name is that of its action, such as "click".
func (s Step) Name() string { return s.Kind().Name }

// Target is the step's main target as written, or "".
func (s Step) Target() string {
	if action, ok := s.Action.(scoped); ok {
		return action.scope().Target
	}
	return ""
}

// Targets lists every target that the step names, as written.
func (s Step) Targets() []string {
	action, ok := s.Action.(targeted)
	if !ok {
		return nil
	}
	return slices.DeleteFunc(action.Targets(), func(target string) bool { return target == "" })
}

// Patience is how much longer than StepTimeout a step may take.
func (s Step) Patience() time.Duration {
	if action, ok := s.Action.(slow); ok {
		return action.extraTime()
	}
	timeoutMS := s.timeoutMS()
	if timeoutMS == nil {
		return 0
	}
	// The second more lets a wait of the full length end as its own error.
	return max(time.Duration(*timeoutMS)*time.Millisecond-StepTimeout, 0) + time.Second
}

func (s Step) timeoutMS() *int {
	if action, ok := s.Action.(timed); ok {
		return action.timeout()
	}
	return nil
}

// clone copies the step and its action's struct, but not the lists and maps in that.
func (s Step) clone() Step {
	original := reflect.ValueOf(s.Action).Elem()
	copied := reflect.New(original.Type())
	copied.Elem().Set(original)
	s.Action = copied.Interface().(Action)
	return s
}

// Validate finds every mistake in a step of a batch that can be found without a page, and returns its targets.
func (s Step) Validate() ([]snapshot.Target, error) {
	kind := s.Kind()
	if kind.Name == "" || kind.OnlyInChecks {
		return nil, s.notAnAction(Kinds())
	}

	allowed := append(kind.Fields, "dialog")
	if len(s.foreignFields) > 0 {
		return nil, s.doesNotTake(s.foreignFields[0], allowed)
	}
	if s.Optional {
		return nil, s.doesNotTake("optional", allowed)
	}
	if ms := s.timeoutMS(); ms != nil && (*ms < 0 || *ms > maxBatchWaitMS) {
		return nil, invalid("timeout_ms must be from 0 to %d; only a check may wait longer", maxBatchWaitMS)
	}
	return s.validateFields()
}

// ValidateInCheck is Validate for a step of a check, which has more kinds and allows longer waits.
func (s Step) ValidateInCheck() ([]snapshot.Target, error) {
	kind := s.Kind()
	if kind.Name == "" {
		return nil, s.notAnAction(CheckKinds())
	}
	if len(s.foreignFields) > 0 {
		return nil, s.doesNotTake(s.foreignFields[0], kind.FieldsInCheck())
	}
	if kind.OnlyInChecks && s.DialogAnswer != (DialogAnswer{}) {
		return nil, s.doesNotTake("dialog", kind.FieldsInCheck())
	}
	return s.validateFields()
}

func (s Step) validateFields() ([]snapshot.Target, error) {
	if err := s.validateAnswer(); err != nil {
		return nil, err
	}
	if action, ok := s.Action.(interface{ validateTarget() error }); ok {
		if err := action.validateTarget(); err != nil {
			return nil, err
		}
	}
	if err := s.Action.Validate(); err != nil {
		return nil, err
	}
	return parseTargets(s.Targets())
}

func (s Step) notAnAction(kinds []Kind) error {
	return invalid("%s is not an action; use one of %s", scrub.Quote(s.writtenName), strings.Join(namesOf(kinds), ", "))
}

func (s Step) doesNotTake(field string, allowed []string) error {
	return invalid("%s does not take %s; it takes %s", s.Name(), field, strings.Join(allowed, ", "))
}

func invalid(format string, args ...any) error { return fault.New(fault.Invalid, format, args...) }
