// Package install fetches the headless shell and axe-core into the user's cache folder, and finds them there.
package install

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"sightline/internal/base/fault"
)

// Installed is something that is ready to use.
type Installed struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Path    string `json:"path"`
	// Fetched is false if it was there already.
	Fetched bool `json:"fetched"`
}

func folderOf(name string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fault.New(fault.StorageFailed, "there is no cache folder to install in: %v", err)
	}
	return filepath.Join(cache, "sightline", name), nil
}

// inDraft gives work an empty folder inside dir, from which it renames what it has finished.
// Installs take turns, so a draft that is there already is one that a killed install left.
func inDraft(ctx context.Context, dir string, work func(draft string) error) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()

	draft := filepath.Join(dir, ".draft")
	if err := errors.Join(os.RemoveAll(draft), os.Mkdir(draft, 0o755)); err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	return work(draft)
}

// explain gives a code to the error of an install into dir. One that has none yet comes from the file system.
func explain(ctx context.Context, dir string, err error) error {
	if ctx.Err() != nil {
		return fault.New(fault.LoadFailed, "the install was interrupted; run it again")
	}
	if _, hasCode := errors.AsType[*fault.Error](err); hasCode {
		return err
	}
	return fault.New(fault.StorageFailed, "%s cannot be written: %v", dir, err)
}
