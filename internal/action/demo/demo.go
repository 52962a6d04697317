// Package demo holds a small app, so that a newcomer who has none can try everything.
package demo

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed app
var files embed.FS

// Install copies the app to a folder, and returns that folder's real path. A copy that is there stays, with its edits.
func Install(dir string) (string, error) {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		app, _ := fs.Sub(files, "app")
		if err := os.CopyFS(dir, app); err != nil {
			_ = os.RemoveAll(dir)
			return "", err
		}
	}
	return filepath.EvalSymlinks(dir)
}
