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
	maxShellArchive  = 400 << 20
	maxShellUnpacked = 1 << 30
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
		shell.Version = ShellVersion
		shell.SHA256 = shellSums[shell.Platform]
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
	path = filepath.Join(dir, shellName)
	if runtime.GOOS == "windows" {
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
	installed := Installed{Name: shellName, Version: s.Version, Path: path}
	if present {
		return installed, nil
	}

	err = inDraft(ctx, dir, func(draft string) error {
		if _, present := shellIn(final); present {
			return nil // another install came first
		}
		unpacked, err := s.unpackIn(ctx, from, draft)
		if err != nil {
			return err
		}
		// A folder that is there has lost its program.
		if err := os.RemoveAll(final); err != nil {
			return err
		}
		installed.Fetched = true
		return os.Rename(unpacked, final)
	})
	if err != nil {
		return Installed{}, explain(ctx, dir, err)
	}
	return installed, nil
}

// unpackIn downloads and checks the build, and returns the folder that holds its program.
func (s Shell) unpackIn(ctx context.Context, from Source, draft string) (string, error) {
	archive, err := os.Create(filepath.Join(draft, "archive.zip"))
	if err != nil {
		return "", err
	}
	sum, err := from.download(ctx, download{name: shellName, path: s.Archive(), limit: maxShellArchive}, archive)
	if err := errors.Join(err, archive.Close()); err != nil {
		return "", err
	}
	if sum != s.SHA256 {
		return "", from.wrongSum(s.Archive(), sum, s.SHA256)
	}

	if err := unzip(ctx, archive.Name(), draft, maxShellUnpacked); err != nil {
		return "", err
	}
	unpacked := filepath.Join(draft, s.folder())
	if program, present := shellIn(unpacked); !present {
		return "", badArchive("it has no %s/%s", s.folder(), filepath.Base(program))
	}
	return unpacked, nil
}

// Shells lists the paths of the installed shells, newest first.
func Shells() []string {
	dir, err := folderOf(shellName)
	if err != nil {
		return nil
	}
	versions, err := os.ReadDir(dir)
	if err != nil {
		return nil // nothing was ever installed
	}
	slices.SortFunc(versions, func(a, b os.DirEntry) int {
		return slices.Compare(VersionNumbers(b.Name()), VersionNumbers(a.Name()))
	})

	var paths []string
	for _, version := range versions {
		path, present := shellIn(filepath.Join(dir, version.Name()))
		if present && versionForm.MatchString(version.Name()) {
			paths = append(paths, path)
		}
	}
	return paths
}

// VersionNumbers gives the numbers that a version begins with, for comparing it with another.
func VersionNumbers(version string) []int {
	var numbers []int
	for part := range strings.SplitSeq(version, ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			break
		}
		numbers = append(numbers, number)
	}
	return numbers
}
