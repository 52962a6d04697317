package audit

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/install"
	"sightline/internal/inpage"
	"sightline/internal/page/source/project"
)

var jsHasAxe = inpage.Func[bool]("barriers.hasAxe")

// axeBanner is the comment that axe-core's builds begin with.
var axeBanner = regexp.MustCompile(`^/\*! axe v(\d+\.\d+\.\d+)`)

// library is a script, and the file that it was read from.
type library struct{ path, source string }

// version is empty for a file that does not say.
func (l library) version() string {
	if banner := axeBanner.FindStringSubmatch(l.source); banner != nil {
		return banner[1]
	}
	return ""
}

// findAxe prefers the pinned axe-core, so that every machine gives the same issues.
// A project's own copy is often an old one that came with another package, and serves only if there is no other.
func (r *run) findAxe(ctx context.Context) (library, error) {
	var paths []string
	if installed, present := install.FindAxe(); present {
		paths = append(paths, installed)
	}
	root := r.Sources.Site(ctx, r.Tab(), r.Tab().Location().URL).Root
	paths = append(paths, axePathsIn(root)...)

	var copies []library
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			continue // most of these folders have none
		}
		found := library{path: path, source: string(source)}
		if found.version() == install.AxeVersion {
			return found, nil
		}
		copies = append(copies, found)
	}
	if len(copies) == 0 {
		return library{}, errNoAxe(root)
	}

	other := copies[0]
	if slices.Compare(install.VersionNumbers(other.version()), install.VersionNumbers(install.AxeVersion)) < 0 {
		r.note(fmt.Sprintf(
			"the project's axe-core %s was used; `sightline install axe-core` fetches %s, which has more rules",
			other.version(), install.AxeVersion,
		))
	}
	return other, nil
}

// axePathsIn looks upwards from the app as Node does, since a workspace keeps its packages above the app.
func axePathsIn(root project.Root) []string {
	var paths []string
	for _, start := range []string{root.App, root.Dir} {
		for dir := start; filepath.IsAbs(dir); dir = filepath.Dir(dir) {
			paths = append(paths, filepath.Join(dir, "node_modules", "axe-core", "axe.min.js"))
			if dir == root.Dir || dir == filepath.Dir(dir) {
				break
			}
		}
	}
	return paths
}

func errNoAxe(root project.Root) error {
	message := "an audit of accessibility needs axe-core, which was not found; run `sightline install`, " +
		"or run `npm install --save-dev axe-core` in the project"
	if root.Dir == "" {
		message += " and name that with project_root"
	}
	return fault.New(fault.Invalid, "%s", message)
}

func (l library) loadInto(ctx context.Context, d *browser.Document) error {
	loaded, err := jsHasAxe(ctx, d)
	if err != nil || loaded {
		return err
	}

	// Asking again tells a page that has gone from a script that is broken.
	loadErr := d.LoadLibrary(ctx, l.source)
	loaded, err = jsHasAxe(ctx, d)
	if err != nil || loaded {
		return err
	}
	if loadErr != nil {
		return fault.New(fault.Invalid, "%s is not a working axe-core, so install it again: %v", l.path, loadErr)
	}
	return fault.New(fault.Invalid, "%s is not axe-core; install it again", l.path)
}
