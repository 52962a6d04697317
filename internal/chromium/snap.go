package chromium

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const maxLinks = 8

var runsSnap = regexp.MustCompile(`(?m)^\s*exec\s+"?\S*/snap/bin/([a-z0-9_-]+)`)

// SnapOf returns the name of the snap that a program starts, or "".
// A snap's command is a link to the program snap, and Ubuntu's chromium-browser is a script that runs such a link.
func SnapOf(path string) string {
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if filepath.Base(target) == "snap" {
			name, _, _ := strings.Cut(filepath.Base(path), ".") // a snap's other commands are SNAP.COMMAND
			return name
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return snapInScript(path)
}

func snapInScript(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, 16<<10))
	if err != nil || !bytes.HasPrefix(head, []byte("#!")) {
		return ""
	}
	if match := runsSnap.FindSubmatch(head); match != nil {
		return string(match[1])
	}
	return ""
}

// sharedFolder is one that both this program and the browser can write. A snap has a /tmp of its own, where its downloads would be out of reach.
func sharedFolder(program string) (string, error) {
	snap := SnapOf(program)
	if snap == "" {
		return os.TempDir(), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(home, "snap", snap, "common")
	return dir, os.MkdirAll(dir, 0o700)
}
