// Package localsite serves a local folder, or a piece of HTML, on loopback.
package localsite

import (
	"errors"
	"io"
	"io/fs"
	"mime"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
)

// Site is a loopback server for local content, so that a page has a real origin and never needs file:.
type Site struct {
	server *http.Server
	// Host is its host and port.
	Host string
}

func serve(handler http.HandlerFunc) (*Site, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	guarded := func(w http.ResponseWriter, r *http.Request) {
		host, _, _ := net.SplitHostPort(r.Host)
		// Another site must not read the files, by DNS rebinding or by a script tag.
		if !netpolicy.IsLoopbackHost(host) ||
			r.Header.Get("Sec-Fetch-Site") == "cross-site" && r.Header.Get("Sec-Fetch-Mode") != "navigate" {
			http.Error(w, "forbidden", http.StatusForbidden)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		handler(w, r)
	}
	site := &Site{
		&http.Server{Handler: http.HandlerFunc(guarded), ReadHeaderTimeout: time.Minute},
		listener.Addr().String(),
	}
	go func() { _ = site.server.Serve(listener) }()
	return site, nil
}

// Close stops the server.
func (s *Site) Close() { _ = s.server.Close() }

// URL is the address of a file in the site.
func (s *Site) URL(name string) string {
	return (&url.URL{Scheme: "http", Host: s.Host, Path: "/" + name}).String()
}

// ServeHTML serves one page.
func ServeHTML(html string) (*Site, error) {
	return serve(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, html)
	})
}

// ServeFolder serves a folder: nothing above it, no listing, and no hidden file outside /.well-known/.
func ServeFolder(dir string) (*Site, error) { return serve(folderHandler(dir)) }

func folderHandler(dir string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		name := path.Clean("/" + r.URL.Path)
		file, info, err := openShown(dir, name)
		if err == nil && info.IsDir() {
			_ = file.Close()
			if !strings.HasSuffix(r.URL.Path, "/") {
				http.Redirect(w, r, (&url.URL{Path: name + "/"}).String(), http.StatusFound)
				return
			}
			file, info, err = openShown(dir, path.Join(name, "index.html"))
		}
		if err != nil {
			http.NotFound(w, r)
			return
		}
		defer file.Close()
		// Go would call every page UTF-8, and that outranks what the page says of itself.
		if declaresCharset(info.Name(), file) {
			w.Header().Set("Content-Type", "text/html")
		}
		// With no date, a file that changes twice in a second is never answered "not modified".
		http.ServeContent(w, r, info.Name(), time.Time{}, file)
	}
}

var metaCharset = regexp.MustCompile(`(?i)<meta\s[^>]*charset\s*=`)

// declaresCharset looks as far as a browser does.
func declaresCharset(name string, file *os.File) bool {
	head := make([]byte, 1024)
	n, _ := file.ReadAt(head, 0)
	return strings.HasPrefix(mime.TypeByExtension(path.Ext(name)), "text/html") && metaCharset.Match(head[:n])
}

func isHidden(name string) bool {
	return strings.Contains(strings.TrimPrefix(name, "/.well-known"), "/.") || strings.Contains(name, `\`) ||
		strings.HasPrefix(name, "/.well-known") && !strings.HasPrefix(name+"/", "/.well-known/")
}

func openShown(dir, name string) (*os.File, fs.FileInfo, error) {
	// A link with a plain name may lead to a hidden file.
	target, err := filepath.EvalSymlinks(filepath.Join(dir, filepath.FromSlash(name)))
	if err == nil {
		target, err = filepath.Rel(dir, target)
	}
	if err != nil || isHidden(name) || target != "." && isHidden("/"+filepath.ToSlash(target)) {
		return nil, nil, fs.ErrNotExist
	}
	info, err := os.Stat(filepath.Join(dir, target))
	if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return nil, nil, fs.ErrNotExist
	}
	file, err := os.OpenInRoot(dir, target)
	return file, info, err
}

// SplitFile returns the real folder of a file_path, and the file's name in it.
func SplitFile(filePath string) (dir, name string, err error) {
	resolved, err := filepath.EvalSymlinks(filePath)
	if err != nil {
		return "", "", fault.New(fault.Invalid, "file_path %q cannot be opened: %v", filePath, errors.Unwrap(err))
	}
	resolved, err = filepath.Abs(resolved)
	if err != nil {
		return "", "", err
	}
	if info, err := os.Stat(resolved); err == nil && info.IsDir() {
		return SplitFile(filepath.Join(resolved, "index.html"))
	}
	dir, name = filepath.Split(resolved)
	if name[0] == '.' {
		return "", "", fault.New(fault.Invalid, "file_path names a hidden file, and those are never served")
	}
	return filepath.Clean(dir), name, nil
}
