package source

import (
	"regexp"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/page/source/cssfile"
)

// Declared finds where one declaration of a rule is written. The subject is the element that the rule matches.
func (s *Subject) Declared(rule browser.Rule, d browser.Declaration, sheet browser.SheetInfo) Site {
	if rule.Selector == "" {
		return s.WordSite(d.Name+":", camelCase(d.Name)+":", "style")
	}
	isUtility := s.utilityClass(rule, sheet) != ""
	if sheet.MapURL != "" && !isUtility {
		// Some maps know only where each rule begins.
		if at, ok := s.mapped(s.mapOf(sheet), d.Line, d.Column); ok && mayDeclare(at.line(), d.Name) {
			return at.site()
		}
	}
	if at, ok := verbatim(s.filesOf(sheet), sheet, d.Line, d.Column); ok && !isUtility {
		return at.site()
	}
	site := s.ruleSite(rule, sheet)
	if at, ok := s.placeOf(site); ok {
		return at.statementOf(d).site()
	} else if site.File == "" && !isUtility && !isLibrary(sheet.URL) && !isLibrary(sheet.DevID) {
		return s.onlyDeclaration(d)
	}
	return site
}

func (p place) line() string {
	line, _, _ := strings.Cut(p.text[strings.LastIndexByte(p.text[:p.offset], '\n')+1:], "\n")
	return line
}

// mayDeclare allows for a name that a preprocessor has put together, or that a tool has given a prefix.
func mayDeclare(line, name string) bool {
	last := name[strings.LastIndexByte(name, '-')+1:]
	return strings.Contains(line, last+":") || strings.Contains(line, last+" :") ||
		strings.Contains(line, "}") && strings.Contains(line, "#{") ||
		strings.Contains(line, "@apply")
}

func camelCase(name string) string {
	words := strings.Split(name, "-")
	for i := 1; i < len(words); i++ {
		if words[i] != "" {
			words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
		}
	}
	return strings.Join(words, "")
}

// statementOf moves from the start of a rule to the statement in it that gives a declaration.
func (p place) statementOf(d browser.Declaration) place {
	rules := p.rules()
	at := slices.IndexFunc(
		rules,
		func(r *cssfile.Rule) bool { return !strings.Contains(between(p.text, r.Offset, p.offset), "\n") },
	)
	if exact := slices.IndexFunc(rules, func(r *cssfile.Rule) bool { return r.Offset == p.offset }); exact >= 0 {
		at = exact
	} else if at < 0 {
		return p
	}
	best, bestScore := p, 0
	for _, statement := range rules[at].Statements() {
		score := 0
		switch {
		case statement.Name == d.Name && sameValue(statement.Value, d.Value):
			score = 4
		case statement.Name == d.Name:
			score = 3
		case strings.HasSuffix(d.Name, "-"+statement.Name) && d.Name[0] == '-':
			score = 2
		case statement.Name == "@apply" || statement.Name == "@include":
			score = 1
		}
		if score > 0 && score >= bestScore {
			best, bestScore = place{p.file, statement.Offset}, score
		}
	}
	return best
}

var spelling = strings.NewReplacer(" ", "", "\n", "", "\t", "", "!important", "", "'", `"`, "0.", ".")

func bare(value string) string { return strings.ToLower(spelling.Replace(value)) }

func sameValue(a, b string) bool { return bare(a) == bare(b) }

// onlyDeclaration finds one whose rule a tool has made, as Tailwind does of @theme.
func (s *Subject) onlyDeclaration(d browser.Declaration) Site {
	var found []place
	for _, f := range s.styleFiles() {
		for _, rule := range f.rules() {
			for _, statement := range rule.Statements() {
				if statement.Name == d.Name && sameValue(statement.Value, d.Value) {
					found = append(found, place{f, statement.Offset})
				}
			}
		}
	}
	if len(found) != 1 {
		return Site{}
	}
	return found[0].site()
}

// WordSite is where the first of some words stands in or just after the element's tag. Failing that, it is the element's own place.
func (s *Subject) WordSite(words ...string) Site {
	const reach = 800
	for _, word := range words {
		for _, site := range []Site{s.Location.Lead(), s.Location.Site} {
			at, ok := s.placeOf(site)
			if !ok || word == "" {
				continue
			}
			if i := strings.Index(at.text[at.offset:min(len(at.text), at.offset+reach)], word); i >= 0 {
				return place{at.file, at.offset + i}.site()
			} else if len(word) > 8 && strings.Count(at.text, word) == 1 {
				return place{at.file, strings.Index(at.text, word)}.site()
			}
		}
	}
	return s.Location.Lead()
}

// Tailwind wraps each colour of a shadow, so that another class can replace it.
var shadowColour = regexp.MustCompile(`var\(--tw-[a-z-]+-color,((?:[^()]|\([^()]*\))*)\)`)

// Token finds the one variable of the project's styles that a tool has written into a value, as Tailwind does with @theme inline.
// Its value is in the new one, and was not in the old.
func (s *Subject) Token(was, is string) (name string, site Site) {
	was, is = shadowColour.ReplaceAllString(was, "$1"), shadowColour.ReplaceAllString(is, "$1")
	count := 0
	for _, f := range s.styleFiles() {
		for _, rule := range f.rules() {
			for _, statement := range rule.Statements() {
				value := bare(statement.Value)
				if strings.HasPrefix(statement.Name, "--") && len(value) > 2 && strings.Contains(bare(is), value) &&
					!strings.Contains(bare(was), value) {
					count, name, site = count+1, statement.Name, place{f, statement.Offset}.site()
				}
			}
		}
	}
	if count != 1 {
		return "", Site{}
	}
	return name, site
}
