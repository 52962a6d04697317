package install

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"sightline/internal/base/fault"
)

func badArchive(format string, args ...any) error {
	return fault.New(fault.LoadFailed, "the archive was not installed: "+format, args...)
}

// unzip checks every entry before it writes one. It makes no links, so none can lead a later entry out of dir.
func unzip(ctx context.Context, path, dir string, limit uint64) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return badArchive("%v", err)
	}
	defer func() { _ = archive.Close() }()
	left := limit
	for _, entry := range archive.File {
		switch {
		case !filepath.IsLocal(entry.Name):
			return badArchive("%q would be written outside its folder", entry.Name)
		case !entry.Mode().IsRegular() && !entry.Mode().IsDir():
			return badArchive("%q is neither a file nor a folder", entry.Name)
		case entry.UncompressedSize64 > left: // archive/zip reads no more than an entry declares
			return badArchive("it unpacks to more than %d MiB", limit>>20)
		}
		left -= entry.UncompressedSize64
	}

	for _, entry := range archive.File {
		if err := ctx.Err(); err != nil {
			return err
		}
		if entry.Mode().IsDir() {
			continue
		}
		err := unzipFile(entry, filepath.Join(dir, entry.Name))
		if _, isOfDisk := errors.AsType[*fs.PathError](err); isOfDisk {
			return err
		}
		if err != nil {
			return badArchive("%q: %v", entry.Name, err)
		}
	}
	return nil
}

func unzipFile(entry *zip.File, path string) error {
	from, err := entry.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644|entry.Mode()&0o111)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
