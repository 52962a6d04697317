package drive

import (
	"context"
	"fmt"

	"sightline/internal/page/css"
	"sightline/internal/page/explain"
	"sightline/snapshot"
)

func init() {
	register[StyleStep](Kind{
		Name:       "style",
		Summary:    "Try CSS declarations or other words on an element, and learn which line to edit",
		Arguments:  "target? css?",
		Unrecorded: true,
	})
}

// StyleStep tries declarations or other words on an element.
type StyleStep struct {
	Locator
	Text  *string          `json:"text,omitzero" jsonschema:"Words to try in place of the element's own."`
	CSS   css.Declarations `json:"css,omitzero" jsonschema:"Declarations to try, such as padding: 8px; color: red."`
	Reset bool             `json:"reset,omitzero" jsonschema:"Take back what was tried or set before."`
}

// Validate checks the fields.
func (s *StyleStep) Validate() error {
	if tries := len(s.CSS) > 0 || s.Text != nil; tries && s.Target == "" || !tries && !s.Reset {
		return invalid("style needs a target with css or text; or reset")
	}
	return nil
}

// Finder looks up rules and their lines, for one question.
func (d *Driver) Finder() *explain.Finder {
	return explain.NewFinder(d.Observer, d.Sources)
}

// Run tries them, or takes them back.
func (s *StyleStep) Run(ctx context.Context, b *batch) (result StepResult, err error) {
	b.paint = true
	if s.Target == "" {
		return b.resetAllStyles(ctx)
	}

	target := s.target()
	target.Hidden = true
	err = b.onTarget(ctx, target, func(e snapshot.Element) (err error) {
		result = done("style", e, "")
		if s.Reset {
			if _, err := explain.Reset(ctx, e.Document, e.Ref); err != nil {
				return err
			}
		}
		result.Styles, err = b.Finder().Try(ctx, e, s.CSS, s.Text)
		for _, tried := range result.Styles {
			result.Text += "\n  " + tried.String()
		}
		return err
	})
	return result, err
}

func (b *batch) resetAllStyles(ctx context.Context) (StepResult, error) {
	total := 0
	for _, document := range b.Tab().Documents() {
		count, err := explain.Reset(ctx, document, 0)
		// A frame that has gone has nothing to take back.
		if err != nil && !document.Gone() {
			return StepResult{}, err
		}
		total += count
	}
	return StepResult{Text: fmt.Sprintf("style: reset %d element(s)", total)}, nil
}

// Question asks why an element looks as it does.
type Question struct {
	Target   string `json:"target" jsonschema:"A ref, a role and name, text=Save, or a CSS selector. It may be invisible."`
	Within   string `json:"within,omitzero" jsonschema:"A second target that holds the first."`
	Nth      *int   `json:"nth,omitzero" jsonschema:"Which of several matches: 0 is the first, -1 the last."`
	Property string `json:"property,omitzero" jsonschema:"A CSS property whose value is in question. Default: why it is hidden, clipped, covered, overflowing or of its size."`
}

// Explain answers a question, and leaves the page as it is.
func (d *Driver) Explain(ctx context.Context, q Question) (found explain.Explanation, err error) {
	target, err := snapshot.ParseTarget(q.Target, q.Within)
	if err != nil {
		return found, err
	}
	target.Hidden, target.Nth = true, q.Nth
	err = d.newBatch().onTarget(ctx, target, func(e snapshot.Element) (err error) {
		found, err = d.Finder().Explain(ctx, e, q.Property)
		return err
	})
	return found, err
}
