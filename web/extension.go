package web

import (
	"bytes"
	"embed"
	"io/fs"
	"maps"
	"path/filepath"

	"sightline/internal/base/userfile"
)

//go:embed extension
var extension embed.FS

// The overlay is the workbench's own page, with another script and most of it hidden.
const (
	workbenchScript = `<script type="module" src="/static/main.js">`
	overlayScript   = `<link rel="stylesheet" href="/extension/overlay.css">` +
		`<script type="module" src="/extension/overlay.js">`
)

// WriteExtension puts the browser extension in a folder, for the browser to load unpacked. It holds no token.
func WriteExtension(dir string) error {
	contents, err := extensionFiles()
	if err != nil {
		return err
	}
	for name, data := range contents {
		if err := userfile.Write(filepath.Join(dir, name), data); err != nil {
			return err
		}
	}
	return nil
}

// extensionFiles gives the extension's files by their paths in its folder.
func extensionFiles() (map[string][]byte, error) {
	contents, err := readAll(files)
	if err != nil {
		return nil, err
	}
	own, err := readAll(extension)
	if err != nil {
		return nil, err
	}
	maps.Copy(contents, own)

	contents["overlay.html"] = bytes.Replace(contents["index.html"], []byte(workbenchScript), []byte(overlayScript), 1)
	delete(contents, "index.html")
	contents["manifest.json"] = contents["extension/manifest.json"]
	delete(contents, "extension/manifest.json")
	return contents, nil
}

func readAll(folder embed.FS) (map[string][]byte, error) {
	contents := map[string][]byte{}
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		contents[name], err = folder.ReadFile(name)
		return err
	})
	return contents, err
}
