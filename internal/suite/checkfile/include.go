package checkfile

import (
	"errors"
	"maps"
	"slices"

	"go.yaml.in/yaml/v4"

	"sightline/internal/base/schema"
	"sightline/internal/base/userfile"
)

const includeAction = "include"

// including is where a reader stands among the files of shared steps.
type including struct {
	// chain leads from the check's file to the one that is being read.
	chain []string
	// with holds the variables that the includes on that chain have given.
	with map[string]any
	// shared keeps each file as it was parsed, so that the limit on unfolding counts every use of it.
	shared map[string]sharedSteps
}

type sharedSteps struct {
	source *source
	steps  []*yaml.Node
}

// into is where a reader stands inside a file that is included with some variables.
func (outer including) into(file string, given map[string]any) including {
	inner := including{chain: append(slices.Clone(outer.chain), file), with: map[string]any{}, shared: outer.shared}
	maps.Copy(inner.with, outer.with)
	maps.Copy(inner.with, given)
	return inner
}

// include appends the steps of the file that a step names.
func (r *reader) include(items []any, n *yaml.Node, step map[string]any, list *schema.Schema, path []string) []any {
	written, _ := step["file"].(string)
	if written == "" {
		r.fail(n, "include needs file")
		return items
	}
	file := beside(r.path, written)
	r.referred = append(r.referred, file)
	if slices.ContainsFunc(r.chain, func(outer string) bool { return SameFile(outer, file) }) {
		r.fail(n, "include leads in a circle, back to %s", file)
		return items
	}

	included, err := r.readShared(file)
	if mistake, isInFile := errors.AsType[Mistake](err); isInFile {
		r.mistakes = append(r.mistakes, mistake)
		return items
	}
	if err != nil {
		r.fail(n, "the steps cannot be included: %v", err)
		return items
	}

	outerSource := r.source
	outer := r.including
	given, _ := step["with"].(map[string]any)
	r.source = included.source
	r.including = outer.into(file, given)
	items = r.appendItems(items, included.steps, list, path)
	r.source = outerSource
	r.including = outer
	return items
}

func (r *reader) readShared(file string) (sharedSteps, error) {
	// Only an absolute path is never taken for standard input.
	absolute := Absolute(file)
	if known, ok := r.shared[absolute]; ok {
		return known, nil
	}
	text, err := userfile.ReadText(absolute)
	if err != nil {
		return sharedSteps{}, err
	}
	s, documents, err := parse(file, text)
	if err != nil {
		return sharedSteps{}, err
	}
	if len(documents) != 1 || documents[0].Kind != yaml.SequenceNode || len(documents[0].Content) == 0 {
		return sharedSteps{}, errors.New(file + " must hold one list of steps, and nothing else")
	}

	r.shared[absolute] = sharedSteps{source: s, steps: documents[0].Content}
	return r.shared[absolute], nil
}
