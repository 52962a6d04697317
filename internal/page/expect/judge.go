package expect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/match"
	"sightline/internal/base/scrub"
	"sightline/internal/page/explain"
	"sightline/snapshot"
)

// Page is what a condition is judged on.
type Page struct {
	Tab      *browser.Tab
	Observer *snapshot.Observer
	Finder   *explain.Finder
	// ActedAt is when the last step began that did more than look. Earlier requests do not count.
	ActedAt time.Time
	// ReadField reads a control as the steps that change it do. It gives nil if that has left the page.
	ReadField func(context.Context, snapshot.Element) (*Field, error)
}

// Unmet looks once, and describes the first part of a valid condition that does not hold, or cannot be told to.
// That is "" if all of it holds. An error means that waiting would not help.
func Unmet(ctx context.Context, page Page, condition Condition) (string, error) {
	// A look at a page that waits for its server would block, and stop the load if it ran out of time.
	if pending := page.Tab.Location().Pending; pending != "" {
		return scrub.Address(pending) + " has still not answered", nil
	}

	j := judge{Page: page, Condition: condition}
	unmet, err := firstUnmet(ctx, j.address, j.title, j.expression, j.download, j.request, j.content)
	// The page has navigated meanwhile, shows a dialog that the person may yet answer, or has a frame that is busy.
	if fault.Is(err, fault.Conflict) || errors.Is(err, snapshot.ErrIncomplete) {
		return fault.From(err).Message, nil
	}
	return unmet, err
}

// judge has a method for each part of a condition. Each gives "" if its part holds or was not asked for.
type judge struct {
	Page
	Condition
}

type part func(context.Context) (unmet string, err error)

func firstUnmet(ctx context.Context, parts ...part) (string, error) {
	for _, check := range parts {
		if unmet, err := check(ctx); unmet != "" || err != nil {
			return unmet, err
		}
	}
	return "", nil
}

// isAsWanted reports whether finding something, or not, is what the condition asks for.
func (c Condition) isAsWanted(found bool) bool { return found != c.Gone }

func (c Condition) mismatch() string {
	if c.Gone {
		return "still matches"
	}
	return "does not match"
}

func (j judge) address(context.Context) (string, error) {
	if err := j.Tab.Err(); err != nil {
		return "", err
	}
	address := j.Tab.Location().URL
	if j.URL == "" || j.isAsWanted(match.Address(j.URL, address)) {
		return "", nil
	}
	return fmt.Sprintf("the address %s %s %s", scrub.Address(address), j.mismatch(), scrub.Quote(j.URL)), nil
}

func (j judge) title(ctx context.Context) (string, error) {
	if j.Title == nil {
		return "", nil
	}
	taken, err := j.Observer.Take(ctx, j.Tab, snapshot.Options{Lines: 1, Unseen: true})
	if err != nil || j.isAsWanted(j.matchesText(taken.Title, *j.Title)) {
		return "", err
	}
	return fmt.Sprintf("the title %s %s %s", scrub.Quote(taken.Title), j.mismatch(), scrub.Quote(*j.Title)), nil
}

// falsy is the JSON of the values that JavaScript takes for false.
var falsy = []string{"false", "null", "0", "-0", `""`, `"NaN"`, `"undefined"`}

func (j judge) expression(ctx context.Context) (string, error) {
	if j.Expression == "" {
		return "", nil
	}
	top, err := j.Tab.Document(ctx)
	if err != nil {
		return "", err
	}

	value, err := top.Evaluate(ctx, j.Expression, nil)
	if fault.Is(err, fault.ScriptError) && parses(ctx, top, j.Expression) {
		return fault.From(err).Message, nil // what it reads may not be there yet
	}
	if err != nil {
		return "", err
	}

	isTrue := !slices.Contains(falsy, string(value))
	if j.isAsWanted(isTrue) {
		return "", nil
	}
	return "the expression gives " + scrub.Line(string(value), 200), nil
}

// parses has the page compile JavaScript without running it, as an expression and then as statements.
func parses(ctx context.Context, top *browser.Document, code string) bool {
	for _, wrapper := range []string{"void (async () => (\n%s\n))", "void (async () => {\n%s\n})"} {
		if _, err := top.Evaluate(ctx, fmt.Sprintf(wrapper, code), nil); !fault.Is(err, fault.ScriptError) {
			return true
		}
	}
	return false
}
