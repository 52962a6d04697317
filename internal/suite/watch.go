package suite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"sightline/internal/base/fault"
	"sightline/internal/base/poll"
	"sightline/internal/suite/checkfile"
)

// Looking at intervals also works on the mounted folders of containers, which send no events.
const watchInterval = 250 * time.Millisecond

var unwatchedFolders = []string{"node_modules", "baselines", "__pycache__"}

// Watcher notices changes to files.
type Watcher struct {
	// Ignored lists the files and folders that a run writes itself.
	Ignored []string
	roots   []string
	seen    stamps
}

// stamps tell, by its path, whether a file has changed.
type stamps map[string]stamp

type stamp struct{ size, changed int64 }

// Require is Add for a path that the user has named, which must be there.
func (w *Watcher) Require(root string) error {
	if _, err := os.Stat(root); err != nil {
		return fault.New(fault.Invalid, "%s cannot be watched: %v", root, errors.Unwrap(err))
	}
	w.Add(root)
	return nil
}

// Add watches a file or a folder from now on. It need not exist yet.
func (w *Watcher) Add(root string) {
	root = filepath.Clean(root)
	if slices.Contains(w.roots, root) {
		return
	}
	w.roots = append(w.roots, root)

	// What was seen before stays as it was seen, so that a change since then is not lost.
	all := w.look(root)
	maps.Copy(all, w.seen)
	w.seen = all
}

func (w *Watcher) ignores(path string) bool {
	name := filepath.Base(path)
	if strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") || slices.Contains(unwatchedFolders, name) {
		return true
	}
	return slices.ContainsFunc(w.Ignored, func(own string) bool { return holds(own, path) })
}

func (w *Watcher) look(roots ...string) stamps {
	found := stamps{}
	for _, root := range roots {
		w.stamp(root, found)
	}
	return found
}

// stamp takes what cannot be read for absent, which is a change like any other. It enters no link to a folder.
func (w *Watcher) stamp(path string, found stamps) {
	info, err := os.Stat(path)
	if err != nil {
		return
	}
	if !info.IsDir() {
		found[path] = stamp{size: info.Size(), changed: info.ModTime().UnixNano()}
		return
	}

	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		if !w.ignores(inner) && !isLinkToFolder(entry, inner) {
			w.stamp(inner, found)
		}
	}
}

func isLinkToFolder(entry fs.DirEntry, path string) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Wait returns the files that have changed, once they have stopped changing. It is nil if ctx ends first.
func (w *Watcher) Wait(ctx context.Context) []string {
	last := w.seen
	for poll.Sleep(ctx, watchInterval) == nil {
		now := w.look(w.roots...)
		// An editor's save may be several writes.
		hasRested := maps.Equal(now, last)
		last = now
		if changed := now.differingFrom(w.seen); hasRested && changed != nil {
			w.seen = now
			return changed
		}
	}
	return nil
}

func (s stamps) differingFrom(old stamps) []string {
	either := maps.Clone(s)
	maps.Copy(either, old)

	var paths []string
	for path := range either {
		if s[path] != old[path] {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// Affected keeps the checks that differ from all earlier ones.
// If a changed file is none of a check's own, such as the app's, it keeps all.
func Affected(checks, earlier []*checkfile.Check, changed []string) ([]*checkfile.Check, error) {
	own := filesOf(checks)
	if slices.ContainsFunc(changed, func(path string) bool { return !own[path] }) {
		return checks, nil
	}

	known := map[string]bool{}
	for _, c := range earlier {
		mark, err := fingerprint(c)
		if err != nil {
			return nil, err
		}
		known[mark] = true
	}
	var differing []*checkfile.Check
	for _, c := range checks {
		mark, err := fingerprint(c)
		if err != nil {
			return nil, err
		}
		if !known[mark] {
			differing = append(differing, c)
		}
	}

	if len(differing) == 0 {
		return checks, nil
	}
	return WithLogins(differing), nil
}

func filesOf(checks []*checkfile.Check) map[string]bool {
	files := map[string]bool{}
	for _, c := range checks {
		files[filepath.Clean(c.File)] = true
		for _, step := range c.Steps {
			files[filepath.Clean(step.File)] = true
		}
	}
	return files
}

// fingerprint changes when a check does, or one that it signs in with.
func fingerprint(c *checkfile.Check) (string, error) {
	var text strings.Builder
	for ; c != nil; c = c.Login {
		input, err := json.Marshal(c.Input, json.Deterministic(true))
		if err != nil {
			return "", err
		}
		fmt.Fprintln(&text, c.File, c.Skip, string(input))
	}
	return text.String(), nil
}
