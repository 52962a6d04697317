package checkfile

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v4"

	"sightline/internal/base/scrub"
)

// Aliases can make a small file unfold without end.
const (
	maxNodes = 200_000
	maxDepth = 100
	// maxUnfolded is how many bytes the aliases of one file may add to it.
	maxUnfolded = 8 << 20
	// nodeBytes is what a node counts for beside its text. A file of nothing but tiny nodes costs so many times its size.
	nodeBytes = 4
)

// reader turns the nodes of one check into a request's JSON. The field decides what a value is, so an unquoted 007 stays text.
type reader struct {
	*source
	*loader
	scope
	including
	places places
	// referred lists the files that the check names.
	referred []string
	secrets  []string
	mistakes Mistakes
	visited  int
	// overflowed is set once the file has unfolded too far.
	overflowed bool
}

func (r *reader) fail(n *yaml.Node, format string, args ...any) {
	if len(r.mistakes) <= maxMistakes {
		r.mistakes = append(r.mistakes, r.mistake(n.Line, format, args...))
	}
}

// failAt names the place of a dotted path, or else of the check.
func (r *reader) failAt(path, format string, args ...any) {
	if !r.places.has(path) {
		path = ""
	}
	r.mistakes = append(r.mistakes, r.places[path].mistake(format, args...))
}

func (r *reader) keepSecret(value string) {
	if value != "" && !slices.Contains(r.secrets, value) {
		r.secrets = append(r.secrets, value)
	}
}

func (r *reader) hideSecrets(text string) string { return scrub.Hider(r.secrets)(text) }

// follow resolves an alias. It gives a null once the file has unfolded too far.
func (r *reader) follow(n *yaml.Node, depth int) *yaml.Node {
	target := cmp.Or(n.Alias, n)
	r.visited++
	r.unfolded += nodeBytes + len(target.Value)

	isTooLarge := r.visited > maxNodes || r.unfolded > nodeBytes*r.size+maxUnfolded
	if !r.overflowed && (isTooLarge || depth > maxDepth) {
		r.fail(n, "the file is too large or too deep, once its aliases are unfolded")
		r.overflowed = true
	}
	if r.overflowed {
		return &yaml.Node{Kind: yaml.ScalarNode, Line: n.Line, Value: "null"}
	}
	return target
}

// member is one entry of a map.
type member struct{ key, value *yaml.Node }

// members lists a map's own entries, and then those that it merges in with <<.
func (r *reader) members(n *yaml.Node, depth int) []member {
	var all []member
	var merged []*yaml.Node
	given := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key := r.follow(pair[0], depth)
		value := r.follow(pair[1], depth)
		switch isMerge := key.Value == "<<" && isUnquoted(key); {
		case !isMerge:
			all = append(all, member{key: key, value: pair[1]})
			given[plain(key.Value)] = true
		case value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		default:
			merged = append(merged, value)
		}
	}

	for _, from := range merged {
		for _, m := range r.mergedMembers(from, depth+1) {
			if name := plain(m.key.Value); !given[name] {
				all = append(all, m)
				given[name] = true
			}
		}
	}
	return all
}

func (r *reader) mergedMembers(from *yaml.Node, depth int) []member {
	from = r.follow(from, depth)
	if from.Kind != yaml.MappingNode {
		r.fail(from, "<< merges a map, and this is none")
		return nil
	}
	return r.members(from, depth)
}
