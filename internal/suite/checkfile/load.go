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
	"sightline/internal/base/userfile"
)

// Endings are those of check files.
var Endings = []string{".yaml", ".yml", ".json"}

// Options are what a run adds to its files.
type Options struct {
	// BaseURL is a whole address, or empty.
	BaseURL string
	Defaults
	Getenv func(string) (string, bool)
	// EnvFiles give the variables that Getenv lacks. A later one wins.
	EnvFiles []string
	// Outputs are the files and folders that the run writes. In a folder of checks, they are passed over.
	Outputs []string
	// Warn, if set, is told of what is likely not meant, such as a file in a folder that is no check.
	Warn func(message string)
	// Uses, if set, is told of each file that the checks are made from.
	Uses func(path string)
}

// Defaults are for the checks that name none of their own.
type Defaults struct {
	StorageState                     string
	Viewports, Devices, ColorSchemes []string
}

// file is what was read from one path.
type file struct {
	checks   []*Check
	mistakes Mistakes
	// foreign marks a file that has nothing of a check about it.
	foreign bool
}

// loader reads each file once. Its maps have absolute paths as keys.
type loader struct {
	Options
	files map[string]*file
	// inOrder lists the files as they were first read.
	inOrder []*file
	// namedByChecks holds the files that checks include, upload or otherwise use.
	namedByChecks map[string]bool
	dotenvs       map[string]dotenv
	warned        map[string]bool
}

