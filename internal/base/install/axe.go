package install

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

const (
	axeName, axeFile = "axe-core", "axe.min.js"
	// Of the package, packed or not.
	maxAxeBytes = 16 << 20
)

// FindAxe returns where axe-core belongs, and whether the pinned version is there.
func FindAxe() (path string, present bool) {
	dir, err := folderOf(axeName)
	if err != nil {
		return "", false
	}
	path = filepath.Join(dir, axeFile)
	script, err := os.ReadFile(path)
	return path, err == nil && sumOf(script) == axeSum
}

func sumOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Axe fetches the pinned axe-core from an npm registry, unless it is there.
func Axe(ctx context.Context, from Source) (Installed, error) {
	dir, err := folderOf(axeName)
	if err != nil {
		return Installed{}, err
	}
	path, present := FindAxe()
	done := Installed{Name: axeName, Version: AxeVersion, Path: path, Fetched: !present}
	if present {
		return done, nil
	}
	return done, inDraft(ctx, dir, func(draft string) error {
		var packed bytes.Buffer
		if _, err := from.download(
			ctx,
			axeName,
			axeName+"/-/"+axeName+"-"+AxeVersion+".tgz",
			maxAxeBytes,
			&packed,
		); err != nil {
			return err
		}
		script, err := readFromTarball(&packed, "package/"+axeFile)
		if err != nil {
			return badArchive("what %s sent has no %s (%v); check --%s", from.Base.Host, axeFile, err, from.Flag)
		} else if sum := sumOf(script); sum != axeSum {
			return from.wrongSum(axeFile, sum, axeSum)
		} else if err := os.WriteFile(filepath.Join(draft, axeFile), script, 0o644); err != nil {
			return err
		}
		return os.Rename(filepath.Join(draft, axeFile), path)
	})
}

func readFromTarball(packed io.Reader, name string) ([]byte, error) {
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	entries := tar.NewReader(io.LimitReader(unpacked, maxAxeBytes))
	for {
		if entry, err := entries.Next(); err != nil {
			return nil, err
		} else if entry.Name == name {
			return io.ReadAll(io.LimitReader(entries, maxAxeBytes))
		}
	}
}
