package suite

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"sightline/internal/suite/checkfile"
)

// Looking at intervals also works on the mounted folders of containers, which send no events.
const watchInterval = 250 * time.Millisecond

// Watcher notices changes to files.
type Watcher struct {
	// Ignored lists the files and folders that a run writes itself.
	Ignored []string
	roots   []string
	seen    map[string]stamp
}

type stamp struct{ size, changed int64 }

// Add watches a file or a folder from now on.
func (w *Watcher) Add(root string) {
	if root = filepath.Clean(root); slices.Contains(w.roots, root) {
		return
	} else if w.roots = append(w.roots, root); w.seen == nil {
		w.seen = map[string]stamp{}
	}
	for path, now := range w.look(root) {
		if _, known := w.seen[path]; !known {
			w.seen[path] = now
		}
	}
}

func (w *Watcher) look(roots ...string) map[string]stamp {
	stamps := map[string]stamp{}
	for _, root := range roots {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
			if entry == nil {
				return nil
			}
			name := entry.Name()
			ignored := path != root &&
				(strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") || slices.Contains([]string{"node_modules", "baselines", "__pycache__"}, name) ||
					slices.ContainsFunc(w.Ignored, func(own string) bool { return holds(own, path) }))
			if ignored && entry.IsDir() {
				return fs.SkipDir
			} else if info, err := os.Stat(path); err == nil && !ignored && !info.IsDir() {
				stamps[path] = stamp{info.Size(), info.ModTime().UnixNano()}
			}
			return nil
		})
	}
	return stamps
}

// Wait returns the files that have changed, once they have stopped changing. It is nil if ctx ends first.
func (w *Watcher) Wait(ctx context.Context) (changed []string) {
	for last := w.seen; changed == nil; {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(watchInterval):
		}
		now := w.look(w.roots...)
		if maps.Equal(now, last) {
			either := maps.Clone(now)
			maps.Copy(either, w.seen)
			for path := range either {
				if now[path] != w.seen[path] {
					changed = append(changed, path)
				}
			}
			w.seen = now
		}
		last = now
	}
	slices.Sort(changed)
	return changed
}

// Affected keeps the checks that differ from all earlier ones. If a changed file is none of a check's own, such as the app's, it keeps all.
func Affected(checks, earlier []*checkfile.Check, changed []string) []*checkfile.Check {
	known, own := map[string]bool{}, map[string]bool{}
	for _, c := range earlier {
		known[fingerprint(c)] = true
	}
	for _, c := range checks {
		own[filepath.Clean(c.File)] = true
		for _, step := range c.Steps {
			own[filepath.Clean(step.File)] = true
		}
	}
	differing := slices.DeleteFunc(slices.Clone(checks), func(c *checkfile.Check) bool { return known[fingerprint(c)] })
	if len(differing) == 0 || slices.ContainsFunc(changed, func(path string) bool { return !own[path] }) {
		return checks
	}
	return WithLogins(differing)
}

func fingerprint(c *checkfile.Check) string {
	if c == nil {
		return ""
	}
	input, _ := json.Marshal(c.Input, json.Deterministic(true))
	return fmt.Sprintln(c.File, c.Skip, string(input), fingerprint(c.Login))
}
