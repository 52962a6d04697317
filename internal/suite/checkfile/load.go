package checkfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
)

const maxMistakes = 20

// Options are what a run adds to its files.
type Options struct {
	// BaseURL is a whole address, or empty.
	BaseURL string
	// These are for the checks that name none.
	StorageState                     string
	Viewports, Devices, ColorSchemes []string
	Getenv                           func(string) (string, bool)
	// EnvFiles give the variables that Getenv lacks. A later one wins.
	EnvFiles []string
	// Warn, if set, is told of what is likely not meant, such as a file in a folder that is no check.
	Warn func(message string)
	// Uses, if set, is told of each file that the checks are made from.
	Uses func(path string)
}

// file is what was read from one path.
type file struct {
	checks   []*Check
	mistakes Mistakes
	// foreign marks a file that has nothing of a check about it.
	foreign bool
}

type loader struct {
	Options
	files    map[string]*file
	order    []string
	referred map[string]bool
	// dotenvs holds the variables of each file that was looked for.
	dotenvs map[string]dotenv
	warned  map[string]bool
}

func newLoader(options Options) *loader {
	return &loader{
		Options:  options,
		files:    map[string]*file{},
		referred: map[string]bool{},
		dotenvs:  map[string]dotenv{},
		warned:   map[string]bool{},
	}
}

func (l *loader) warn(message string) {
	if l.Warn != nil && !l.warned[message] {
		l.warned[message] = true
		l.Warn(message)
	}
}

func (l *loader) uses(path string) {
	if l.Uses != nil {
		l.Uses(path)
	}
}

// Load reads files, and the files in folders. If any has a mistake, the error is Mistakes.
func Load(paths []string, options Options) (checks []*Check, err error) {
	l := newLoader(options)
	for _, path := range l.EnvFiles {
		if err := l.dotenv(path).err; err != nil {
			return nil, fault.New(fault.Invalid, "in --env-file, %v", err)
		}
	}
	var found []string
	for _, path := range paths {
		inside, err := list(path)
		if err != nil {
			return nil, err
		}
		found = append(found, inside...)
	}
	for _, path := range found {
		l.read(path)
	}
	for _, path := range found {
		f := l.files[key(path)]
		if named := slices.Contains(paths, path); !named && (f.foreign || l.referred[key(path)]) {
			f.checks, f.mistakes = nil, nil
			if !l.referred[key(path)] {
				l.warn(path + " is skipped, since it has no url and no steps")
			}
		} else if len(f.checks) > 0 && !slices.Contains(checks, f.checks[0]) {
			checks = append(checks, f.checks...)
		}
	}
	var mistakes Mistakes
	for _, name := range l.order {
		mistakes = append(mistakes, l.files[name].mistakes...)
	}
	mistakes = slices.Compact(append(mistakes, conflicts(checks)...))
	if len(mistakes) > 0 {
		return nil, mistakes[:min(len(mistakes), maxMistakes)]
	} else if len(checks) == 0 {
		return nil, fault.New(
			fault.Invalid,
			"there are no checks in %s; a check is a .yaml, .yml or .json file with a url and steps",
			strings.Join(paths, ", "),
		)
	}
	return checks, nil
}

func key(path string) string {
	whole, _ := filepath.Abs(path)
	return whole
}

func list(root string) (paths []string, err error) {
	if info, err := os.Stat(root); err != nil {
		return nil, fault.New(fault.Invalid, "%s cannot be read: %v", root, errors.Unwrap(err))
	} else if !info.IsDir() {
		return []string{root}, nil
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fault.New(fault.Invalid, "in %s, %v", root, err)
		}
		hidden := path != "." && strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() && (hidden || entry.Name() == "node_modules") {
			return fs.SkipDir
		} else if !entry.IsDir() && !hidden && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))) {
			paths = append(paths, filepath.Join(root, path))
		}
		return nil
	})
	return paths, err
}

