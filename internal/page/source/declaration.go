package source

import (
	"iter"
	"regexp"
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
	if !isUtility {
		// Some maps know only where each rule begins.
		if at, ok := s.mappedInSheet(sheet, d.Line, d.Column); ok && mayDeclare(at.line(), d.Name) {
			return at.site()
		}
		if at, ok := verbatim(s.filesOf(sheet), sheet, d.Line, d.Column); ok {
			return at.site()
		}
	}

	site := s.RuleSite(rule, sheet)
	if at, ok := s.placeOf(site); ok {
		return at.statementOf(d).site()
	}
	if site.File == "" && !isUtility && !isLibrarySheet(sheet) {
		return s.onlyDeclaration(d)
	}
	return site
}

// mayDeclare allows for a name that a preprocessor has put together, or that a tool has given a prefix.
func mayDeclare(line, name string) bool {
	lastWord := name[strings.LastIndexByte(name, '-')+1:]
	if strings.Contains(line, lastWord+":") || strings.Contains(line, lastWord+" :") {
		return true
	}
	interpolates := strings.Contains(line, "#{") && strings.Contains(line, "}")
	return interpolates || strings.Contains(line, "@apply")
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
	rule := p.rule()
	if rule == nil {
		return p
	}

	var best leaders[place]
	for _, statement := range rule.Statements {
		if score := likeness(statement, d); score > 0 {
			best.offer(p.placeAt(statement.Offset), score)
		}
	}
	if best.values == nil {
		return p
	}
	return best.values[len(best.values)-1]
}

// likeness says how sure it is that a statement gives a declaration. It is 0 if it cannot.
func likeness(statement cssfile.Statement, d browser.Declaration) int {
	wasPrefixed := strings.HasPrefix(d.Name, "-") && strings.HasSuffix(d.Name, "-"+statement.Name)
	switch {
	case isSame(statement, d):
		return 4
	case statement.Name == d.Name:
		return 3
	case wasPrefixed:
		return 2
	case statement.Name == "@apply", statement.Name == "@include":
		return 1
	}
	return 0
}

func isSame(statement cssfile.Statement, d browser.Declaration) bool {
	return statement.Name == d.Name && plainSpelling(statement.Value) == plainSpelling(d.Value)
}

var spelling = strings.NewReplacer(" ", "", "\n", "", "\t", "", "!important", "", "'", `"`, "0.", ".")

// plainSpelling takes out of a value what a minifier may change.
func plainSpelling(value string) string { return strings.ToLower(spelling.Replace(value)) }

// statements gives every statement of the project's styles, with its place.
func (s *Subject) statements() iter.Seq2[cssfile.Statement, place] {
	return func(yield func(cssfile.Statement, place) bool) {
		for _, f := range s.styleFiles() {
			for _, rule := range f.rules() {
				for _, statement := range rule.Statements {
					if !yield(statement, f.placeAt(statement.Offset)) {
						return
					}
				}
			}
		}
	}
}

// onlyDeclaration finds one whose rule a tool has made, as Tailwind does of @theme.
func (s *Subject) onlyDeclaration(d browser.Declaration) Site {
	var found []place
	for statement, at := range s.statements() {
		if isSame(statement, d) {
			found = append(found, at)
		}
	}
	if len(found) != 1 {
		return Site{}
	}
	return found[0].site()
}

// WordSite is where the first of some words stands in or just after the element's tag.
// Failing that, it is the element's own place.
func (s *Subject) WordSite(words ...string) Site {
	for _, word := range words {
		for _, site := range []Site{s.Location.Lead(), s.Location.Site} {
			if at, ok := s.wordNear(site, word); ok {
				return at.site()
			}
		}
	}
	return s.Location.Lead()
}

func (q *query) wordNear(site Site, word string) (place, bool) {
	const reach, shortestUnique = 800, 9

	at, ok := q.placeOf(site)
	if !ok || word == "" {
		return place{}, false
	}
	if i := strings.Index(at.ahead(reach), word); i >= 0 {
		return at.placeAt(at.offset + i), true
	}
	if len(word) < shortestUnique {
		return place{}, false
	}
	return at.within(word, 0)
}

// Tailwind wraps each colour of a shadow, so that another class can replace it.
var shadowColour = regexp.MustCompile(`var\(--tw-[a-z-]+-color,((?:[^()]|\([^()]*\))*)\)`)

// Token finds the one variable of the project's styles that a tool has written into a value,
// as Tailwind does with @theme inline. Its value is in the new one, and was not in the old.
func (s *Subject) Token(was, is string) (name string, site Site) {
	was = plainSpelling(shadowColour.ReplaceAllString(was, "$1"))
	is = plainSpelling(shadowColour.ReplaceAllString(is, "$1"))

	var found []place
	for statement, at := range s.statements() {
		value := plainSpelling(statement.Value)
		isNew := len(value) > 2 && strings.Contains(is, value) && !strings.Contains(was, value)
		if isNew && strings.HasPrefix(statement.Name, "--") {
			name = statement.Name
			found = append(found, at)
		}
	}
	if len(found) != 1 {
		return "", Site{}
	}
	return name, found[0].site()
}
