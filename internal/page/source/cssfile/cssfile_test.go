package cssfile

import (
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	const text = ".a {\n  color: red;\n  &__b, .c { top: 0 }\n}\n.d { top: 0 }\n.d { top: 0 }"
	for selector, line := range map[string]int{".a[data-v-12ab]": 1, ".a__b": 3, ".a .c.svelte-x1": 3, ".d": 0, ".e": 0} {
		got := 0
		if rule, _ := Find(Parse("a.scss", text), selector, map[string]string{"top": "0"}); rule != nil {
			got = 1 + strings.Count(text[:rule.Offset], "\n")
		}
		if got != line {
			t.Errorf("%s is at line %d, want %d", selector, got, line)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`.a { &__b, :is(c, d) { e: "}"; f: #{$g} } } // h`, ".a__b")
	f.Add("@media (a) { b { c: d /* e", "b")
	f.Add("<style>a{b:c}}}</style> css`d{e:${f}}`", "& a")
	f.Fuzz(func(t *testing.T, text, selector string) {
		for _, name := range []string{"a.scss", "a.vue"} {
			rules := Parse(name, text)
			for _, rule := range rules {
				if rule.Offset < 0 || rule.Offset > len(text) {
					t.Fatalf("a rule is said to be at %d", rule.Offset)
				}
			}
			Find(rules, selector, map[string]string{"b": "c"})
		}
	})
}

func TestStatementsKeepTheirPlaceAmongCommentsAndInterpolations(t *testing.T) {
	const text = "// it's {\n.a-#{$b} {\n  /* ; */ top: 0;\n  background: url(//x/a;b);\n  content: \"\\\"}\";\n  @apply p-2\n}"
	rules := Parse("a.scss", text)
	if len(rules) != 1 || len(rules[0].Statements) != 4 {
		t.Fatalf("got %+v", rules)
	}
	for _, statement := range rules[0].Statements {
		if !strings.HasPrefix(text[statement.Offset:], statement.Name) {
			t.Errorf("%s is said to be at %q", statement.Name, text[statement.Offset:])
		}
	}
}
