package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"sightline/internal/base/fault"
	"sightline/internal/base/install"
	"sightline/internal/chromium"
)

// Find returns the path of the browser to try first: the one named, or else the best one installed.
// The headless shell starts and opens contexts several times faster, so it comes first unless a window is wanted.
func Find(named string, headed bool) (string, error) {
	paths, err := findAll(named, headed)
	if err != nil {
		return "", err
	}
	return paths[0], nil
}

// findAll lists the browsers to try, best first. Snaps come last, since they are confined.
func findAll(named string, headed bool) ([]string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return nil, fault.New(
				fault.NoBrowser,
				"the browser %q cannot be run (%v); correct --browser or SIGHTLINE_BROWSER",
				named,
				err,
			)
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
		if program, _ := filepath.EvalSymlinks(path); chromium.SnapOf(path) != "" {
			snaps = append(snaps, path)
		} else if !seen[program] {
			seen[program], paths = true, append(paths, path)
		}
	}
	if paths = append(paths, snaps...); len(paths) > 0 {
		return paths, nil
	}
	advice := "run `sightline install`, " + installAdvice(runtime.GOOS)
	if headed {
		advice = "--headed needs a full browser, which `sightline install` does not fetch: " + installAdvice(
			runtime.GOOS,
		)
	}
	return nil, fault.New(
		fault.NoBrowser,
		"no Chromium, Chrome, Edge or Brave was found; %s, or name one with --browser",
		advice,
	)
}

func candidates(system string, headed bool, env func(string) string) []string {
	var list []string
	if !headed {
		list = append(
			install.Shells(),
			"chromium-headless-shell",
			"chrome-headless-shell",
			"headless-shell",
			"headless_shell",
		)
	}
	switch system {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"} {
			for _, folder := range []string{"/Applications", filepath.Join(env("HOME"), "Applications")} {
				list = append(list, filepath.Join(folder, app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, app := range []string{
			`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`,
			`Microsoft\Edge\Application\msedge.exe`, `BraveSoftware\Brave-Browser\Application\brave.exe`,
		} {
			for _, folder := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				list = append(list, env(folder)+`\`+app)
			}
		}
	}
	return append(
		list,
		"chromium",
		"chromium-browser",
		"google-chrome",
		"google-chrome-stable",
		"chrome",
		"microsoft-edge",
		"brave-browser",
	)
}

func installAdvice(system string) string {
	switch system {
	case "darwin":
		return "install one with `brew install --cask google-chrome`"
	case "windows":
		return "install one with `winget install Google.Chrome`"
	}
	return "install your system's chromium package"
}
