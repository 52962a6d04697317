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

func usualFolders(system string, env func(string) string) []string {
	under := func(base, suffix string, names ...string) []string {
		for i, name := range names {
			names[i] = filepath.Join(base, name, suffix)
		}
		return names
	}
	const brave = "BraveSoftware/Brave-Browser"
	switch system {
	case "darwin":
		return under(
			env("HOME")+"/Library/Application Support",
			"",
			"Google/Chrome",
			"Google/Chrome Beta",
			"Google/Chrome Canary",
			"Chromium",
			"Microsoft Edge",
			brave,
		)
	case "windows":
		return under(
			env("LocalAppData"),
			"User Data",
			"Google/Chrome",
			"Google/Chrome Beta",
			"Google/Chrome SxS",
			"Chromium",
			"Microsoft/Edge",
			brave,
		)
	}
	config := env("XDG_CONFIG_HOME")
	if !filepath.IsAbs(config) {
		config = env("HOME") + "/.config"
	}
	return append(
		under(
			config,
			"",
			"google-chrome",
			"google-chrome-beta",
			"google-chrome-unstable",
			"chromium",
			"microsoft-edge",
			brave,
		),
		filepath.Join(env("HOME"), "snap/chromium/common/chromium"),
	)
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
	written, _ := io.ReadAll(io.LimitReader(file, 256))
	return parseActivePort(string(written))
}

var activePortFile = regexp.MustCompile(`^(\d{1,5})\r?\n(/devtools/browser(?:/[\w-]+)?)\s*$`)

// parseActivePort gives the WebSocket itself: switched on at chrome://inspect, a browser has no HTTP endpoint.
func parseActivePort(written string) string {
	parts := activePortFile.FindStringSubmatch(written)
	if parts == nil {
		return ""
	} else if port, err := strconv.ParseUint(parts[1], 10, 16); err != nil || port == 0 {
		return ""
	}
	return "ws://127.0.0.1:" + parts[1] + parts[2]
}
