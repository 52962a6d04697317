// Package installing tests how Sightline, and a browser for it, get onto a machine.
package installing

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"

	"sightline/browser"
	"sightline/internal/base/install"
	"sightline/internal/e2e/testkit"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// withNoBrowser is a CLI whose PATH is one empty folder.
func withNoBrowser(t *testing.T) (cli *testkit.CLI, bin string) {
	cli, bin = testkit.NewCLI(t), t.TempDir()
	cli.Env = append(cli.Env, "PATH="+bin, "SIGHTLINE_BROWSER=")
	return cli, bin
}

// runsChromium is a script that runs the lines given, and then the machine's real browser.
func runsChromium(lines string) []byte {
	return fmt.Appendf(
		nil,
		"#!/bin/sh\nPATH='%s'\n%s\nexec '%s' \"$@\"\n",
		os.Getenv("PATH"),
		lines,
		must(browser.Find(os.Getenv("SIGHTLINE_BROWSER"), false)),
	)
}

func write(t *testing.T, path string, content []byte) {
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	// A child that another test forks meanwhile would hold the file open, and it could then not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(path, content, 0o755); err != nil {
		t.Fatal(err)
	}
}

func shellArchive(program []byte) (archive []byte, sum string) {
	var packed bytes.Buffer
	entries := zip.NewWriter(&packed)
	header := zip.FileHeader{
		Name: "chrome-headless-shell-" + must(install.ChooseShell("", "")).Platform + "/chrome-headless-shell",
	}
	header.SetMode(0o755)
	must(must(entries.CreateHeader(&header)).Write(program))
	_ = entries.Close()
	return packed.Bytes(), fmt.Sprintf("%x", sha256.Sum256(packed.Bytes()))
}

func axeTarball(script []byte) []byte {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	entries := tar.NewWriter(zipped)
	_ = entries.WriteHeader(&tar.Header{Name: "package/axe.min.js", Size: int64(len(script))})
	must(entries.Write(script))
	_, _ = entries.Close(), zipped.Close()
	return packed.Bytes()
}

func serve(t *testing.T, files map[string][]byte) (address string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if file, ok := files[r.URL.Path]; ok {
			_, _ = w.Write(file)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func TestInstallGivesAMachineItsBrowserAndAxe(t *testing.T) {
	t.Parallel()
	cli, _ := withNoBrowser(t)
	archive, sum := shellArchive(runsChromium(""))
	broken, brokenSum := shellArchive(
		[]byte("#!/bin/sh\necho 'error while loading shared libraries: libnss3.so' >&2\nexit 127\n"),
	)
	axe := must(os.ReadFile(testkit.Path("node_modules", "axe-core", "axe.min.js")))
	platform := must(install.ChooseShell("", "")).Platform
	file, tarball := "/"+platform+"/chrome-headless-shell-"+platform+".zip", "/axe-core/-/axe-core-"+install.AxeVersion+".tgz"
	mirror, requests := serve(t, map[string][]byte{
		"/cft/" + install.ShellVersion + file: archive, "/cft/1.2.3.4" + file: archive, "/cft/2.0.0.0" + file: broken,
		"/npm" + tarball: axeTarball(axe), "/altered" + tarball: axeTarball([]byte("alert(1)")),
	})
	cli.Env = append(cli.Env, "SIGHTLINE_BROWSER_MIRROR="+mirror+"/cft/", "SIGHTLINE_NPM_MIRROR="+mirror+"/npm")
	write(t, filepath.Join(cli.Dir, "page.html"), []byte("<h1>Hello</h1>"))

	cli.Run("open", "./page.html").Exits(3).Has("no_browser", "run `sightline install`")
	cli.Run("doctor").Exits(3).Has("run `sightline install`", "warn  axe-core", "`sightline install axe-core`")
	cli.Run("install", "firefox").Exits(2).Has("firefox")
	cli.Run("install", "--npm-mirror", "mirror.test").Exits(2).Has("--npm-mirror must be")
	cli.Run("install", "--browser-version", "../1", "--browser-sha256", sum).Exits(2).Has("--browser-version must be")
	cli.Run("install", "--browser-version", "1.2.3.4").Exits(2).Has("needs --browser-sha256")
	cli.Run("install").Exits(1).Has(sum, must(install.ChooseShell("", "")).SHA256, "not installed")
	cli.Run("install", "axe-core", "--npm-mirror", mirror+"/altered").Exits(1).Has("has the SHA-256", "--npm-mirror")

	chosen := []string{"install", "--browser-version", "1.2.3.4", "--browser-sha256", sum}
	done := cli.Run(append(chosen, "--json")...).
		Exits(0).
		Is("installed.0.fetched", true).
		Has(filepath.Join("sightline", "axe-core", "axe.min.js")).
		Lacks("warning")
	if !bytes.Equal(must(os.ReadFile(done.String("installed.1.path"))), axe) {
		t.Fatal("another axe-core was installed")
	}
	cli.Run("open", "./page.html").Exits(0).Has("Hello") // the service that had no browser is still running
	cli.Run("doctor").Exits(0).Has(" at "+done.String("installed.0.path"), "ok    axe-core")
	cli.Run("doctor", "--headed").Exits(3).Has("needs a full browser")
	before := requests.Load()
	if cli.Run(chosen...).Exits(0).Has("was already").Lacks("is now"); requests.Load() != before {
		t.Fatal("what was there was fetched again")
	}
	cli.Run("install", "browser", "--browser-version", "2.0.0.0", "--browser-sha256", brokenSum).
		Exits(0).
		Has("warning:", "lacks a library", "libnss3.so")
}
