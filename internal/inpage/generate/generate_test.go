package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheBundleIsUpToDate(t *testing.T) {
	scripts, err := compileAll("../js")
	if err != nil {
		t.Fatal(err)
	}
	stored, err := os.ReadDir("../bundle")
	if err != nil {
		t.Fatal(err)
	}
	if len(stored) != len(scripts) {
		t.Errorf("%d modules have %d scripts; run go generate ./internal/inpage", len(scripts), len(stored))
	}
	for name, script := range scripts {
		old, err := os.ReadFile(filepath.Join("../bundle", name))
		if err != nil || !bytes.Equal(old, script) {
			t.Errorf("bundle/%s is stale; run go generate ./internal/inpage", name)
		}
	}
}

func TestMistakesInModulesAreNamed(t *testing.T) {
	for want, sources := range map[string]map[string]string{
		"have the same name":  {"a/one.js": "", "b/one.js": ""},
		"which is missing":    {"a/one.js": `import "../a/two.js";`, "b/two.js": ""},
		"form a cycle":        {"a/one.js": `import "./two.js";`, "a/two.js": `import "./one.js";`},
		"No matching export":  {"a/one.js": `import { x } from "./two.js"; x();`, "a/two.js": "export const y = 1;"},
		"Expected identifier": {"a/one.js": "const = 1;"},
	} {
		files := fstest.MapFS{}
		for name, source := range sources {
			files[name] = &fstest.MapFile{Data: []byte(source)}
		}
		dir := t.TempDir()
		if err := os.CopyFS(dir, files); err != nil {
			t.Fatal(err)
		}
		if _, err := compileAll(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
