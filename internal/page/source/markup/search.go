package markup

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Page is what a whole page shows.
type Page struct {
	Text    string   `json:"text"`
	Classes []string `json:"classes"`
	IDs     []string `json:"ids"`
	// Template is the file that the server's comments name around the element.
	Template string `json:"template"`

	// filesWith counts the searched files that have each class. One that many have says nothing of any.
	filesWith map[string]int
}

// File is the tags of one file, in their order.
type File struct {
	Name string
	Tags []*Tag
	// Bonus is added to the total of each of its tags.
	Bonus int
}

// Candidate is a tag that may have made an element.
type Candidate struct {
	Tag *Tag
	// File is an index into the searched files.
	File int
	// Local scores the element and what is around it. Total adds how much of the rest of the file the page shows.
	Local, Total int
}

const (
	// neighbourhood is how many tags on either side of a candidate are looked for in the page.
	neighbourhood    = 25
	maxCompared      = 40
	checkedAncestors = 2
	// maxWrappers is how many elements a helper or a script may have put between a tag and its parent.
	maxWrappers = 3
)

// Search scores every tag of some files against an element, the best first.
// Unlike Best it knows no file in advance, so it weighs what speaks against a tag as much as what speaks for it.
func Search(files []File, chain Chain, page Page) []Candidate {
	page.filesWith = countClasses(files)
	found := searchOne(files, chain, page)
	if len(found) == 0 {
		return nil
	}

	// If an ancestor is best explained by a tag whose content an expression writes, the element is a helper's,
	// however well it fits elsewhere.
	for level := 1; level < min(len(chain), checkedAncestors+1); level++ {
		ancestors := searchOne(files, chain[level:], page)
		if len(ancestors) == 0 || len(ancestors[0].Tag.Outputs) == 0 {
			continue
		}
		for i, candidate := range found {
			doubt := doubtOf(directAncestor(candidate.Tag, level), ancestors, chain[level])
			found[i].Local -= doubt
			found[i].Total -= doubt
		}
	}

	slices.SortStableFunc(found, byTotal)
	return found
}

// doubtOf says how much worse the tag that is written around a candidate explains an ancestor than the best one does.
func doubtOf(written *Tag, ancestors []Candidate, shape Shape) int {
	if written == nil {
		return 0
	}
	if rank := slices.IndexFunc(ancestors, func(c Candidate) bool { return c.Tag == written }); rank >= 0 {
		return 3 * max(0, ancestors[0].Local-ancestors[rank].Local)
	}
	if scoreAlone(written, shape) < 0 || !written.isNamed(shape) {
		return 4 // a script has changed the ancestor, or put another in between
	}
	return 30
}

// countClasses counts the files that have each class.
func countClasses(files []File) map[string]int {
	counts := map[string]int{}
	for _, file := range files {
		seen := map[string]bool{}
		for _, tag := range file.Tags {
			for _, class := range tag.Classes {
				if !seen[class] {
					seen[class] = true
					counts[class]++
				}
			}
		}
	}
	return counts
}

// directAncestor is the tag some levels above one, or nil if a component or the file's top comes first.
func directAncestor(tag *Tag, levels int) *Tag {
	for range levels {
		parent, direct := elementAround(tag)
		if !direct {
			return nil
		}
		tag = parent
	}
	return tag
}

func byTotal(a, b Candidate) int { return cmp.Compare(b.Total, a.Total) }

func searchOne(files []File, chain Chain, page Page) []Candidate {
	var found []Candidate
	for i, file := range files {
		for _, tag := range file.Tags {
			if score, ok := scoreInPlace(tag, chain); ok {
				found = append(found, Candidate{Tag: tag, File: i, Local: score, Total: score})
			}
		}
	}
	slices.SortStableFunc(found, byTotal)

	// Of many equal tags, any may be the one, so the cut falls between scores.
	for i := maxCompared; i < len(found); i++ {
		if found[i].Total < found[maxCompared-1].Total || i > 20*maxCompared {
			found = found[:i]
		}
	}

	for i, candidate := range found {
		file := files[candidate.File]
		found[i].Total += file.Bonus + page.Shows(file.Tags, candidate.Tag)
		if page.Template != "" && strings.HasSuffix("/"+file.Name, "/"+strings.TrimPrefix(page.Template, "/")) {
			found[i].Total += 20
		}
	}
	slices.SortStableFunc(found, byTotal)
	return found
}

// Shows scores how much of what is written around a tag is in the page.
func (p Page) Shows(tags []*Tag, around *Tag) int {
	index := max(0, slices.Index(tags, around))
	neighbours := tags[max(0, index-neighbourhood):min(len(tags), index+neighbourhood)]

	shown, missing := 0, 0
	for _, tag := range neighbours {
		present, absent := p.weighTag(tag)
		shown += present
		isAlwaysRendered := around.branch.implies(tag.branch) && tag.IsElement()
		if isAlwaysRendered {
			missing += 2 * absent
		}
	}
	return min(shown, 12) + shown/6 - min(missing, 40)
}

// weighTag adds up the marks of a tag that the page has, and those that it lacks.
func (p Page) weighTag(tag *Tag) (present, absent int) {
	count := func(isInPage bool, weight int) {
		if isInPage {
			present += weight
		} else {
			absent += weight
		}
	}

	if id, ok := tag.Attributes["id"]; ok {
		count(slices.Contains(p.IDs, id), 3)
	}

	hasRareClass := slices.ContainsFunc(tag.Classes, func(class string) bool { return p.filesWith[class] <= 3 })
	if hasAll := containsAll(p.Classes, tag.Classes); hasRareClass || !hasAll {
		count(hasAll, 1)
	}

	if i := slices.IndexFunc(tag.Texts, isTelling); i >= 0 {
		count(strings.Contains(p.Text, tag.Texts[i]), 2)
	}
	isShown := func(phrase string) bool { return isTelling(phrase) && strings.Contains(p.Text, phrase) }
	if slices.ContainsFunc(tag.Phrases, isShown) {
		present++
	}
	return present, absent
}

// isTelling reports a text that is unlikely to be in a page by chance.
func isTelling(text string) bool {
	return len(text) > 3 && strings.ContainsFunc(text, unicode.IsLetter)
}

// saysAny reports a text that holds one of some phrases. A phrase may be the key of a translation, such as nav.log_in.
func saysAny(text string, phrases []string) bool {
	if len(phrases) == 0 {
		return false
	}
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		if !strings.Contains(phrase, " ") {
			phrase = strings.ReplaceAll(keyPrefix.ReplaceAllString(phrase, ""), "_", " ")
		}
		return isTelling(phrase) && strings.Contains(text, strings.ToLower(phrase))
	})
}

var keyPrefix = regexp.MustCompile(`^(?:\w+\.\b)+|^(?:label|button|field)_`)

func containsAll(among, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(among, name) })
}
