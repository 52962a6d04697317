package css

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightline/browser"
)

// rule reads "selector@layer" and declarations such as "color: red!".
func rule(header string, declarations ...string) browser.Rule {
	selector, layer, _ := strings.Cut(header, "@")
	made := browser.Rule{Selector: selector, Layer: layer}
	for _, text := range declarations {
		text, important := strings.CutSuffix(text, "!")
		name, value, _ := strings.Cut(text, ": ")
		d := browser.Declaration{Name: name, Value: value, Important: important, Longhands: []string{name}}
		made.Declarations = append(made.Declarations, d)
	}
	return made
}

func TestImportanceReversesLayers(t *testing.T) {
	rules := []browser.Rule{
		rule("a@base", "color: first!", "top: first"),
		rule("a@theme", "color: second!", "top: second"),
		rule("a", "color: unlayered!"),
	}

	var won []string
	for _, d := range winners(rules, false) {
		won = append(won, d.Name+" "+d.Value)
	}
	if want := []string{"color first", "top second"}; !slices.Equal(won, want) {
		t.Errorf("got %v, want %v", won, want)
	}
}

func TestALogicalPropertyCompetesWithItsSide(t *testing.T) {
	rules := []browser.Rule{rule("a", "left: 1px", "right: 2px"), rule("b", "inset-inline-start: 3px")}
	for rtl, want := range map[bool]string{false: "3px", true: "1px"} {
		if got := Contest(rules, "left", rtl)[0].Value; got != want {
			t.Errorf("with rtl %v, left is %s, want %s", rtl, got, want)
		}
	}
}

func TestDecideFollowsInheritanceAndVariables(t *testing.T) {
	levels := [][]browser.Rule{
		{rule("a", "color: blue"), rule("a.b", "color: inherit")},
		{rule("p", "top: 1px")},
		{rule("body", "color: var(--ink)", "--ink: var(--grey)", "--grey: var(--ink)")},
	}

	color := Decide(levels, "color", false)
	if color.Winner.Up != 2 || len(color.Beaten) != 1 || color.Beaten[0].Value != "blue" {
		t.Errorf("color was decided as %+v", color)
	}
	if top := Decide(levels, "top", false); top.Winner != nil {
		t.Errorf("top was inherited from %+v", top.Winner)
	}
	if used := Variables(levels, *color.Winner); len(used) != 2 || used[1].Name != "--grey" {
		t.Errorf("the variables are %+v", used)
	}
}

func TestAPickAndAnExplanationNameTheSameWinners(t *testing.T) {
	properties := []string{"color", "left", "inset-inline-start", "--x"}
	rapid.Check(t, func(t *rapid.T) {
		var rules []browser.Rule
		for i := range rapid.IntRange(0, 8).Draw(t, "rules") {
			header := rapid.SampledFrom([]string{"a", "a@one", "a@two", ""}).Draw(t, "header")
			property := rapid.SampledFrom(properties).Draw(t, "property")
			mark := rapid.SampledFrom([]string{"", "!"}).Draw(t, "mark")
			rules = append(rules, rule(header, fmt.Sprint(property, ": ", i, mark)))
		}

		won := winners(rules, false)
		for _, property := range properties {
			for place, d := range Contest(rules, property, false) {
				listed := slices.ContainsFunc(won, func(w Declared) bool { return w.Value == d.Value })
				if listed != (place == 0) {
					t.Fatalf("%+v has place %d, and listed is %v", d, place, listed)
				}
			}
		}
	})
}
