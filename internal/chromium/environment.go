package chromium

import (
	"slices"
	"strings"
)

var neededVariables = strings.Fields(`
	PATH HOME USER TMPDIR TZ LANG LANGUAGE DISPLAY WAYLAND_DISPLAY XAUTHORITY LD_LIBRARY_PATH CHROME_DEVEL_SANDBOX
	SYSTEMROOT SYSTEMDRIVE WINDIR TEMP TMP USERPROFILE LOCALAPPDATA APPDATA`)

// neededFamilies are the words before the first underscore of more variables.
var neededFamilies = []string{"LC", "XDG", "FONTCONFIG"}

// A full browser does not start unless the path of a socket in TMPDIR fits the system's limit, which is 104 bytes on macOS.
const maxTempDirLength = 104 - len("/.org.chromium.Chromium.XXXXXX/SingletonSocket") - 1

// environment passes on only what a browser needs, so that no token or key reaches it.
func environment(all []string) []string {
	var passed []string
	for _, entry := range all {
		name, value, _ := strings.Cut(entry, "=")
		name = strings.ToUpper(name)
		if name == "TMPDIR" && len(value) > maxTempDirLength {
			continue // the browser then uses the system's own, but its profile and downloads stay in ours
		}
		family, _, _ := strings.Cut(name, "_")
		if slices.Contains(neededVariables, name) || slices.Contains(neededFamilies, family) {
			passed = append(passed, entry)
		}
	}
	return passed
}
