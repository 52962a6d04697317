// Package debugport finds where running browsers listen for CDP.
package debugport

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
)

// Addresses reads the DevToolsActivePort file of each user data folder, and returns the WebSocket addresses.
// With no folders given, it looks in those of Chrome, Chromium, Edge and Brave. A file may outlive its browser.
func Addresses(folders ...string) []string {
	if len(folders) == 0 {
		folders = usualFolders(runtime.GOOS, os.Getenv)
	}
	var addresses []string
	for _, folder := range folders {
		if address := activePort(folder); address != "" && !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// Each system has its own names for the browsers' folders.
var (
	macFolders = []string{
		"Google/Chrome", "Google/Chrome Beta", "Google/Chrome Canary", "Chromium", "Microsoft Edge", braveFolder,
	}
	windowsFolders = []string{
		"Google/Chrome", "Google/Chrome Beta", "Google/Chrome SxS", "Chromium", "Microsoft/Edge", braveFolder,
	}
	linuxFolders = []string{
		"google-chrome", "google-chrome-beta", "google-chrome-unstable", "chromium", "microsoft-edge", braveFolder,
	}
)

const braveFolder = "BraveSoftware/Brave-Browser"

func usualFolders(system string, env func(string) string) []string {
	switch system {
	case "darwin":
		return joinEach(env("HOME")+"/Library/Application Support", macFolders, "")
	case "windows":
		return joinEach(env("LocalAppData"), windowsFolders, "User Data")
	}

	config := env("XDG_CONFIG_HOME")
	if !filepath.IsAbs(config) {
		config = env("HOME") + "/.config"
	}
	inSnap := filepath.Join(env("HOME"), "snap/chromium/common/chromium")
	return append(joinEach(config, linuxFolders, ""), inSnap)
}

func joinEach(base string, names []string, suffix string) []string {
	var paths []string
	for _, name := range names {
		paths = append(paths, filepath.Join(base, name, suffix))
	}
	return paths
}

func activePort(folder string) string {
	path := filepath.Join(folder, "DevToolsActivePort")
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	written, err := io.ReadAll(io.LimitReader(file, 256))
	if err != nil {
		return ""
	}
	return parseActivePort(string(written))
}

var activePortFile = regexp.MustCompile(`^(\d{1,5})\r?\n(/devtools/browser(?:/[\w-]+)?)\s*$`)

// parseActivePort gives the WebSocket itself: switched on at chrome://inspect, a browser has no HTTP endpoint.
func parseActivePort(written string) string {
	parts := activePortFile.FindStringSubmatch(written)
	if parts == nil {
		return ""
	}
	if port, err := strconv.ParseUint(parts[1], 10, 16); err != nil || port == 0 {
		return ""
	}
	return "ws://127.0.0.1:" + parts[1] + parts[2]
}
