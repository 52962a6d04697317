package install

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const program = "chrome-headless-shell-linux64/chrome-headless-shell"

func zipOf(headers ...zip.FileHeader) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, header := range headers {
		if header.UncompressedSize64 > 0 {
			_, _ = archive.CreateRaw(&header)
		} else if entry, err := archive.CreateHeader(&header); err == nil {
			_, _ = io.WriteString(entry, "content")
		}
	}
	_ = archive.Close()
	return packed.Bytes()
}

// mirror also gives the test an empty cache.
func mirror(t *testing.T, handle http.HandlerFunc) (source Source, home string) {
	home = t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", "")
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	source, err := NewSource("browser-mirror", strings.Replace(server.URL, "//", "//ada:secret@", 1))
	if err != nil {
		t.Fatal(err)
	}
	return source, home
}

func filesIn(dir string) (names []string) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != ".lock" {
			names = append(names, entry.Name())
		}
		return err
	})
	return names
}

func TestABadDownloadIsNamedAndLeavesNothing(t *testing.T) {
	good := zip.FileHeader{Name: program}
	link := zip.FileHeader{Name: "link"}
	link.SetMode(fs.ModeSymlink)
	for want, bad := range map[string]struct {
		archive []byte
		handle  http.HandlerFunc
	}{
		"outside its folder":          {archive: zipOf(good, zip.FileHeader{Name: "../../out"})},
		"neither a file nor a folder": {archive: zipOf(good, link)},
		"more than 1024 MiB":          {archive: zipOf(good, zip.FileHeader{Name: "big", UncompressedSize64: 2 << 30})},
		"it has no " + program:        {archive: zipOf(zip.FileHeader{Name: "other"})},
		"not a valid zip":             {archive: []byte("<html>Sign in")},
		"has the SHA-256":             {handle: func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(zipOf(good)) }},
		"404 Not Found":               {handle: http.NotFound},
		"larger than 400 MiB":         {handle: func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9000000000") }},
		"unexpected EOF":              {handle: func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9000") }},
		"sent nothing": {handle: func(w http.ResponseWriter, r *http.Request) {
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}},
	} {
		if bad.handle == nil {
			bad.handle = func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(bad.archive) }
		}
		source, home := mirror(t, bad.handle)
		if want == "sent nothing" {
			source.Patience = 50 * time.Millisecond
		}
		_, err := Shell{"1.0.0.0", "linux64", sumOf(bad.archive)}.Install(t.Context(), source)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("want %q and no password, got %v", want, err)
		}
		if left := filesIn(home); len(left) > 0 {
			t.Errorf("%s: left %q", want, left)
		}
	}
}

func TestADownloadOfUnknownSizeStopsAtTheLimit(t *testing.T) {
	source, _ := mirror(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 2<<20)) })
	var got bytes.Buffer
	_, err := source.download(t.Context(), download{name: "x", path: "x", limit: 1 << 20}, &got)
	if err == nil || !strings.Contains(err.Error(), "larger than 1 MiB") || got.Len() > 1<<20 {
		t.Fatalf("%v after %d bytes", err, got.Len())
	}
}

type shown struct{ bytes.Buffer }

func (*shown) Close() error { return nil }

func TestInstallsAtOnceFetchOnceAndTheNewestIsFirst(t *testing.T) {
	archive := zipOf(zip.FileHeader{Name: program})
	var requests atomic.Int32
	source, home := mirror(t, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		_, _ = w.Write(archive)
	})
	var progress shown
	source.Progress = func(string, int64) io.WriteCloser { return &progress }
	dir, _ := folderOf(shellName)
	_ = os.MkdirAll(filepath.Join(dir, ".draft"), 0o755)
	_ = os.WriteFile(filepath.Join(dir, ".draft", "of a killed install"), nil, 0o644)
	var all sync.WaitGroup
	for _, version := range []string{"99.0.0.0", "100.0.0.0", "100.0.0.0", "100.0.0.0"} {
		all.Go(func() {
			if _, err := (Shell{version, "linux64", sumOf(archive)}).Install(t.Context(), source); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	want := []string{filepath.Join(dir, "100.0.0.0", shellName), filepath.Join(dir, "99.0.0.0", shellName)}
	if requests.Load() != 2 || progress.Len() != 2*len(archive) || !slices.Equal(Shells(), want) ||
		len(filesIn(home)) != 2 {
		t.Fatalf(
			"%d requests, %d bytes shown, shells %q, files %q",
			requests.Load(),
			progress.Len(),
			Shells(),
			filesIn(home),
		)
	}
}

func TestThePinsAreWhole(t *testing.T) {
	for machine, platform := range platforms {
		if !sumForm.MatchString(shellSums[platform]) {
			t.Errorf("%s has no checksum", machine)
		}
	}
	manifest, _ := os.ReadFile("../../../package.json")
	script, _ := os.ReadFile("../../../node_modules/axe-core/axe.min.js")
	if !bytes.Contains(manifest, []byte(`"axe-core": "`+AxeVersion+`"`)) || sumOf(script) != axeSum {
		t.Errorf("the pinned axe-core is not the one that the tests use, whose SHA-256 is %s", sumOf(script))
	}
}
