package css

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
	"sightline/internal/page/source"
)

const (
	maxRules      = 16
	maxProperties = 24
)

var jsIsRightToLeft = inpage.Func1[int, bool]("longhands.isRightToLeft")

// WinningRules lists the author's rules that win at least one property on an element, the strongest first.
func (f *Finder) WinningRules(ctx context.Context, subject *source.Subject) ([]source.Rule, error) {
	e := subject.Element
	matched, err := subject.Handle.Rules(ctx)
	if err != nil {
		return nil, err
	}
	if err := fillInLonghands(ctx, e.Document, matched); err != nil {
		return nil, err
	}
	rtl, err := jsIsRightToLeft(ctx, e.Document, e.Ref)
	if err != nil {
		return nil, err
	}

	wonByRule := map[int][]browser.Declaration{}
	for _, d := range winners(matched, rtl) {
		// Tailwind's own variables are only its plumbing.
		if !strings.HasPrefix(d.Name, "--tw-") {
			wonByRule[d.ruleIndex] = append(wonByRule[d.ruleIndex], d.Declaration)
		}
	}
	indexes := slices.Sorted(maps.Keys(wonByRule))
	slices.Reverse(indexes)

	var rules []source.Rule
	for _, i := range indexes[:min(len(indexes), maxRules)] {
		rules = append(rules, f.describe(ctx, subject, matched[i], wonByRule[i]))
	}
	return rules, nil
}

// queryInURL finds what follows the path in a url(), which may be a signature.
var queryInURL = regexp.MustCompile(`(url\([^)?#]*)[?#][^)"']*`)

func (f *Finder) describe(
	ctx context.Context,
	subject *source.Subject,
	matched browser.Rule,
	won []browser.Declaration,
) source.Rule {
	rule := source.Rule{Selector: scrub.Names(matched.Selector, 200), Properties: map[string]string{}}
	for _, d := range won[:min(len(won), maxProperties)] {
		value := queryInURL.ReplaceAllString(d.Value, "$1")
		rule.Properties[scrub.Untrusted(d.Name, 60)] = scrub.Untrusted(value, 120)
	}

	var site source.Site
	switch {
	case matched.Sheet.ID() != "":
		site = subject.RuleSite(matched, f.sheetOf(ctx, matched))
	case matched.Selector == "":
		rule.Selector = "style attribute"
		site = subject.Location.Site
	}
	rule.File = site.File
	rule.Line = site.Line
	return rule
}
