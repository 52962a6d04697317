package audit

import (
	"context"
	"os"
	"path/filepath"

	"sightline/browser"
	"sightline/internal/base/fault"
)

// findAxe reads axe-core from the page's project, or else from where `sightline install` puts it.
func (r *run) findAxe(ctx context.Context) error {
	var places []string
	root := r.Sources.Site(ctx, r.Tab(), r.Tab().Location().URL).Root
	// As Node does, since a workspace keeps its packages above the app.
	for _, start := range []string{root.App, root.Dir} {
		for dir := start; filepath.IsAbs(dir); dir = filepath.Dir(dir) {
			places = append(places, filepath.Join(dir, "node_modules", "axe-core", "axe.min.js"))
			if dir == root.Dir || dir == filepath.Dir(dir) {
				break
			}
		}
	}
	if cache, err := os.UserCacheDir(); err == nil {
		places = append(places, filepath.Join(cache, "sightline", "axe-core", "axe.min.js"))
	}
	for _, place := range places {
		if source, err := os.ReadFile(place); err == nil {
			r.axe = library{place, string(source)}
			return nil
		}
	}
	hint := ""
	if root.Dir == "" {
		hint = " and name that with project_root"
	}
	return fault.New(
		fault.Invalid,
		"an audit of accessibility needs axe-core, which was not found; run `sightline install`, or run `npm install --save-dev axe-core` in the project%s",
		hint,
	)
}

type library struct{ path, source string }

func (l library) loadInto(ctx context.Context, d *browser.Document) error {
	loaded := false
	if err := d.Call(ctx, &loaded, "barriers.hasAxe"); err != nil || loaded {
		return err
	}
	failure := d.LoadLibrary(ctx, l.source)
	if err := d.Call(ctx, &loaded, "barriers.hasAxe"); err != nil || loaded {
		return err
	} else if failure != nil {
		return fault.New(fault.Invalid, "%s is not a working axe-core, so install it again: %v", l.path, failure)
	}
	return fault.New(fault.Invalid, "%s is not axe-core; install it again", l.path)
}
