package localsite

import (
	"net/http"
	"net/url"
	"path"
	"strings"
)

// ServeBuild serves a site's build folder as static hosts do: below a base path such as "/docs", which may be empty,
// and with about.html at /about. The folder's path must hold no symbolic link.
func ServeBuild(dir, basePath string) (*Site, error) {
	files := folderHandler(dir)
	return serve(func(w http.ResponseWriter, r *http.Request) {
		inFolder, isBelow := strings.CutPrefix(r.URL.Path, basePath)
		name, found := fileOfPage(dir, inFolder)
		if !isBelow || !found {
			http.NotFound(w, r)
			return
		}

		// The relative links of a folder's page need the slash.
		isFolder := name != inFolder && name == path.Join("/", inFolder, "index.html")
		if isFolder && !strings.HasSuffix(r.URL.Path, "/") {
			withSlash := url.URL{Path: path.Clean(r.URL.Path) + "/", RawQuery: r.URL.RawQuery}
			http.Redirect(w, r, withSlash.String(), http.StatusFound)
			return
		}
		forFile := r.Clone(r.Context())
		forFile.URL.Path = name
		files(w, forFile)
	})
}

// HasPage reports whether ServeBuild would answer for a path below its base.
func HasPage(dir, page string) bool {
	_, found := fileOfPage(dir, page)
	return found
}

func fileOfPage(dir, page string) (name string, found bool) {
	page = path.Clean("/" + page)
	for _, name := range []string{page, page + ".html", path.Join(page, "index.html")} {
		file, info, err := openShown(dir, name)
		if err != nil {
			continue
		}
		file.Close()
		if !info.IsDir() {
			return name, true
		}
	}
	return "", false
}
