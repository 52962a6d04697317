package drive

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/match"
	"sightline/internal/base/poll"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

const (
	defaultWaitMS   = 10_000
	defaultExpectMS = 5_000
	// A batch is one call, and must answer in time. A check may wait longer.
	maxBatchWaitMS, maxWaitMS = 15_000, 600_000
)

func checkCondition(action string, s *ExpectStep) error {
	switch {
	case s.Text == nil && s.Target == "" && s.URL == "" && s.Title == nil && s.Expression+s.Matches+s.Download+s.Request == "":
		return invalid(
			"%s needs a text, a target, a url or an expression; there is no plain sleep, since every batch waits for what it started",
			action,
		)
	case s.Text != nil && scrub.Flatten(*s.Text) == "":
		return invalid("text must not be empty")
	case s.Target == "" && (s.Value != nil || s.Checked != nil || s.Count != nil):
		return invalid("value, checked and count need a target")
	case s.Gone && (s.Value != nil || s.Checked != nil || s.Count != nil):
		return invalid("gone cannot go with value, checked or count")
	case s.Count != nil && *s.Count < 0:
		return invalid("count must not be negative")
	case s.TimeoutMS != nil && (*s.TimeoutMS < 0 || *s.TimeoutMS > maxWaitMS):
		return invalid("timeout_ms must be from 0 to %d", maxWaitMS)
	}
	return checkExpectations(s)
}

// poll tries a condition until it holds or its time is up, and then says what was still not so.
func (b *batch) poll(ctx context.Context, s *ExpectStep, defaultMS int) (waitedMS int64, unmet string, err error) {
	start := time.Now()
	deadline := start.Add(time.Duration(*cmp.Or(s.TimeoutMS, &defaultMS)) * time.Millisecond)
	for {
		began := time.Now()
		// A look at a page that waits for its server would block, and stop the load if it ran out of time.
		if at := b.Tab().Location(); at.Pending != "" {
			unmet = b.address(at.Pending) + " has still not answered"
		} else if unmet, err = b.unmet(ctx, s); err != nil && fault.From(err).Code == fault.Conflict {
			unmet = err.Error() // a dialog, which the person may yet answer
		} else if err != nil {
			return 0, "", err
		}
		if unmet == "" || time.Now().After(deadline) {
			return time.Since(start).Milliseconds(), unmet, nil
		}
		b.admitGuest()
		if err := poll.Sleep(ctx, min(max(15*time.Millisecond, time.Since(began)), time.Until(deadline))); err != nil {
			return 0, "", err
		}
	}
}

// unmet describes the first part of a condition that does not hold now.
func (b *batch) unmet(ctx context.Context, s *ExpectStep) (string, error) {
	tab := b.Tab()
	not := "does not match"
	if s.Gone {
		not = "still matches"
	}
	if at := tab.Location(); s.URL != "" && match.Address(s.URL, at.URL) == s.Gone {
		return fmt.Sprintf("the address %s %s %s", b.address(at.URL), not, scrub.Quote(s.URL)), tab.Err()
	}
	if s.Title != nil {
		title, err := b.Observer.Take(ctx, tab, snapshot.Options{Lines: 1, Unseen: true})
		if err != nil {
			return "", err
		} else if s.matches(title.Title, *s.Title) == s.Gone {
			return fmt.Sprintf("the title %s %s %s", scrub.Quote(title.Title), not, scrub.Quote(*s.Title)), nil
		}
	}
	if unmet, err := b.unmetBeyondPage(ctx, s); unmet != "" || err != nil {
		return unmet, err
	} else if s.Target != "" {
		return b.unmetOnTarget(ctx, s)
	}
	if s.Matches != "" {
		if unmet, err := b.unmetPattern(ctx, s, nil); unmet != "" || err != nil {
			return unmet, err
		}
	}
	if s.Text != nil {
		return b.unmetText(ctx, s, nil)
	}
	return "", nil
}

