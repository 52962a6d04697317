package source

import (
	"crypto/sha256"
	"path"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/page/source/cssfile"
	"sightline/internal/page/source/project"
)

const maxSearchedSheets = 150

// RuleSite finds where a rule that matches the subject is written.
func (s *Subject) RuleSite(rule browser.Rule, sheet browser.SheetInfo) Site {
	if sheet.ByScript && sheet.MapURL == "" {
		return s.scriptedRuleSite(rule)
	}

	// A utility class is generated from the markup that uses it, so a map or a library's name says nothing of it.
	class := s.utilityClass(rule, sheet)
	if class == "" {
		if at, ok := s.mappedRule(rule, sheet); ok {
			return at.site()
		}
	}

	ownFiles := s.filesOf(sheet)
	if at, ok := verbatim(ownFiles, sheet, rule.Line, rule.Column); ok {
		return at.site()
	}
	if class == "" && isLibrarySheet(sheet) {
		return Site{}
	}

	if at, ok := findRule(ownFiles, rule); ok {
		return at.site()
	}
	if at, ok := findRule(s.styleFiles(), rule); ok {
		return at.site()
	}
	if class != "" {
		return s.classSite(class)
	}
	return Site{}
}

func isLibrarySheet(sheet browser.SheetInfo) bool {
	return isLibrary(sheet.DevID) || isLibrary(sheet.URL)
}

func (q *query) mappedRule(rule browser.Rule, sheet browser.SheetInfo) (place, bool) {
	at, ok := q.mappedInSheet(sheet, rule.Line, rule.Column)
	if !ok || at.rule() != nil {
		return at, ok
	}
	// Scoping rewrites a sheet after its map was made, so the map may be right about the file alone.
	return findRule([]*file{at.file}, rule)
}

func (q *query) mappedInSheet(sheet browser.SheetInfo, line, column int) (place, bool) {
	if sheet.MapURL == "" {
		return place{}, false
	}
	hash := sha256.Sum256([]byte(sheet.Text))
	return q.mapped(q.loadMap(string(hash[:]), sheet.MapURL, sheet.URL), line, column)
}

// rule is the one that begins at the place, or else the first that begins on its line. It may be nil.
func (p place) rule() *cssfile.Rule {
	var onLine *cssfile.Rule
	start := p.lineStart()
	end := start + len(p.line())
	for _, rule := range p.rules() {
		if rule.Offset == p.offset {
			return rule
		}
		if onLine == nil && start <= rule.Offset && rule.Offset <= end {
			onLine = rule
		}
	}
	return onLine
}

// filesOf lists the files that a sheet may have been served from.
func (q *query) filesOf(sheet browser.SheetInfo) []*file {
	if sheet.DevID == "" && sheet.URL != "" {
		return q.servedFiles(sheet.URL)
	}
	if sheet.DevID == "" {
		return nil
	}
	if f := q.openNamed(sheet.DevID); f != nil {
		return []*file{f}
	}
	return nil
}

// verbatim finds a place of a sheet in the file that holds the sheet as it was served.
func verbatim(files []*file, sheet browser.SheetInfo, line, column int) (place, bool) {
	text := project.Normalize(sheet.Text)
	offset, ok := offsetOf(text, line, column)
	if !ok {
		return place{}, false
	}
	for _, f := range files {
		if at, ok := f.within(text, offset); ok {
			return at, true
		}
	}
	return place{}, false
}

// findRule searches files for the selector, and wants agreement on a property and one best answer.
func findRule(files []*file, rule browser.Rule) (place, bool) {
	declarations := map[string]string{}
	for _, d := range rule.Declarations {
		declarations[d.Name] = d.Value
	}

	const selectorAlone = 1
	var found place
	best := selectorAlone
	for _, f := range files {
		match, agreement := cssfile.Find(f.rules(), rule.Selector, declarations)
		if agreement < best {
			continue
		}
		found = place{}
		if agreement > best && match != nil {
			found = f.placeAt(match.Offset)
		}
		best = agreement
	}
	return found, found.file != nil
}

// styleFiles are where a rule may be when its sheet names no file, or only the one that imports it.
func (s *Subject) styleFiles() []*file {
	if s.root.Dir == "" {
		return nil
	}

	names := slices.DeleteFunc(slices.Clone(s.index().files), func(name string) bool {
		return !cssfile.IsStylesheet(name) && !s.isOwnFile(name)
	})
	var files []*file
	for _, name := range names[:min(len(names), maxSearchedSheets)] {
		if f := s.read(name); f != nil {
			files = append(files, f)
		}
	}
	return files
}

// isOwnFile reports the file of the subject's tag, or that of its component beside it.
func (s *Subject) isOwnFile(name string) bool {
	if name == s.Location.File {
		return true
	}
	return path.Dir(name) == path.Dir(s.Location.File) && strings.HasSuffix(name, "/"+path.Base(s.hints.File))
}
