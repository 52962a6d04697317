// Package cssfile finds a rule of a served stylesheet in the file that it was compiled from:
// CSS, SCSS, Less, or the style block of a component.
package cssfile

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/css"
)

const maxDepth = 50

// Rule is one block of a file, with its selectors resolved through any nesting.
type Rule struct {
	Offset int
	// Statements are its own declarations, and lines such as @apply and @include, in order.
	Statements []Statement

	selectors []string
}

// Statement is one declaration of a rule. For an at-rule, Name is its keyword.
type Statement struct {
	Name, Value string
	Offset      int
}

// IsStylesheet reports a file that holds nothing but styles.
func IsStylesheet(name string) bool {
	return slices.Contains([]string{".css", ".scss", ".less", ".pcss"}, path.Ext(name))
}

// styleBlock captures the content of a <style> element, or else of a template string of styles.
var styleBlock = regexp.MustCompile("(?s)<style[^>]*>(.*?)</style>|(?:styles:\\s*\\[?\\s*|css)`(.*?)`")

// Parse lists the rules of a file.
func Parse(name, text string) []*Rule {
	if IsStylesheet(name) {
		return parseBlock(text, 0)
	}

	var rules []*Rule
	for _, groups := range styleBlock.FindAllStringSubmatchIndex(text, -1) {
		// The group that did not match is at -1.
		start := max(groups[2], groups[4])
		end := max(groups[3], groups[5])
		rules = append(rules, parseBlock(text[start:end], start)...)
	}
	return rules
}

// parser gathers tokens until a brace or a semicolon says what they were.
type parser struct {
	rules []*Rule
	// open holds the rules around the current token, after one that stands for the top level.
	open    []*Rule
	pending strings.Builder
	// start is the offset of the pending text.
	start int
}

// parseBlock reads styles that begin at an offset of their file.
func parseBlock(text string, offset int) []*Rule {
	p := parser{open: []*Rule{{}}}
	for t := range tokens(text) {
		p.take(t, offset+t.offset)
	}
	return p.rules
}

func (p *parser) take(t token, offset int) {
	if p.pending.Len() == 0 {
		p.start = offset
		if t.kind == css.WhitespaceToken {
			return
		}
	}

	current := p.open[len(p.open)-1]
	switch {
	case t.kind == css.LeftBraceToken && len(p.open) < maxDepth:
		rule := &Rule{Offset: p.start, selectors: nest(current.selectors, p.flush())}
		p.rules = append(p.rules, rule)
		p.open = append(p.open, rule)
	case t.kind == css.SemicolonToken:
		current.add(p.flush(), p.start)
	case t.kind == css.RightBraceToken:
		current.add(p.flush(), p.start)
		p.open = p.open[:max(1, len(p.open)-1)]
	default:
		p.pending.WriteString(t.text)
	}
}

func (p *parser) flush() string {
	defer p.pending.Reset()
	return strings.TrimSpace(p.pending.String())
}

func (r *Rule) add(statement string, offset int) {
	// In Less, "@name: value" is a variable.
	keyword, rest, _ := strings.Cut(statement, " ")
	if strings.HasPrefix(keyword, "@") && !strings.HasSuffix(keyword, ":") {
		r.Statements = append(r.Statements, Statement{Name: keyword, Value: rest, Offset: offset})
		return
	}

	if property, value, ok := strings.Cut(statement, ":"); ok {
		declaration := Statement{Name: strings.TrimSpace(property), Value: strings.TrimSpace(value), Offset: offset}
		r.Statements = append(r.Statements, declaration)
	}
}

// Find returns the rule with a selector that agrees best with some declarations, and how well. It gives nil for a tie.
func Find(rules []*Rule, selector string, declarations map[string]string) (best *Rule, agreement int) {
	wanted := Normalize(selector)
	for _, rule := range rules {
		if !rule.hasSelector(wanted) {
			continue
		}
		switch score := rule.agreementWith(declarations); {
		case score > agreement:
			best, agreement = rule, score
		case score == agreement:
			best = nil
		}
	}
	return best, agreement
}

func (r *Rule) hasSelector(wanted string) bool {
	// The browser reports a natively nested selector as it was written.
	ending, isNested := strings.CutPrefix(wanted, "&")
	return slices.ContainsFunc(r.selectors, func(own string) bool {
		return own == wanted || isNested && strings.HasSuffix(own, ending)
	})
}

// agreementWith gives 1 for the selector, 2 for each property that the rule has, and 1 more for the same value.
func (r *Rule) agreementWith(declarations map[string]string) int {
	written := map[string]string{}
	for _, statement := range r.Statements {
		written[statement.Name] = statement.Value
	}

	score := 1
	for property, value := range declarations {
		own, ok := written[property]
		if !ok {
			continue
		}
		score += 2
		if own == value {
			score++
		}
	}
	return score
}
