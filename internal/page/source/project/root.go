// Package project finds the folder that holds an app's source, and reads files in it and nowhere else.
package project

import (
	"os"
	"path/filepath"
	"strings"

	"sightline/internal/base/fault"
)

// The ways in which a root is found, from the most binding to the least.
const (
	ByPerson  = "person"
	ByAgent   = "agent"
	ByFile    = "served-file"
	ByProcess = "listening-process"
	ByPaths   = "source-paths"
)

// Root is a project's folder, and how it was found.
type Root struct {
	Dir     string `json:"dir"`
	FoundBy string `json:"found_by"`
	// App is the folder inside Dir that the page's own paths start from.
	App string `json:"-"`
}

// Named checks a folder that a person or an agent names as a root.
func Named(dir, by string) (Root, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil || !filepath.IsAbs(dir) || !isFolder(resolved) {
		return Root{}, fault.New(
			fault.Invalid,
			"the project root must be the absolute path of a folder on the service's machine",
		)
	}
	if tooWide(resolved) {
		return Root{}, fault.New(
			fault.Invalid,
			"the home folder and those above it cannot be a project root; name the project's own folder",
		)
	}
	return Root{Dir: resolved, FoundBy: by, App: resolved}, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// tooWide reports the home folder, those above it, and the file system's root.
func tooWide(dir string) bool {
	if dir == filepath.Dir(dir) {
		return true
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return false
	}
	if resolved, err := filepath.EvalSymlinks(home); err == nil {
		home = resolved
	}
	return Holds(dir, home)
}

// Holds reports whether path is dir or lies in it.
func Holds(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

var repositoryMarks = []string{".git", ".hg", ".jj"}

// Around makes a root of an app's folder, widened to the repository that holds it.
func Around(app, by string) (Root, bool) {
	root, err := Named(app, by)
	if err != nil {
		return Root{}, false
	}
	if repository := above(root.Dir, repositoryMarks...); repository != "" {
		root.Dir = repository
	}
	return root, true
}

// above is the nearest folder, from dir upwards, that holds one of the markers, or "".
func above(dir string, markers ...string) string {
	for ; !tooWide(dir); dir = filepath.Dir(dir) {
		for _, marker := range markers {
			if _, err := os.Lstat(filepath.Join(dir, marker)); err == nil {
				return dir
			}
		}
	}
	return ""
}

var manifests = strings.Fields("package.json deno.json go.mod Cargo.toml pyproject.toml Gemfile composer.json")

// OfPath finds the project of a source file that a page names, if a manifest lies above that.
func OfPath(file string) (Root, bool) {
	if !filepath.IsAbs(file) || strings.Contains(file, "node_modules") {
		return Root{}, false
	}
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return Root{}, false
	}
	app := above(filepath.Dir(filepath.Clean(file)), manifests...)
	if app == "" {
		return Root{}, false
	}
	return Around(app, ByPaths)
}

// Name is what people call the project in a folder. It is empty for no folder.
func Name(dir string) string {
	if dir == "" {
		return ""
	}
	return filepath.Base(dir)
}

// Overlap reports two roots of which one holds the other, and so are one project.
func Overlap(a, b string) bool { return a != "" && b != "" && (Holds(a, b) || Holds(b, a)) }

// runs reports whether a server that works in a folder is the project's own.
func (r Root) runs(server string) bool {
	if server == "" || r.Dir == "" {
		return false
	}
	if Holds(r.Dir, server) {
		return true
	}

	// A monorepo's server may work in a folder above the app's.
	repository := above(r.Dir, repositoryMarks...)
	return Holds(server, r.Dir) && repository != "" && Holds(repository, server)
}
