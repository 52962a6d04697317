package chromium

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"sightline/internal/base/fault"
	"sightline/internal/base/install"
)

// Find lists the browsers to try, best first: the one named, or else those that are installed.
// The headless shell starts and opens contexts several times faster, so it comes first unless a window is wanted.
// Snaps come last, since they are confined.
func Find(named string, headed bool) ([]string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			const format = "the browser %q cannot be run (%v); correct --browser or SIGHTLINE_BROWSER"
			return nil, fault.New(fault.NoBrowser, format, named, err)
		}
		return []string{path}, nil
	}

	var paths, snaps []string
	seen := map[string]bool{}
	for _, candidate := range candidates(runtime.GOOS, headed, os.Getenv) {
		path, err := exec.LookPath(candidate)
		if err != nil {
			continue
		}
		if SnapOf(path) != "" {
			snaps = append(snaps, path)
			continue
		}
		program, err := filepath.EvalSymlinks(path)
		if err != nil {
			program = path
		}
		if !seen[program] {
			seen[program] = true
			paths = append(paths, path)
		}
	}

	paths = append(paths, snaps...)
	if len(paths) == 0 {
		return nil, errNoneFound(headed)
	}
	return paths, nil
}

func candidates(system string, headed bool, env func(string) string) []string {
	var list []string
	if !headed {
		list = install.Shells()
		list = append(list, "chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell")
	}

	switch system {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"} {
			for _, folder := range []string{"/Applications", filepath.Join(env("HOME"), "Applications")} {
				list = append(list, filepath.Join(folder, app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		apps := []string{
			`Google\Chrome\Application\chrome.exe`,
			`Chromium\Application\chrome.exe`,
			`Microsoft\Edge\Application\msedge.exe`,
			`BraveSoftware\Brave-Browser\Application\brave.exe`,
		}
		for _, app := range apps {
			for _, folder := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				list = append(list, env(folder)+`\`+app)
			}
		}
	}

	list = append(list, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
	return append(list, "microsoft-edge", "brave-browser")
}

func errNoneFound(headed bool) error {
	advice := "install your system's chromium package"
	switch runtime.GOOS {
	case "darwin":
		advice = "install one with `brew install --cask google-chrome`"
	case "windows":
		advice = "install one with `winget install Google.Chrome`"
	}
	if headed {
		advice = "--headed needs a full browser, which `sightline install` does not fetch: " + advice
	} else {
		advice = "run `sightline install`, " + advice
	}
	const format = "no Chromium, Chrome, Edge or Brave was found; %s, or name one with --browser"
	return fault.New(fault.NoBrowser, format, advice)
}
