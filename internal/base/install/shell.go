package install

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"sightline/internal/base/fault"
)

const (
	shellName = "chrome-headless-shell"
	// Some three times what today's archives are, and unpack to.
	maxShellArchive, maxShellUnpacked = 400 << 20, 1 << 30
)

var (
	versionForm = regexp.MustCompile(`^\d{1,9}(\.\d{1,9}){3}$`)
	sumForm     = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

// Shell is one build of the headless shell.
type Shell struct{ Version, Platform, SHA256 string }

// ChooseShell returns the build for this machine: the pinned one, unless a version and its checksum are given.
func ChooseShell(version, sum string) (Shell, error) {
	machine := runtime.GOOS + "/" + runtime.GOARCH
	shell := Shell{Version: version, Platform: platforms[machine], SHA256: strings.ToLower(sum)}
	switch {
	case shell.Platform == "":
		return shell, fault.New(
			fault.NoBrowser,
			"Chrome for Testing has no build for %s; install your system's chromium package",
			machine,
		)
	case sum == "" && (version == "" || version == ShellVersion):
		shell.Version, shell.SHA256 = ShellVersion, shellSums[shell.Platform]
	case !versionForm.MatchString(version):
		return shell, fault.New(
			fault.Invalid,
			"--browser-version must be a whole version such as %s, not %q",
			ShellVersion,
			version,
		)
	case !sumForm.MatchString(shell.SHA256):
		return shell, fault.New(
			fault.Invalid,
			"--browser-version needs --browser-sha256, the 64 hex digits of the SHA-256 of %s",
			shell.Archive(),
		)
	}
	return shell, nil
}

func (s Shell) folder() string { return shellName + "-" + s.Platform }

// Archive is the path of the build at its source.
func (s Shell) Archive() string { return s.Version + "/" + s.Platform + "/" + s.folder() + ".zip" }

func shellIn(dir string) (path string, present bool) {
	if path = filepath.Join(dir, shellName); runtime.GOOS == "windows" {
		path += ".exe"
	}
	info, err := os.Stat(path)
	return path, err == nil && info.Mode().IsRegular()
}

// Install fetches the build unless it is there. Other versions stay, since a service may be running one.
func (s Shell) Install(ctx context.Context, from Source) (Installed, error) {
	dir, err := folderOf(shellName)
	if err != nil {
		return Installed{}, err
	}
	final := filepath.Join(dir, s.Version)
	path, present := shellIn(final)
	done := Installed{Name: shellName, Version: s.Version, Path: path}
	if present {
		return done, nil
	}
	err = inDraft(ctx, dir, func(draft string) error {
		if _, present := shellIn(final); present { // another install came first
			return nil
		}
		archive, err := os.Create(filepath.Join(draft, "archive.zip"))
		if err != nil {
			return err
		}
		sum, err := from.download(ctx, shellName, s.Archive(), maxShellArchive, archive)
		if err = errors.Join(err, archive.Close()); err != nil {
			return err
		} else if sum != s.SHA256 {
			return from.wrongSum(s.Archive(), sum, s.SHA256)
		} else if err := unzip(ctx, archive.Name(), draft, maxShellUnpacked); err != nil {
			return err
		}
		unpacked := filepath.Join(draft, s.folder())
		if _, present := shellIn(unpacked); !present {
			return badArchive("it has no %s/%s", s.folder(), filepath.Base(path))
		} else if err := os.RemoveAll(final); err != nil { // it has lost its program
			return err
		}
		done.Fetched = true
		return os.Rename(unpacked, final)
	})
	return done, err
}

// Shells lists the paths of the installed shells, newest first.
func Shells() (paths []string) {
	dir, err := folderOf(shellName)
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return slices.Compare(numbers(b.Name()), numbers(a.Name())) })
	for _, entry := range entries {
		if path, present := shellIn(
			filepath.Join(dir, entry.Name()),
		); present &&
			versionForm.MatchString(entry.Name()) {
			paths = append(paths, path)
		}
	}
	return paths
}

func numbers(version string) (list []int) {
	for part := range strings.SplitSeq(version, ".") {
		n, _ := strconv.Atoi(part)
		list = append(list, n)
	}
	return list
}
