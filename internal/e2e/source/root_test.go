package source_test

import (
	"net/url"
	"path/filepath"
	"testing"

	"sightline/internal/e2e/testkit"
)

func rootOf(t *testing.T, address string) testkit.Reply {
	return testkit.Shared.Do(t, "GET", "/v1/site?url="+url.QueryEscape(address), nil).OK()
}

func TestRootOfListeningProcess(t *testing.T) {
	dir := assemble(t, "plain")
	address := serve(t, dir, vite)
	rootOf(t, address).Is("project_root", dir).Is("root_found_by", "listening-process")

	// A named root wins, and paths are then relative to it.
	page := testkit.Shared.Open(t, fields{"url": address, "project_root": filepath.Join(dir, "src")})
	waitFor(t, page, rendered)
	if got := picked(
		t,
		page,
		"[x-mark=title]",
		true,
	).Source; got.File != "main.js" ||
		got.Line != truthOf(dir)["title"].Line {
		t.Errorf("got %+v", got)
	}
	rootOf(t, address).Is("project_root", filepath.Join(dir, "src")).Is("root_found_by", "person")
}

func TestRootOfSourcePaths(t *testing.T) {
	repository := must(filepath.EvalSymlinks(t.TempDir()))
	file := filepath.Join(repository, "web", "app.js")
	write(t, file, script)
	address := site(t, script, mapOf(file, nil, lineByLine))
	page := testkit.Shared.Open(t, fields{"url": address})
	if got := picked(t, page, "body > button", true).Source; got.File != "" {
		t.Errorf("a folder with no manifest became a root: %+v", got)
	}

	write(t, filepath.Join(repository, "web", "package.json"), "{}")
	write(t, filepath.Join(repository, ".git", "HEAD"), "")
	if got := picked(t, page, "body > button", true).Source; got.String() != "web/app.js:2:1" {
		t.Errorf("got %+v", got)
	}
	rootOf(t, address).Is("project_root", repository).Is("root_found_by", "source-paths")
}

func TestAFrameWithNoAddressIsNotItsPagesFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "index.html")
	write(
		t,
		file,
		"<!doctype html>\n<button>Save</button>\n<iframe srcdoc='<button class=inner>Save</button><iframe></iframe>'></iframe>",
	)
	page := testkit.Shared.Open(t, fields{"file_path": file})
	page.Do("pick", fields{"target": "e1"}).Is("elements.0.source.line", 2)
	page.Do("pick", fields{"target": ".inner"}).Is("elements.0.source.line", nil)
}
