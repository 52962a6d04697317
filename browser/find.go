package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"sightline/internal/base/fault"
)

// Find returns the path of the browser to start: the one named, or else the best one installed.
// The headless shell starts and opens contexts several times faster, so it comes first unless a window is wanted.
func Find(named string, headed bool) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fault.New(fault.NoBrowser, "the browser %q cannot be run (%v); correct --browser or SIGHTLINE_BROWSER", named, err)
		}
		return path, nil
	}
	for _, candidate := range candidates(runtime.GOOS, headed, os.Getenv) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fault.New(fault.NoBrowser, "no Chromium, Chrome, Edge or Brave was found; %s, or name one with --browser", installAdvice(runtime.GOOS))
}

func candidates(system string, headed bool, env func(string) string) []string {
	var list []string
	if !headed {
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
		for _, app := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`,
			`Microsoft\Edge\Application\msedge.exe`, `BraveSoftware\Brave-Browser\Application\brave.exe`} {
			for _, folder := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				list = append(list, env(folder)+`\`+app)
			}
		}
	}
	return append(list, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "brave-browser")
}

func installAdvice(system string) string {
	switch system {
	case "darwin":
		return "install one with `brew install --cask google-chrome`"
	case "windows":
		return "install one with `winget install Google.Chrome`"
	}
	return "install one with `sudo apt-get install chromium-headless-shell` or your system's chromium package"
}
