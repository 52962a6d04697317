package explain

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

const maxDeclarations, maxValueLength = 40, 2000

// CSS is declarations, in order. It is written as text, or read from an object too.
type CSS [][2]string

// JSONSchema lists the forms that it reads.
func (CSS) JSONSchema() *schema.Schema { return schema.AnyOf(schema.Of("string"), schema.Of("object")) }

// UnmarshalJSON accepts "color: red; gap: 4px" and {"color": "red"}.
func (c *CSS) UnmarshalJSON(data []byte) error {
	var text string
	var object map[string]any
	*c = nil
	if json.Unmarshal(data, &object) == nil {
		for _, name := range slices.Sorted(maps.Keys(object)) {
			text += fmt.Sprintf("%s:%v;", name, object[name])
		}
	} else if json.Unmarshal(data, &text) != nil {
		text = "?"
	}
	for _, statement := range statements(strings.Trim(text, "{} \n\t")) {
		name, value, _ := strings.Cut(statement, ":")
		name, value = strings.TrimSpace(name), plainValue(value)
		if name == "" || value == "" || strings.ContainsAny(name, " {}") || len(statement) > maxValueLength ||
			len(*c) == maxDeclarations {
			return errors.New(`must be up to 40 declarations with no selector, such as "padding: 8px; color: red"`)
		}
		*c = append(*c, [2]string{name, value})
	}
	return nil
}

// statements splits at the semicolons that are in no brackets or quotes.
func statements(text string) (parts []string) {
	var quote rune
	depth, start := 0, 0
	for i, r := range text + ";" {
		switch {
		case i == len(text) || r == ';' && depth == 0 && quote == 0:
			if part := strings.TrimSpace(text[start:i]); part != "" {
				parts = append(parts, part)
			}
			start = i + 1
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '"' || r == '\'':
			quote = r
		case r == '(':
			depth++
		case r == ')':
			depth--
		}
	}
	return parts
}

func (c CSS) String() string {
	var parts []string
	for _, d := range c {
		parts = append(parts, d[0]+": "+d[1])
	}
	return strings.Join(parts, "; ")
}

// MarshalJSON writes the text.
func (c CSS) MarshalJSON() ([]byte, error) { return json.Marshal(c.String()) }

// Tried is what one declaration did.
type Tried struct {
	Property string `json:"property"`
	Value    string `json:"value"`
	From     string `json:"from"`
	To       string `json:"to"`
	Applied  bool   `json:"applied"`
	// Reason says why it had no effect.
	Reason string `json:"reason,omitzero"`
	// Place is the declaration to edit or, if Add is set, a rule to add it to.
	Place
	Add bool `json:"add,omitzero"`
}

func (t Tried) String() string {
	text := fmt.Sprintf("%s: %s took effect (was %s)", t.Property, t.Value, t.From)
	if !t.Applied {
		text = fmt.Sprintf("%s: %s has no effect, as %s", t.Property, t.Value, t.Reason)
	}
	if t.File == "" {
		return text
	} else if t.Add {
		return text + "; add it at" + t.Suffix()[1:]
	}
	return text + "; edit" + t.Suffix()[1:]
}

type inspection struct {
	snapshot.Receipt
	Holder Holder `json:"holder"`
	Text   string `json:"text"`
	Each   []struct {
		Valid     bool     `json:"valid"`
		Longhands []string `json:"longhands"`
		From      string   `json:"from"`
		Holds     bool     `json:"holds"`
	} `json:"each"`
}

func (f *Finder) inspect(ctx context.Context, e snapshot.Element, css CSS) (found inspection, err error) {
	if err := f.Observer.Call(
		ctx,
		e.Document,
		&found,
		"tryout.inspect",
		snapshot.Args{"ref": e.Ref, "declarations": append([][2]string{}, css...)},
	); err != nil {
		return found, err
	}
	for i, d := range found.Each {
		if !d.Valid {
			return found, fault.New(
				fault.Invalid,
				"the browser does not understand %s; nothing was changed",
				scrub.Quote(scrub.Clip(css[i:i+1].String(), 120)),
			)
		}
	}
	return found, nil
}

// Try lays declarations, and words if they are given, over an element until Reset.
func (f *Finder) Try(ctx context.Context, e snapshot.Element, css CSS, text *string) ([]Tried, error) {
	before, err := f.inspect(ctx, e, css)
	if err != nil {
		return nil, err
	} else if text != nil && before.Text == "" {
		return nil, fault.New(fault.NotActionable, "%s has no text to replace", e)
	}
	cascade, err := f.Cascade(ctx, e)
	var after []struct {
		To       string `json:"to"`
		Inactive string `json:"inactive"`
	}
	if err == nil {
		err = e.Document.Call(ctx, &after, "tryout.put", e.Ref, append([][2]string{}, css...), text)
	}
	all := make([]Tried, len(after))
	for i, now := range after {
		was := before.Each[i]
		t := Tried{
			Property: css[i][0],
			Value:    scrub.Line(css[i][1], 200),
			From:     f.Clean(was.From, 200),
			To:       f.Clean(now.To, 200),
			Reason:   now.Inactive,
		}
		if t.Reason == "" && now.To == was.From {
			t.Reason = "the value stays " + t.To
		}
		t.Applied = t.Reason == ""
		t.Place, t.Add = f.lineToEdit(ctx, e, cascade.Levels[0], was.Longhands, before.Holder.RTL)
		all[i] = t
	}
	return all, err
}

// lineToEdit is the project's declaration that wins now. Failing that, it is the element's strongest rule in the project, or its tag.
func (f *Finder) lineToEdit(
	ctx context.Context,
	e snapshot.Element,
	rules []browser.Rule,
	longhands []string,
	rtl bool,
) (_ Place, add bool) {
	for _, longhand := range longhands {
		if all := Contest(
			rules,
			longhand,
			rtl,
		); len(all) > 0 && !all[0].Rule.ByBrowser &&
			!strings.HasPrefix(all[0].Rule.Selector, "*") {
			if place := f.Place(ctx, e, all[0]); place.File != "" {
				return place, false
			}
			break
		}
	}
	for _, rule := range slices.Backward(rules) {
		if !rule.ByBrowser && !isTried(rule) && len(rule.Declarations) > 0 && strings.ContainsAny(rule.Selector, ".#") {
			if place := f.Place(ctx, e, Declared{Rule: rule, Declaration: rule.Declarations[0]}); place.File != "" {
				return place, true
			}
			break
		}
	}
	return f.tagPlace(ctx, e.Document, e.Ref), true
}

// Reset takes back what was tried on an element, or with ref 0 in all of a document. It counts the elements.
func Reset(ctx context.Context, d *browser.Document, ref int) (count int, err error) {
	err = d.Call(ctx, &count, "tryout.reset", ref)
	return count, err
}

// Unmet lists the wanted declarations and words that an element does not have.
func (f *Finder) Unmet(ctx context.Context, e snapshot.Element, css CSS, text *string) (unmet []string, err error) {
	now, err := f.inspect(ctx, e, css)
	for i, d := range now.Each {
		if !d.Holds {
			unmet = append(
				unmet,
				fmt.Sprintf("%s is %s, not %s", css[i][0], f.Clean(d.From, 120), scrub.Line(css[i][1], 120)),
			)
		}
	}
	if text != nil && now.Text != scrub.Flatten(*text) {
		unmet = append(
			unmet,
			fmt.Sprintf(
				"the text is %s, not %s",
				scrub.Quote(f.Clean(now.Text, 120)),
				scrub.Quote(scrub.Line(*text, 120)),
			),
		)
	}
	return unmet, err
}