func newLoader(options Options) *loader {
	return &loader{
		Options:       options,
		files:         map[string]*file{},
		namedByChecks: map[string]bool{},
		dotenvs:       map[string]dotenv{},
		warned:        map[string]bool{},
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
func Load(paths []string, options Options) ([]*Check, error) {
	l := newLoader(options)
	for _, path := range l.EnvFiles {
		if err := l.dotenv(path).err; err != nil {
			return nil, fault.New(fault.Invalid, "in --env-file, %v", err)
		}
	}

	var found []string
	for _, path := range paths {
		inside, err := l.list(path)
		if err != nil {
			return nil, err
		}
		found = append(found, inside...)
	}
	checks := l.readAll(found, paths)

	if mistakes := l.mistakesWith(checks); len(mistakes) > 0 {
		return nil, mistakes
	}
	if len(checks) == 0 {
		return nil, fault.New(
			fault.Invalid,
			"there are no checks in %s; a check is a .yaml, .yml or .json file with a url and steps",
			strings.Join(paths, ", "),
		)
	}
	return checks, nil
}

// readAll passes over the files in folders that are there for another purpose. A file that the user named must be a check.
func (l *loader) readAll(found, named []string) []*Check {
	// Only then is it known which files the others use.
	for _, path := range found {
		l.read(path)
	}

	var checks []*Check
	taken := map[*file]bool{}
	for _, path := range found {
		f := l.read(path)
		isUsed := l.namedByChecks[Absolute(path)]
		if !slices.Contains(named, path) && (f.foreign || isUsed) {
			f.mistakes = nil
			if !isUsed {
				l.warn(path + " is skipped, since it has no url and no steps")
			}
			continue
		}
		if !taken[f] {
			checks = append(checks, f.checks...)
		}
		taken[f] = true
	}
	return checks
}

func (l *loader) mistakesWith(checks []*Check) Mistakes {
	var all Mistakes
	for _, f := range l.inOrder {
		all = append(all, f.mistakes...)
	}
	// The variants of a check repeat its mistakes.
	all = slices.Compact(slices.Concat(all, circularLogins(checks), sharedBaselines(checks)))
	return all[:min(len(all), maxMistakes)]
}

// Absolute is a path from the root. Without a working folder, no relative path can be opened, and it is left as it is.
func Absolute(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	return absolute
}

// list gives a file itself, or the files in a folder that may be checks.
func (l *loader) list(root string) ([]string, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, fault.New(fault.Invalid, "%s cannot be read: %v", root, errors.Unwrap(err))
	}
	if !info.IsDir() {
		return []string{root}, nil
	}

	var paths []string
	err = fs.WalkDir(os.DirFS(root), ".", func(inside string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fault.New(fault.Invalid, "in %s, %v", root, err)
		}
		path := filepath.Join(root, inside)
		passedOver := inside != "." && l.passesOver(path)
		if entry.IsDir() && passedOver {
			return fs.SkipDir
		}
		if !entry.IsDir() && !passedOver && slices.Contains(Endings, strings.ToLower(filepath.Ext(path))) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths, err
}

func (l *loader) passesOver(path string) bool {
	name := filepath.Base(path)
	if strings.HasPrefix(name, ".") || name == "node_modules" {
		return true
	}
	return slices.ContainsFunc(l.Outputs, func(output string) bool { return SameFile(output, path) })
}

// read reads a file once, and then the files that its checks sign in with.
func (l *loader) read(path string) *file {
	if known := l.files[Absolute(path)]; known != nil {
		return known
	}
	f := &file{}
	l.files[Absolute(path)] = f
	l.inOrder = append(l.inOrder, f)
	l.uses(path)

	text, err := userfile.ReadText(path)
	if err == nil {
		err = l.parse(f, path, text)
	}
	if mistake, hasLine := errors.AsType[Mistake](err); hasLine {
		f.mistakes = append(f.mistakes, mistake)
	} else if err != nil {
		f.mistakes = append(
			f.mistakes,
			Mistake{File: path, Line: 1, Message: strings.TrimPrefix(err.Error(), path+" ")},
		)
	}

	for _, c := range f.checks {
		f.mistakes = append(f.mistakes, l.linkLogin(c)...)
	}
	return f
}

// linkLogin gives a check the one that it signs in with.
func (l *loader) linkLogin(c *Check) Mistakes {
	if c.loginFile == "" {
		return nil
	}
	if !exists(c.loginFile) {
		return Mistakes{c.mistakeIn("storage_state", "storage_state names %s, which does not exist", c.loginFile)}
	}
	variants := l.read(c.loginFile).checks
	if len(variants) == 0 {
		return nil // that file has mistakes of its own
	}

	c.Login = variants[0]
	c.Secrets = slices.Concat(c.Secrets, c.Login.Secrets)
	if last := variants[len(variants)-1]; last.Line != c.Login.Line {
		return Mistakes{
			c.mistakeIn("storage_state", "storage_state names %s, which holds more than one check", c.loginFile),
		}
	}
	return nil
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
	}
	if hasKey(nodes[0], "action") {
		return s.mistake(
			nodes[0].Line,
			"this is a step; a check is a map with a url, and its steps under steps:, "+
				"and no check that is read includes this file",
		)
	}

	for i, node := range nodes {
		name := stem(path)
		if len(nodes) > 1 {
			name += fmt.Sprint(" ", i+1)
		}
		l.readCheck(f, &reader{source: s, loader: l}, node, name)
		if len(f.mistakes) > maxMistakes {
			break
		}
	}
	return nil
}

func (l *loader) readCheck(into *file, r *reader, node *yaml.Node, defaultName string) {
	into.checks = append(into.checks, r.checks(node, defaultName)...)
	for _, path := range r.referred {
		l.namedByChecks[Absolute(path)] = true
		l.uses(path)
	}
	for _, mistake := range r.mistakes {
		mistake.Message = r.hideSecrets(showBraces.Replace(mistake.Message))
		into.mistakes = append(into.mistakes, mistake)
	}
}

// hasKey also takes a key that is a likely typo of a wanted one.
func hasKey(n *yaml.Node, wanted ...string) bool {
	if n.Kind != yaml.MappingNode {
		return false
	}
	for pair := range slices.Chunk(n.Content, 2) {
		if _, likely := nearest(pair[0].Value, wanted); likely {
			return true
		}
	}
	return false
}

// resemblesCheck errs toward yes, since a check that is skipped for a typo would pass unseen.
func resemblesCheck(n *yaml.Node) bool {
	hasOnlyName := len(n.Content) == 2 && hasKey(n, "name")
	return hasOnlyName || hasKey(n, "steps", "url", "file_path", "html", "action")
}

// circularLogins finds sign-ins that would wait for each other.
func circularLogins(checks []*Check) Mistakes {
	var mistakes Mistakes
	for _, c := range checks {
		seen := map[*Check]bool{}
		at := c
		for at != nil && !seen[at] {
			seen[at] = true
			at = at.Login
		}
		if at != nil {
			mistakes = append(
				mistakes,
				c.mistakeIn("storage_state", "storage_state leads in a circle, back to %s", at.File),
			)
		}
	}
	return mistakes
}

// sharedBaselines finds screenshots of two checks that would be kept in one file.
func sharedBaselines(checks []*Check) Mistakes {
	var mistakes Mistakes
	owners := map[string]*Check{}
	for _, c := range checks {
		for _, step := range c.Steps {
			if step.Baseline == "" {
				continue
			}
			// Some file systems ignore letter case.
			path := strings.ToLower(Absolute(c.BaselinePath(step.Baseline)))
			owner, isTaken := owners[path]
			if !isTaken {
				owners[path] = c
				continue
			}
			mistakes = append(mistakes, place{file: step.File, line: step.Line}.mistake(
				"the check at %s:%d has a screenshot named %s too; give each a name of its own",
				owner.File, owner.Line, quote(step.Baseline),
			))
		}
	}
	return mistakes
}
