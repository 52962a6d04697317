package drive

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/match"
	"sightline/internal/base/scrub"
	"sightline/internal/page/logs"
	"sightline/snapshot"
)

// This file holds the conditions beyond an element's presence, text and value.

func (s *ExpectStep) asksOfElement() bool {
	return s.Attributes != nil || s.Enabled != nil || s.Focused != nil || len(s.CSS) > 0
}

func checkExpectations(s *ExpectStep) error {
	if _, err := regexp.Compile(s.Matches); err != nil {
		return invalid("matches is not a regular expression: %v", err)
	} else if s.asksOfElement() && (s.Target == "" || s.Gone) {
		return invalid("attributes, css, enabled and focused need a target, and cannot go with gone")
	} else if s.Request == "" && (s.Method != "" || s.Status != 0) {
		return invalid("method and status go with request")
	}
	return nil
}

// unmetBeyondPage judges a step's expression, download and request.
func (b *batch) unmetBeyondPage(ctx context.Context, s *ExpectStep) (string, error) {
	if s.Expression != "" {
		result, err := (&EvaluateStep{Expression: s.Expression}).Run(ctx, b)
		if fault.Is(err, fault.ScriptError) && !strings.Contains(err.Error(), "SyntaxError") ||
			fault.Is(err, fault.Conflict) {
			return fault.From(err).Message, nil // what it reads may not be there yet
		} else if err != nil {
			return "", err
		} else if isFalse(
			result.Value,
		) != s.Gone {
			return "the expression gives " + scrub.Clip(string(result.Value), 200), nil
		}
	}
	if s.Download != "" {
		isIt := func(d browser.Download) bool { return d.State == "completed" && match.Address(s.Download, d.Name) }
		if slices.ContainsFunc(b.Context.Downloads(), isIt) == s.Gone {
			return fmt.Sprintf(
				"%d file(s) were downloaded, and %s is not as expected",
				len(b.Context.Downloads()),
				scrub.Quote(s.Download),
			), nil
		}
	}
	if s.Request == "" {
		return "", nil
	}
	all, _ := b.Context.Requests()
	made := slices.DeleteFunc(all, func(r browser.Request) bool {
		return !r.MadeSince(b.acted) || !match.Address(s.Request, r.URL) ||
			s.Method != "" && !strings.EqualFold(s.Method, r.Method)
	})
	isAnswered := func(r browser.Request) bool {
		return r.Status == s.Status || s.Status == 0 && r.Status != 0 && !r.Failed()
	}
	switch {
	case s.Gone && len(made) == 0, !s.Gone && slices.ContainsFunc(made, isAnswered):
		return "", nil
	case len(made) == 0:
		return "no request to " + scrub.Quote(s.Request) + " was made since the last step that acted", nil
	}
	return "the request was " + logs.Exchange{Request: made[len(made)-1]}.String(), nil
}

// isFalse reports the JSON of a value that JavaScript takes for false.
func isFalse(value []byte) bool {
	return slices.Contains([]string{"false", "null", "0", "-0", `""`, `"NaN"`, `"undefined"`}, string(value))
}

func (b *batch) unmetPattern(ctx context.Context, s *ExpectStep, scope *snapshot.Element) (string, error) {
	text, err := b.Observer.Text(ctx, b.Tab(), scope)
	if text = scrub.Flatten(text); err != nil || regexp.MustCompile(s.Matches).MatchString(text) != s.Gone {
		return "", err
	}
	return fmt.Sprintf("the text is %s, which is not as %s expects", b.quote(text, 200), scrub.Quote(s.Matches)), nil
}

func (b *batch) unmetState(ctx context.Context, s *ExpectStep, e snapshot.Element) (string, error) {
	var now struct {
		Enabled    bool               `json:"enabled"`
		Focused    bool               `json:"focused"`
		Attributes map[string]*string `json:"attributes"`
	}
	names := slices.Sorted(maps.Keys(s.Attributes))
	if err := e.Document.Call(ctx, &now, "state.of", e.Ref, append([]string{}, names...)); err != nil {
		return "", err
	} else if s.Enabled != nil && *s.Enabled != now.Enabled {
		return fmt.Sprintf("%s has enabled=%s", e, strconv.FormatBool(now.Enabled)), nil
	} else if s.Focused != nil && *s.Focused != now.Focused {
		return fmt.Sprintf("%s has focused=%s", e, strconv.FormatBool(now.Focused)), nil
	}
	for _, name := range names {
		if is, wanted := now.Attributes[name], s.Attributes[name]; is == nil && wanted != nil {
			return fmt.Sprintf("%s has no attribute %s", e, scrub.Quote(name)), nil
		} else if is != nil && (wanted == nil || *is != *wanted) {
			return fmt.Sprintf("%s has %s=%s", e, scrub.Line(name, 60), b.quote(*is, 200)), nil
		}
	}
	if len(s.CSS) == 0 {
		return "", nil
	}
	unmet, err := b.Finder().Unmet(ctx, e, s.CSS, nil)
	if len(unmet) > 0 {
		return fmt.Sprintf("on %s, %s", e, cmp.Or(unmet...)), err
	}
	return "", err
}
