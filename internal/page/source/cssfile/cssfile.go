// Package cssfile finds a rule of a served stylesheet in the file that it was compiled from:
// CSS, SCSS, Less, or the style block of a component.
package cssfile

import (
	"regexp"
	"slices"
	"strings"
)

// Rule is one block of a file, with its selectors resolved through any nesting.
type Rule struct {
	Offset    int
	selectors []string
	// declarations maps each property to its value, both as written.
	declarations map[string]string
	// statements are its declarations, and lines such as @apply and @include.
	statements []Statement
}

// Statement is one declaration of a rule. For an at-rule, Name is its keyword.
type Statement struct {
	Name, Value string
	Offset      int
}

// Statements lists what the rule itself holds, in order.
func (r *Rule) Statements() []Statement { return r.statements }

var (
	styleBlock = regexp.MustCompile("(?s)<style[^>]*>(.*?)</style>|(?:styles:\\s*\\[?\\s*|css)`(.*?)`")
	// What compilers add to scope a selector, and the wrappers with which authors escape that.
	scoping = regexp.MustCompile(
		`\[(?:data-v-|_ngcontent-|data-astro-cid-)[^\]]*\]|:where\(\.(?:svelte|s)-[\w-]+\)|\.svelte-\w+|\.s-[\w-]{10,}`,
	)
	escapeHatch = regexp.MustCompile(`:(?:deep|global|slotted)\(([^)]*)\)`)
	hostScope   = regexp.MustCompile(`\[_nghost-[^\]]*\]`)
	moduleClass = regexp.MustCompile(
		`\._([\w-]+?)_[a-z0-9]{5}_\d+|\.[\w-]+?-module__[\w-]{6}__([\w-]+)|\.[A-Za-z]+_([a-zA-Z][\w-]*?)__[\w-]{5}\b`,
	)
	combinator = regexp.MustCompile(`\s*([>+~])\s*`)
)

const maxDepth, maxSelectors = 50, 200

// Normalize takes out of a selector what a compiler adds, and what may be spelled in several ways.
func Normalize(selector string) string {
	selector = hostScope.ReplaceAllString(scoping.ReplaceAllString(selector, ""), ":host")
	selector = moduleClass.ReplaceAllString(escapeHatch.ReplaceAllString(selector, " $1"), ".$1$2$3")
	selector = combinator.ReplaceAllString(strings.Join(strings.Fields(selector), " "), "$1")
	return strings.NewReplacer(`"`, "", `'`, "", "::", ":").Replace(selector)
}

// IsStylesheet reports a file that holds nothing but styles.
func IsStylesheet(name string) bool {
	return slices.ContainsFunc(
		[]string{".css", ".scss", ".less", ".pcss"},
		func(suffix string) bool { return strings.HasSuffix(name, suffix) },
	)
}

// Parse lists the rules of a file.
func Parse(name, text string) []*Rule {
	if IsStylesheet(name) {
		return parse(text, 0, len(text))
	}
	var rules []*Rule
	for _, block := range styleBlock.FindAllStringSubmatchIndex(text, -1) {
		rules = append(rules, parse(text, max(block[2], block[4]), max(block[3], block[5]))...)
	}
	return rules
}

func parse(text string, from, to int) []*Rule {
	var rules []*Rule
	open := []*Rule{{declarations: map[string]string{}}}
	var statement strings.Builder
	start := -1
	for at := from; at < to; at++ {
		rest := text[at:to]
		skip := func(end string) int {
			if i := strings.Index(rest[1:], end); i >= 0 {
				return i + len(end)
			}
			return len(rest) - 1
		}
		switch c := rest[0]; {
		case strings.HasPrefix(rest, "/*"):
			at += skip("*/")
		case strings.HasPrefix(rest, "//") && (at == from || text[at-1] <= ' '):
			at += skip("\n")
		case c == '"' || c == '\'' || strings.HasPrefix(rest, "#{") || strings.HasPrefix(rest, "${"):
			length := skip(map[byte]string{'"': `"`, '\'': "'", '#': "}", '$': "}"}[c])
			statement.WriteString(rest[:length+1])
			at += length
		case c == '{' && len(open) < maxDepth:
			rule := nest(open[len(open)-1], strings.TrimSpace(statement.String()), max(start, from))
			rules, open, start = append(rules, rule), append(open, rule), -1
			statement.Reset()
		case c == ';' || c == '}':
			open[len(open)-1].add(strings.TrimSpace(statement.String()), max(start, from))
			statement.Reset()
			if c == '}' && len(open) > 1 {
				open = open[:len(open)-1]
			}
			start = -1
		default:
			statement.WriteByte(c)
			if start < 0 && c > ' ' {
				start = at
			}
		}
	}
	return rules
}

func (r *Rule) add(statement string, offset int) {
	if keyword, rest, _ := strings.Cut(
		statement,
		" ",
	); strings.HasPrefix(keyword, "@") &&
		!strings.HasSuffix(keyword, ":") {
		r.statements = append(r.statements, Statement{keyword, rest, offset})
	} else if property, value, ok := strings.Cut(
		statement,
		":",
	); ok {
		property, value = strings.TrimSpace(property), strings.TrimSpace(value)
		r.declarations[property], r.statements = value, append(r.statements, Statement{property, value, offset})
	}
}

func nest(parent *Rule, header string, offset int) *Rule {
	rule := &Rule{Offset: offset, declarations: map[string]string{}}
	if strings.HasPrefix(header, "@") {
		rule.selectors = parent.selectors
		return rule
	}
	for _, own := range splitList(header) {
		if len(parent.selectors) == 0 {
			rule.selectors = append(rule.selectors, Normalize(own))
		} else if !strings.Contains(own, "&") {
			own = "& " + own
		}
		for _, outer := range parent.selectors {
			if len(rule.selectors) < maxSelectors && len(outer)*strings.Count(own, "&") < 1000 {
				rule.selectors = append(rule.selectors, Normalize(strings.ReplaceAll(own, "&", outer)))
			}
		}
	}
	return rule
}

// splitList splits at the commas that are in no brackets.
func splitList(list string) []string {
	var parts []string
	depth, start := 0, 0
	for i, c := range list {
		depth += strings.Count("([", string(c)) - strings.Count(")]", string(c))
		if c == ',' && depth == 0 {
			parts, start = append(parts, strings.TrimSpace(list[start:i])), i+1
		}
	}
	return append(parts, strings.TrimSpace(list[start:]))
}

// Find returns the rule with a selector that agrees best with some declarations, and how well. It gives nil for a tie.
func Find(rules []*Rule, selector string, declarations map[string]string) (best *Rule, agreement int) {
	wanted := Normalize(selector)
	for _, rule := range rules {
		// The browser reports a natively nested selector as it was written.
		if !slices.ContainsFunc(rule.selectors, func(own string) bool {
			return own == wanted || strings.HasPrefix(wanted, "&") && strings.HasSuffix(own, wanted[1:])
		}) {
			continue
		}
		score := 1
		for property, value := range declarations {
			if written, ok := rule.declarations[property]; ok {
				score += 2
				if written == value {
					score++
				}
			}
		}
		if score > agreement {
			best, agreement = rule, score
		} else if score == agreement {
			best = nil
		}
	}
	return best, agreement
}
