package cssfile

import (
	"regexp"
	"strings"

	"github.com/tdewolff/parse/v2/css"
)

// Each level of nesting can multiply both the number of a rule's selectors and their length.
const (
	maxSelectors      = 200
	maxSelectorLength = 1000
)

var (
	// scoping is what Vue, Angular, Astro and Svelte add to a selector.
	scoping = regexp.MustCompile(
		`\[(?:data-v-|_ngcontent-|data-astro-cid-)[^\]]*\]|:where\(\.(?:svelte|s)-[\w-]+\)|\.svelte-\w+|\.s-[\w-]{10,}`,
	)
	// escapeHatch is a wrapper with which authors escape that scoping.
	escapeHatch = regexp.MustCompile(`:(?:deep|global|slotted)\(([^)]*)\)`)
	hostScope   = regexp.MustCompile(`\[_nghost-[^\]]*\]`)
	// moduleClass captures the written name in a class of a CSS module, as Vite, Turbopack and webpack spell it.
	moduleClass = regexp.MustCompile(
		`\._([\w-]+?)_[a-z0-9]{5}_\d+|\.[\w-]+?-module__[\w-]{6}__([\w-]+)|\.[A-Za-z]+_([a-zA-Z][\w-]*?)__[\w-]{5}\b`,
	)
	combinator       = regexp.MustCompile(`\s*([>+~])\s*`)
	optionalSpelling = strings.NewReplacer(`"`, "", `'`, "", "::", ":")
)

// Normalize takes out of a selector what a compiler adds, and what may be spelled in several ways.
func Normalize(selector string) string {
	selector = scoping.ReplaceAllString(selector, "")
	selector = hostScope.ReplaceAllString(selector, ":host")
	selector = escapeHatch.ReplaceAllString(selector, " $1")
	selector = moduleClass.ReplaceAllString(selector, ".$1$2$3")

	selector = strings.Join(strings.Fields(selector), " ")
	selector = combinator.ReplaceAllString(selector, "$1")
	return optionalSpelling.Replace(selector)
}

// nest writes out the selectors of a block's header, inside a block that has some selectors of its own.
func nest(outers []string, header string) []string {
	if strings.HasPrefix(header, "@") {
		return outers
	}

	var selectors []string
	for _, own := range split(header, css.CommaToken) {
		if len(outers) == 0 {
			selectors = append(selectors, Normalize(own))
			continue
		}
		if !strings.Contains(own, "&") {
			own = "& " + own
		}
		for _, outer := range outers {
			if len(selectors) < maxSelectors && len(outer)*strings.Count(own, "&") < maxSelectorLength {
				selectors = append(selectors, Normalize(strings.ReplaceAll(own, "&", outer)))
			}
		}
	}
	return selectors
}
