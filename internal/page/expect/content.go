package expect

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/match"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

// content judges the target and the text.
func (j judge) content(ctx context.Context) (string, error) {
	if j.Target == nil && !j.asksOfText() {
		return "", nil
	}
	// Asked first, or the page could finish between a look that found nothing and this question.
	unfinished := j.whyUnfinished()

	var unmet string
	var err error
	if j.Target != nil {
		unmet, err = j.onTarget(ctx)
	} else {
		unmet, err = j.text(ctx, nil)
	}
	if unmet == "" && err == nil && j.needsWholePage() {
		return unfinished, nil
	}
	return unmet, err
}

// needsWholePage reports a condition that a part which was not seen could make false.
func (c Condition) needsWholePage() bool { return c.Gone || c.Count != nil }

// whyUnfinished is "" if the tab shows its page, and all of that has come.
func (j judge) whyUnfinished() string {
	at := j.Tab.Location()
	switch {
	case at.Failure != nil:
		return "the page did not load: " + fault.From(at.Failure).Message
	case at.Leaving:
		return "the page is navigating"
	case at.Parsing:
		return "the page's HTML has not ended"
	}
	return ""
}

func (j judge) onTarget(ctx context.Context) (string, error) {
	target := *j.Target
	found, err := j.Observer.Visible(ctx, j.Tab, target)
	if err != nil {
		return "", err
	}

	switch {
	case len(found.Incomplete) > 0 && j.needsWholePage():
		return couldNotTell(found.Incomplete), nil
	case j.Count != nil && found.Total != *j.Count:
		return fmt.Sprintf("%s matches %d elements, not %d", target, found.Total, *j.Count), nil
	case found.Total == 0 && j.needsWholePage():
		return "", nil
	case found.Total == 0:
		return fmt.Sprintf("nothing visible matches %s%s", target, found.Hint()), nil
	case j.Gone && !j.asksOfText():
		return fmt.Sprintf("%s is still shown", found.Elements[0]), nil
	case !j.asksOfText() && !j.asksOfField() && !j.asksOfState():
		return "", nil
	case found.Total > 1:
		// Resolve lists the matches in its error. If it has none, the page has changed, and is looked at again.
		_, err := j.Observer.Resolve(ctx, j.Tab, target)
		return fmt.Sprintf("%s matches %d elements", target, found.Total), err
	}
	return j.onElement(ctx, found.Elements[0])
}

// text judges the text of an element or, if that is nil, of the page.
func (j judge) text(ctx context.Context, scope *snapshot.Element) (string, error) {
	if j.Text != nil && j.Exact && scope == nil {
		if unmet, err := j.wholeTextOfAnyElement(ctx); unmet != "" || err != nil {
			return unmet, err
		}
		j.Text = nil
	}
	if !j.asksOfText() {
		return "", nil
	}

	reading, err := j.Observer.Read(ctx, j.Tab, scope)
	if err != nil {
		return "", err
	}
	subject := "the page"
	if scope != nil {
		subject = scope.String()
	}

	unmet := j.unmetText(subject, reading.Text)
	// Only words that were found stay found, whatever the rest of the text is.
	restDoesNotMatter := unmet == "" && !j.Gone && !j.Exact && j.Matches == ""
	if len(reading.Incomplete) == 0 || restDoesNotMatter {
		return unmet, nil
	}
	if unmet != "" {
		unmet += "; "
	}
	return unmet + couldNotTell(reading.Incomplete), nil
}

func couldNotTell(missing incomplete.List) string {
	return "not all of the page could be read: " + strings.Join(missing, "; ")
}

func (j judge) wholeTextOfAnyElement(ctx context.Context) (string, error) {
	target, err := snapshot.ParseTarget("text="+scrub.Quote(*j.Text), "")
	if err != nil {
		return "", err
	}
	target.Exact = true
	j.Condition = Condition{Target: &target, Fields: Fields{Gone: j.Gone}}
	return j.onTarget(ctx)
}

func (c Condition) unmetText(subject, shown string) string {
	if c.Text != nil {
		// Cells are read with a bar between them, which nobody who sees the page would type.
		found := c.matchesText(shown, *c.Text) || c.matchesText(strings.ReplaceAll(shown, " | ", " "), *c.Text)
		if found && c.Gone {
			return "the text " + quote(*c.Text) + " is still shown"
		}
		if !found && !c.Gone {
			return subject + " does not show the text " + quote(*c.Text) + nearMiss(shown, *c.Text)
		}
	}

	if c.Matches != "" {
		shown = scrub.Flatten(shown)
		if !c.isAsWanted(regexp.MustCompile(c.Matches).MatchString(shown)) {
			return fmt.Sprintf("the text is %s, which is not as %s expects", quote(shown), scrub.Quote(c.Matches))
		}
	}
	return ""
}

func (c Condition) matchesText(shown, wanted string) bool {
	if c.Exact {
		return match.SameText(shown, wanted)
	}
	return match.Words(shown, wanted)
}

// nearMiss quotes the words around the letters of a text that did not match. It keeps their case, by which a secret
// among them is known and hidden later.
func nearMiss(shown, wanted string) string {
	around, err := regexp.Compile(`(?i)\S*` + regexp.QuoteMeta(scrub.Fold(wanted)) + `\S*`)
	if err != nil || !match.Contains(shown, wanted) {
		return ""
	}
	words := around.FindString(scrub.Flatten(shown))
	if words == "" {
		return ""
	}
	return "; the nearest: " + quote(words)
}
