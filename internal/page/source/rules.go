package source

import (
	"crypto/sha256"
	"path"
	"regexp"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/page/source/cssfile"
	"sightline/internal/page/source/project"
)

const (
	maxRules, maxProperties = 16, 24
	maxSearchedSheets       = 150
)

// Rules lists the CSS rules that win at least one property on the element, the strongest first.
func (s *Subject) Rules() []Rule {
	matched, _ := s.handle.Rules(s.ctx)
	sheets := map[string]browser.SheetInfo{}
	var rules []Rule
	for i, won := range winners(matched) {
		if len(won) == 0 || len(rules) == maxRules {
			continue
		}
		from := matched[len(matched)-1-i]
		rule := Rule{Selector: scrub.Names(from.Selector, 200), Properties: map[string]string{}}
		for _, d := range won[:min(len(won), maxProperties)] {
			rule.Properties[scrub.Untrusted(d.Name, 60)] = scrub.Untrusted(
				relativeURL.ReplaceAllString(d.Value, "$1"),
				120,
			)
		}
		if id := from.Sheet.ID(); id != "" {
			if _, read := sheets[id]; !read {
				sheets[id], _ = from.Sheet.Info(s.ctx)
			}
			site := s.ruleSite(from, sheets[id])
			rule.File, rule.Line = site.File, site.Line
		} else if from.Selector == "" {
			rule.Selector, rule.File, rule.Line = "style attribute", s.Location.File, s.Location.Line
		}
		rules = append(rules, rule)
	}
	return rules
}

var relativeURL = regexp.MustCompile(`(url\([^)?#]*)[?#][^)"']*`)

// winners gives the declarations that each rule wins, for the rules in reverse order.
func winners(matched []browser.Rule) [][]browser.Declaration {
	won := make([][]browser.Declaration, len(matched))
	taken := map[string]bool{}
	for _, important := range []bool{true, false} {
		for i, rule := range slices.Backward(matched) {
			for _, d := range slices.Backward(rule.Declarations) {
				if d.Invalid || d.Important != important ||
					!slices.ContainsFunc(d.Longhands, func(name string) bool { return !taken[name] }) {
					continue
				}
				for _, name := range d.Longhands {
					taken[name] = true
				}
				if !strings.HasPrefix(d.Name, "--tw-") {
					won[len(matched)-1-i] = append(won[len(matched)-1-i], d)
				}
			}
		}
	}
	return won
}

func (s *Subject) ruleSite(rule browser.Rule, sheet browser.SheetInfo) Site {
	// A utility class is generated from the markup that uses it, so that is the line to change.
	class := s.utilityClass(rule, sheet)
	if sheet.ByScript && sheet.MapURL == "" {
		return s.scriptedRuleSite(rule)
	}
	if sheet.MapURL != "" && class == "" {
		if at, ok := s.mapped(s.mapOf(sheet), rule.Line, rule.Column); ok {
			// Scoping rewrites a sheet after its map was made, so the map may be right about the file alone.
			if slices.ContainsFunc(
				at.rules(),
				func(r *cssfile.Rule) bool { return !strings.Contains(between(at.text, r.Offset, at.offset), "\n") },
			) {
				return at.site()
			} else if at, ok = findRule(
				[]*file{at.file},
				rule,
			); ok {
				return at.site()
			}
		}
	}
	named := s.filesOf(sheet)
	if at, ok := verbatim(named, sheet, rule.Line, rule.Column); ok {
		return at.site()
	}
	if class == "" && (isLibrary(sheet.DevID) || isLibrary(sheet.URL)) {
		return Site{}
	}
	if at, ok := findRule(named, rule); ok {
		return at.site()
	} else if at, ok := findRule(s.styleFiles(), rule); ok {
		return at.site()
	} else if class != "" {
		return s.classSite(class)
	}
	return Site{}
}

func (q *query) mapOf(sheet browser.SheetInfo) loadedMap {
	hash := sha256.Sum256([]byte(sheet.Text))
	return q.loadMap(string(hash[:]), sheet.MapURL, sheet.URL)
}

// filesOf lists the files that a sheet may have been served from.
func (q *query) filesOf(sheet browser.SheetInfo) []*file {
	if sheet.DevID != "" {
		if f, _ := q.open(pathOf(sheet.DevID, ""), nil); f != nil {
			return []*file{f}
		}
	} else if sheet.URL != "" {
		return q.servedFiles(sheet.URL)
	}
	return nil
}

// verbatim finds a place of a sheet in the file that holds the sheet as it was served.
func verbatim(files []*file, sheet browser.SheetInfo, line, column int) (place, bool) {
	text := project.Normalize(sheet.Text)
	offset, inText := offsetOf(text, line, column)
	for _, f := range files {
		if inText && strings.Count(f.text, text) == 1 {
			return place{f, strings.Index(f.text, text) + offset}, true
		}
	}
	return place{}, false
}

func between(text string, a, b int) string { return text[min(a, b):max(a, b)] }

// findRule searches files for the selector, and wants agreement on a property and one best answer.
func findRule(files []*file, rule browser.Rule) (found place, ok bool) {
	declarations := map[string]string{}
	for _, d := range rule.Declarations {
		declarations[d.Name] = d.Value
	}
	best := 1
	for _, f := range files {
		if match, agreement := cssfile.Find(f.rules(), rule.Selector, declarations); agreement > best && match != nil {
			found, ok, best = place{f, match.Offset}, true, agreement
		} else if agreement >= best {
			ok, best = false, agreement
		}
	}
	return found, ok
}

// styleFiles are where a rule may be when its sheet names no file, or only the one that imports it.
func (s *Subject) styleFiles() []*file {
	var files []*file
	if s.root.Dir == "" {
		return nil
	}
	for _, name := range s.index().files {
		ownFile := name == s.Location.File ||
			path.Dir(name) == path.Dir(s.Location.File) && strings.HasSuffix(name, "/"+path.Base(s.hints.File))
		if len(files) < maxSearchedSheets && (cssfile.IsStylesheet(name) || ownFile) {
			if f := s.read(name); f != nil {
				files = append(files, f)
			}
		}
	}
	return files
}
