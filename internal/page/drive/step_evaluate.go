package drive

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
	"sightline/snapshot"
)

func init() {
	register[EvaluateStep](Kind{
		Name:     "evaluate",
		Summary:  "Run JavaScript in the page",
		Observes: true,
		MayAct:   true,
	})
}

// EvaluateStep runs JavaScript in the page.
type EvaluateStep struct {
	Scope
	Expression string `json:"expression,omitzero" jsonschema:"JavaScript to run in the page."`
}

// Validate checks the fields.
func (s *EvaluateStep) Validate() error {
	if s.Expression == "" {
		return invalid("evaluate needs expression")
	}
	return nil
}

const maxShownLength = 20_000

// Evaluation is JavaScript to run in the page.
type Evaluation struct {
	Expression string `json:"expression" jsonschema:"JavaScript. A promise is awaited, and a function called. With a target, el is that element."`
	Scope
}

// Value is what an expression gave.
type Value struct {
	Value jsontext.Value `json:"value"`
}

// Text is the value as JSON.
func (v Value) Text() string { return scrub.Clip(string(v.Value), maxShownLength) }

// Evaluate runs JavaScript in the page's own world.
func (d *Driver) Evaluate(ctx context.Context, request Evaluation) (Value, error) {
	step := Step{Action: &EvaluateStep{Scope: request.Scope, Expression: request.Expression}}
	if _, err := step.Validate(); err != nil {
		return Value{}, err
	}
	defer d.rest()
	result, err := d.newBatch().runStep(ctx, step)
	return Value{result.Value}, err
}

var jsElementOfRef = inpage.Func1[int, browser.Element]("refs.element")

// Run evaluates the expression.
func (s *EvaluateStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	target, err := b.Resolve(ctx, s.Target, s.Within)
	if err != nil {
		return StepResult{}, err
	}
	raw, err := s.evaluateOn(ctx, b.Tab(), target)
	if err != nil {
		return StepResult{}, err
	}

	// This mends half surrogate pairs, and writes other characters as themselves.
	value := jsontext.Value(raw)
	err = value.Format(jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(false), jsontext.EscapeForJS(true))
	if err != nil {
		return StepResult{}, err
	}
	if len(value) > browser.MaxValueBytes {
		return StepResult{}, browser.ErrValueTooLarge
	}
	return StepResult{Text: "evaluate = " + Value{value}.Text(), Value: value, element: target}, nil
}

// evaluateOn runs in the target's own document, or with none in the top one.
func (s *EvaluateStep) evaluateOn(ctx context.Context, tab *browser.Tab, target *snapshot.Element) ([]byte, error) {
	if target == nil {
		top, err := tab.Document(ctx)
		if err != nil {
			return nil, err
		}
		return top.Evaluate(ctx, s.Expression, nil)
	}
	element, err := jsElementOfRef(ctx, target.Document, target.Ref)
	if err != nil {
		return nil, err
	}
	return target.Document.Evaluate(ctx, s.Expression, &element)
}