// read reads a file once, and then the files that its checks sign in with.
func (l *loader) read(path string) *file {
	f := l.files[key(path)]
	if f != nil {
		return f
	}
	f = &file{}
	l.files[key(path)], l.order = f, append(l.order, key(path))
	l.uses(path)
	text, err := userfile.ReadText(path)
	if err == nil {
		err = l.parse(f, path, text)
	}
	if mistake, ok := errors.AsType[Mistake](err); ok {
		f.mistakes = append(f.mistakes, mistake)
	} else if err != nil {
		f.mistakes = append(f.mistakes, Mistake{path, 1, strings.TrimPrefix(err.Error(), path+" ")})
	}
	for _, c := range f.checks {
		if c.login == "" {
			continue
		} else if !exists(c.login) {
			f.mistakes = append(
				f.mistakes,
				c.Blame(fault.New(fault.Invalid, "storage_state names %s, which does not exist", c.login)),
			)
		} else if login := l.read(c.login).checks; len(login) > 0 {
			c.Login = login[0]
			if login[len(login)-1].Line != c.Login.Line {
				f.mistakes = append(
					f.mistakes,
					c.Blame(
						fault.New(fault.Invalid, "storage_state names %s, which holds more than one check", c.login),
					),
				)
			}
			c.Secrets = slices.Concat(c.Secrets, c.Login.Secrets)
		}
	}
	return f
}

func (l *loader) parse(f *file, path, text string) error {
	s, documents, err := parse(path, text)
	if err != nil {
		return err
	}
	var nodes []*yaml.Node
	for _, document := range documents {
		if document.Kind == yaml.SequenceNode {
			nodes = append(nodes, document.Content...)
		} else {
			nodes = append(nodes, document)
		}
	}
	f.foreign = len(documents) > 0 && !slices.ContainsFunc(nodes, resemblesCheck)
	if len(nodes) == 0 {
		return s.mistake(1, "the file holds no check; give it a url and steps")
	} else if hasKey(nodes[0], "action") {
		return s.mistake(
			nodes[0].Line,
			"this is a step; a check is a map with a url, and its steps under steps:, and no check that is read includes this file",
		)
	}
	for i, node := range nodes {
		name := stem(path)
		if len(nodes) > 1 {
			name += fmt.Sprint(" ", i+1)
		}
		r := &reader{source: s, loader: l}
		checks := r.checks(node, name)
		for _, path := range r.referred {
			l.referred[key(path)] = true
			l.uses(path)
		}
		for _, mistake := range r.mistakes {
			mistake.Message = scrub.Hider(r.secrets)(showBraces.Replace(mistake.Message))
			f.mistakes = append(f.mistakes, mistake)
		}
		f.checks = append(f.checks, checks...)
		if len(f.mistakes) > maxMistakes {
			break
		}
	}
	return nil
}

func hasKey(n *yaml.Node, wanted ...string) bool {
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if _, likely := nearest(n.Content[i].Value, wanted); likely {
			return true
		}
	}
	return false
}

// resemblesCheck errs toward yes, since a check that is skipped for a typo would pass unseen.
func resemblesCheck(n *yaml.Node) bool {
	return hasKey(n, "steps", "url", "file_path", "html", "action") || len(n.Content) == 2 && hasKey(n, "name")
}

// conflicts finds sign-ins that wait for each other, and baselines that two checks would share.
func conflicts(checks []*Check) (mistakes Mistakes) {
	owners := map[string]*Check{}
	for _, c := range checks {
		for at, seen := c, map[*Check]bool{}; at != nil; at = at.Login {
			if seen[at] {
				mistakes = append(
					mistakes,
					c.Blame(fault.New(fault.Invalid, "storage_state leads in a circle, back to %s", at.File)),
				)
				break
			}
			seen[at] = true
		}
		for _, step := range c.Steps {
			path := strings.ToLower(key(c.BaselinePath(step.Baseline)))
			if other := owners[path]; other != nil && step.Baseline != "" {
				mistakes = append(
					mistakes,
					Mistake{
						step.File,
						step.Line,
						fmt.Sprintf(
							"the check at %s:%d has a screenshot named %s too; give each a name of its own",
							other.File,
							other.Line,
							quote(step.Baseline),
						),
					},
				)
			} else if step.Baseline != "" {
				owners[path] = c
			}
		}
	}
	return mistakes
}
