package web

import (
	"bytes"
	"embed"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed extension
var extension embed.FS

// WriteExtension puts the browser extension in a folder, for the browser to load unpacked. It holds no token.
func WriteExtension(dir string) error {
	page, _ := files.ReadFile("index.html")
	manifest, _ := extension.ReadFile("extension/manifest.json")
	// The overlay is the workbench's own page, with another script and most of it hidden.
	page = bytes.Replace(
		page,
		[]byte(`<script type="module" src="/static/main.js">`),
		[]byte(
			`<link rel="stylesheet" href="/extension/overlay.css"><script type="module" src="/extension/overlay.js">`,
		),
		1,
	)
	written := map[string][]byte{"overlay.html": page, "manifest.json": manifest}
	for folder, from := range map[string]embed.FS{"static": files, "extension": extension} {
		names, _ := fs.Glob(from, folder+"/*")
		for _, name := range names {
			written[name], _ = from.ReadFile(name)
		}
	}
	delete(written, "extension/manifest.json")
	for name, data := range written {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		} else if err := os.WriteFile(path, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