// matches compares a text of the page with one that the step wants.
func (s *ExpectStep) matches(text, wanted string) bool {
	if s.Exact {
		return scrub.Fold(text) == scrub.Fold(wanted)
	}
	return match.Words(text, wanted)
}

// nearMiss quotes the words around the letters of a text that did not match.
func (b *batch) nearMiss(text, wanted string) string {
	before, after, found := strings.Cut(scrub.Fold(text), scrub.Fold(wanted))
	if !found {
		return ""
	}
	head := before[strings.LastIndex(before, " ")+1:]
	tail, _, _ := strings.Cut(after, " ")
	return "; the nearest: " + b.quote(head+scrub.Fold(wanted)+tail, 200)
}

func (b *batch) unmetText(ctx context.Context, s *ExpectStep, scope *snapshot.Element) (string, error) {
	if s.Exact && scope == nil { // some element must have that text, and no more
		asTarget := *s
		asTarget.Target, asTarget.Text = "text="+scrub.Quote(*s.Text), nil
		return b.unmetOnTarget(ctx, &asTarget)
	}
	text, err := b.Observer.Text(ctx, b.Tab(), scope)
	if err != nil && scope != nil && scope.Document.Gone() {
		return "the page is navigating", nil
	}
	// Cells are read with a bar between them, which nobody who sees the page would type.
	wanted := *s.Text
	switch found := s.matches(text, wanted) || s.matches(strings.ReplaceAll(text, " | ", " "), wanted); {
	case err != nil || found != s.Gone:
		return "", err
	case s.Gone:
		return "the text " + b.quote(*s.Text, 200) + " is still shown", nil
	case scope != nil:
		return fmt.Sprintf(
			"%s does not show the text %s%s",
			scope,
			b.quote(*s.Text, 200),
			b.nearMiss(text, wanted),
		), nil
	}
	return "the page does not show the text " + b.quote(*s.Text, 200) + b.nearMiss(text, wanted), nil
}

func (b *batch) unmetOnTarget(ctx context.Context, s *ExpectStep) (string, error) {
	target := s.target()
	found, err := b.Observer.Visible(ctx, b.Tab(), target)
	switch {
	case err != nil:
		return "", err
	case s.Count != nil && found.Total != *s.Count:
		return fmt.Sprintf("%s matches %d elements, not %d", target, found.Total, *s.Count), nil
	case found.Total == 0 && (s.Gone || s.Count != nil):
		return "", nil
	case found.Total == 0:
		return fmt.Sprintf("nothing visible matches %s%s", target, found.Hint()), nil
	case s.Gone && s.Text == nil && s.Matches == "":
		return fmt.Sprintf("%s is still shown", found.Elements[0]), nil
	case s.Text == nil && s.Value == nil && s.Checked == nil && s.Matches == "" && !s.asksOfElement():
		return "", nil
	case found.Total > 1:
		_, err := b.Observer.Resolve(ctx, b.Tab(), target)
		return "", err
	}
	e := found.Elements[0]
	if s.Text != nil {
		if unmet, err := b.unmetText(ctx, s, &e); unmet != "" || err != nil {
			return unmet, err
		}
	}
	if s.Matches != "" {
		if unmet, err := b.unmetPattern(ctx, s, &e); unmet != "" || err != nil {
			return unmet, err
		}
	}
	if s.asksOfElement() {
		if unmet, err := b.unmetState(ctx, s, e); unmet != "" || err != nil {
			return unmet, err
		}
	}
	switch f, _, err := b.readBack(ctx, e); {
	case err != nil:
		return "", err
	case s.Checked != nil && f.Checked == "":
		return fmt.Sprintf("%s is not something that can be checked", e), nil
	case s.Checked != nil && f.Checked != strconv.FormatBool(*s.Checked):
		return fmt.Sprintf("%s has checked=%s", e, f.Checked), nil
	case s.Value != nil && f.Value != strings.Join(s.Value, ", ") && (f.Tag != "select" || !slices.Equal(f.RawValues, s.Value)):
		return fmt.Sprintf("%s holds %s", e, b.shown(f)), nil
	}
	return "", nil
}
