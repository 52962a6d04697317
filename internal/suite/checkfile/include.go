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
	list   *yaml.Node
}

// include appends the steps of the file that a step names.
func (r *reader) include(items []any, n *yaml.Node, step map[string]any, s *schema.Schema, path []string) []any {
	written, _ := step["file"].(string)
	if written == "" {
		r.fail(n, "include needs file")
		return items
	}
	file := r.beside(written)
	r.referred = append(r.referred, file)
	if slices.ContainsFunc(r.chain, func(outer string) bool { return SameFile(outer, file) }) {
		r.fail(n, "include leads in a circle, back to %s", file)
		return items
	}
	steps, err := r.readShared(file)
	if mistake, ok := errors.AsType[Mistake](err); ok {
		r.mistakes = append(r.mistakes, mistake)
		return items
	} else if err != nil {
		r.fail(n, "the steps cannot be included: %v", err)
		return items
	}
	source, chain, with := r.source, r.chain, r.with
	defer func() { r.source, r.chain, r.with = source, chain, with }()
	given, _ := step["with"].(map[string]any)
	r.source, r.chain, r.with = steps.source, append(chain, file), map[string]any{}
	maps.Copy(r.with, with)
	maps.Copy(r.with, given)
	return r.list(items, steps.list, s, path)
}

func (r *reader) readShared(file string) (sharedSteps, error) {
	if known, ok := r.shared[key(file)]; ok {
		return known, nil
	}
	text, err := userfile.ReadText(key(file))
	if err != nil {
		return sharedSteps{}, err
	}
	s, documents, err := parse(file, text)
	if err != nil {
		return sharedSteps{}, err
	} else if len(documents) != 1 || documents[0].Kind != yaml.SequenceNode || len(documents[0].Content) == 0 {
		return sharedSteps{}, errors.New(file + " must hold one list of steps, and nothing else")
	}
	if r.shared == nil {
		r.shared = map[string]sharedSteps{}
	}
	r.shared[key(file)] = sharedSteps{s, documents[0]}
	return r.shared[key(file)], nil
}
