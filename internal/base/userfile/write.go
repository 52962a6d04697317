package userfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"sightline/internal/base/fault"
)

// maxLinks bounds a chain of symbolic links, as the system does.
const maxLinks = 40

// access is who may read a file that did not exist, and the folders that are made for it.
type access struct{ file, folder fs.FileMode }

var (
	everyone  = access{file: 0o644, folder: 0o755}
	ownerOnly = access{file: 0o600, folder: 0o700}
)

// Write saves a file whole or not at all: after a failure, such as a full disk, the old file is as it was.
// It makes the folders, keeps an old file's mode, and writes through a symbolic link.
// A device, a pipe and this process's own output are written to, and not replaced.
func Write(path string, data []byte) error {
	return write(path, data, everyone)
}

// WritePrivate is Write for secrets: only its owner can read a new file.
func WritePrivate(path string, data []byte) error {
	return write(path, data, ownerOnly)
}

func write(path string, data []byte, readers access) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = create(path, data, readers)
	case err != nil:
		// The path cannot even be looked at, which is reported below.
	case info.IsDir():
		err = errors.New("it is a folder")
	case ownOutput(info) != nil:
		_, err = ownOutput(info).Write(data)
	case !info.Mode().IsRegular():
		err = os.WriteFile(path, data, readers.file)
	default:
		err = replace(path, data)
	}
	if err != nil {
		return fault.New(fault.Invalid, "%s cannot be written: %v", path, err)
	}
	return nil
}

// ownOutput returns standard output or standard error, if that is the file.
// After `> log`, /dev/stdout is an ordinary file, and replacing it would lose all else that is printed.
func ownOutput(info fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if streamInfo, err := stream.Stat(); err == nil && os.SameFile(info, streamInfo) {
			return stream
		}
	}
	return nil
}

func create(path string, data []byte, readers access) error {
	target, err := followLinks(path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), readers.folder); err != nil {
		return err
	}
	if readers == ownerOnly {
		return atomic.WriteFile(target, bytes.NewReader(data))
	}

	// The library makes a private file unless it replaces one. An empty one gives it the mode, less the user's umask.
	empty, err := os.OpenFile(target, os.O_CREATE|os.O_WRONLY, readers.file)
	if err != nil {
		return err
	}
	if err := empty.Close(); err != nil {
		return err
	}
	if err := atomic.WriteFile(target, bytes.NewReader(data)); err != nil {
		os.Remove(target)
		return err
	}
	return nil
}

func replace(path string, data []byte) error {
	target, err := followLinks(path)
	if err != nil {
		return err
	}

	// Renaming needs no right to the old file, so a read-only one has to be refused here.
	old, err := os.OpenFile(target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err := old.Close(); err != nil {
		return err
	}
	return atomic.WriteFile(target, bytes.NewReader(data))
}

// followLinks gives the file that a path stands for. Unlike filepath.EvalSymlinks, it allows that file to be missing.
func followLinks(path string) (string, error) {
	for range maxLinks {
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return path, nil
		}
		if err != nil {
			return "", err
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			return path, nil
		}

		target, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(target) {
			folder, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", err
			}
			target = filepath.Join(folder, target)
		}
		path = target
	}
	return "", errors.New("too many symbolic links")
}

// Kind is a kind of file that Sightline writes, such as a report. One may replace another, but no other file.
type Kind struct {
	// Name completes "the file is not ...", as in "a JUnit report".
	Name string
	// Begins reports whether a file of this kind can start with these bytes. It is given up to 4 kB, as UTF-8.
	Begins func(start []byte) bool
}

const startBytes = 4 << 10

// CheckReplaceable refuses a path that holds a file of another kind. Call it before the work whose result is to be saved.
func (k Kind) CheckReplaceable(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fault.New(fault.Invalid, "%s cannot be written: %v", path, err)
	}
	if info.IsDir() {
		return fault.New(fault.Invalid, "%s is a folder; name a file for %s", path, k.Name)
	}
	holdsNothing := !info.Mode().IsRegular() || info.Size() == 0 || ownOutput(info) != nil
	if holdsNothing {
		return nil
	}

	start, err := readStart(path)
	if err != nil {
		return fault.New(fault.Invalid, "%s cannot be written: %v", path, err)
	}
	if !k.Begins(ToUTF8(start)) {
		return fault.New(
			fault.Invalid,
			"%s exists and is not %s, so it was not replaced; choose another name, or remove it first",
			path, k.Name,
		)
	}
	return nil
}

// Write is the package's Write, after CheckReplaceable.
func (k Kind) Write(path string, data []byte) error {
	if err := k.CheckReplaceable(path); err != nil {
		return err
	}
	return Write(path, data)
}

func readStart(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, startBytes))
}
