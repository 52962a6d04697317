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

	"sightline/internal/base/fault"
	"sightline/internal/base/userfile"
)

const (
	axeName = "axe-core"
	axeFile = "axe.min.js"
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
	installed := Installed{Name: axeName, Version: AxeVersion, Path: path, Fetched: !present}
	if present {
		return installed, nil
	}

	script, err := fetchAxe(ctx, from)
	if err != nil {
		return Installed{}, explain(ctx, dir, err)
	}
	if err := userfile.Write(path, script); err != nil {
		return Installed{}, fault.New(fault.StorageFailed, "%v", err)
	}
	return installed, nil
}

func fetchAxe(ctx context.Context, from Source) ([]byte, error) {
	var packed bytes.Buffer
	tarball := download{name: axeName, path: axeName + "/-/" + axeName + "-" + AxeVersion + ".tgz", limit: maxAxeBytes}
	if _, err := from.download(ctx, tarball, &packed); err != nil {
		return nil, err
	}
	script, err := readFromTarball(&packed, "package/"+axeFile)
	if err != nil {
		return nil, badArchive("what %s sent has no %s (%v); check --%s", from.Base.Host, axeFile, err, from.Flag)
	}
	if sum := sumOf(script); sum != axeSum {
		return nil, from.wrongSum(axeFile, sum, axeSum)
	}
	return script, nil
}

func readFromTarball(packed io.Reader, name string) ([]byte, error) {
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	entries := tar.NewReader(io.LimitReader(unpacked, maxAxeBytes))
	for {
		entry, err := entries.Next()
		if err != nil {
			return nil, err
		}
		if entry.Name == name {
			return io.ReadAll(entries)
		}
	}
}
