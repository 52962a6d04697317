package source_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"sightline/internal/e2e/testkit"
	"sightline/internal/page/source"
	"sightline/pick"
)

// The apps say where things are written. An element has an x-mark attribute, which the resolver is never shown.
// A comment such as "styles: card" is on the line of a rule, a handler or a call site of the element with that mark.
var (
	markPattern    = regexp.MustCompile(`(<[\w:.-]+\s+)?"?x-mark(?:=|", |": )"([\w-]+)"`)
	commentPattern = regexp.MustCompile(`(?:/\*|//|<!--) ((?:styles|handles|calls|logs): [\w-]+)`)
)

// truth maps each mark and each comment to its place. Only a tag has a column.
type truth map[string]source.Site

func truthOf(dir string) truth {
	marks := truth{}
	for name, text := range filesOf(dir) {
		for _, m := range markPattern.FindAllStringSubmatchIndex(text, -1) {
			site := source.Site{File: name, Line: 1 + strings.Count(text[:m[0]], "\n")}
			if m[2] >= 0 {
				site.Column = 1 + utf8.RuneCountInString(text[strings.LastIndex(text[:m[0]], "\n")+1:m[0]])
			}
			marks[text[m[4]:m[5]]] = site
		}
		for _, m := range commentPattern.FindAllStringSubmatchIndex(text, -1) {
			marks[text[m[2]:m[3]]] = source.Site{File: name, Line: 1 + strings.Count(text[:m[0]], "\n")}
		}
	}
	return marks
}

func picked(t testing.TB, page *testkit.Page, target string, brief bool) pick.Element {
	t.Helper()
	var reply struct{ Elements []pick.Element }
	if err := json.Unmarshal(
		page.Do("pick", fields{"target": target, "brief": brief}).Body,
		&reply,
	); err != nil ||
		reply.Elements[0].Source == nil {
		t.Fatalf("the pick of %s has no source: %v", target, err)
	}
	return reply.Elements[0]
}

// What a library renders inside an element with a "lib-" mark belongs to that mark too.
const listMarked = `[...document.querySelectorAll("[x-mark], [x-mark^=lib-] *")].map((element) => {
	let path = "";
	for (let at = element; at.parentElement; at = at.parentElement) path = " > :nth-child(" + ([...at.parentElement.children].indexOf(at) + 1) + ")" + path;
	return { mark: element.closest("[x-mark]").getAttribute("x-mark"), path: "html" + path };
})`

type marked struct{ Mark, Path string }

func markedIn(page *testkit.Page) []marked {
	var reply struct{ Value []marked }
	_ = json.Unmarshal(page.Do("evaluate", fields{"expression": listMarked}).Body, &reply)
	return reply.Value
}

// checkElements picks every marked element. A tie counts as a miss.
func (marks truth) checkElements(t *testing.T, page *testkit.Page, when string, matched bool) {
	t.Helper()
	elements, right, exact := markedIn(page), 0, 0
	for _, e := range elements {
		want, got := marks[e.Mark], picked(t, page, e.Path, true).Source
		switch {
		case got.File == want.File && got.Line == want.Line && (want.Column == 0 || got.Column == want.Column) && got.Confidence != source.Ambiguous:
			right++
			if got.Confidence == source.Exact {
				exact++
			}
		case got.Confidence == source.Exact:
			t.Errorf("%s: %s is at %s, but %s via %s is called exact", when, e.Mark, want, got.Site, got.Via)
		default:
			t.Logf(
				"%s: missed %s at %s: %s %s %s %s",
				when,
				e.Mark,
				want,
				got.Site,
				got.Confidence,
				got.Via,
				got.Reason,
			)
		}
	}
	t.Logf("%s: %d of %d right, %d exact", when, right, len(elements), exact)
	if len(elements) < 15 || right*100 < len(elements)*95 {
		t.Errorf("%s: fewer than 95%% are right", when)
	} else if !matched && exact*100 < len(elements)*90 {
		t.Errorf(
			"%s: fewer than 90%% are exact",
			when,
		) // matching can hide that a framework's own claims have stopped working
	}
}

// checkComments checks the rules, handlers and call sites that comments mark, apart from some kinds of comment.
func (marks truth) checkComments(t *testing.T, page *testkit.Page, when string, except []string) {
	t.Helper()
	elements := markedIn(page)
	for comment, want := range marks {
		kind, mark, _ := strings.Cut(comment, ": ")
		if mark == "" || kind == "logs" || slices.Contains(except, kind) {
			continue
		}
		e := picked(
			t,
			page,
			elements[slices.IndexFunc(elements, func(e marked) bool { return e.Mark == mark })].Path,
			false,
		)
		got := map[string][]string{}
		add := func(kind, file string, line int) { got[kind] = append(got[kind], fmt.Sprintf("%s:%d", file, line)) }
		for _, rule := range e.Rules {
			add("styles", rule.File, rule.Line)
		}
		for _, handler := range e.Handlers {
			add("handles", handler.File, handler.Line)
		}
		for _, site := range e.Source.UsedAt[:min(1, len(e.Source.UsedAt))] {
			add("calls", site.File, site.Line)
		}
		if !slices.Contains(got[kind], fmt.Sprintf("%s:%d", want.File, want.Line)) ||
			kind == "handles" && len(got[kind]) > 1 {
			t.Errorf("%s: %q is at %s:%d, got %v", when, comment, want.File, want.Line, got[kind])
		}
	}
}
