//go:build manifests

package cluster

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"sightline/internal/e2e/testkit"
)

type object = map[string]any

// runConfined runs Sightline under runc as the set-ups confine it: as a user other than root, with no capabilities, no
// new privileges, a read-only root and a seccomp profile. The machine's own programs stand in for the image.
func runConfined(t *testing.T, profile object, script string) (string, error) {
	bundle := t.TempDir()
	root := filepath.Join(bundle, "rootfs")
	if err := os.Mkdir(root, 0o755); err != nil {
		t.Fatal(err)
	}
	mounts := []object{
		{"destination": "/proc", "type": "proc", "source": "proc"},
		{"destination": "/dev", "type": "tmpfs", "source": "tmpfs"},
		{"destination": "/tmp", "type": "tmpfs", "source": "tmpfs", "options": []string{"mode=1777"}},
		{"destination": "/sightline", "source": testkit.NewCLI(t).Binary, "options": []string{"bind", "ro"}},
	}
	for _, folder := range []string{"/usr", "/bin", "/lib", "/lib64", "/etc", "/sys"} {
		if _, err := os.Stat(folder); err == nil {
			mounts = append(mounts, object{"destination": folder, "source": folder, "options": []string{"rbind", "ro"}})
		}
	}
	config, err := json.Marshal(object{
		"ociVersion": "1.0.2",
		"root":       object{"path": root, "readonly": true},
		"mounts":     mounts,
		"process": object{
			"args":            []string{"/bin/sh", "-c", script},
			"cwd":             "/tmp",
			"env":             []string{"PATH=/usr/bin:/bin", "HOME=/tmp"},
			"user":            object{"uid": 10001, "gid": 10001},
			"capabilities":    object{},
			"noNewPrivileges": true,
		},
		"linux": object{
			"namespaces":  []object{{"type": "pid"}, {"type": "mount"}, {"type": "network"}, {"type": "ipc"}},
			"maskedPaths": []string{"/proc/kcore", "/proc/keys"},
			"seccomp":     profile,
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(bundle, "config.json"), config, 0o600); err != nil {
		t.Fatal(err)
	}
	name := "sightline-" + rand.Text()
	output, err := exec.Command("runc", "--root", t.TempDir(), "run", "--bundle", bundle, name).CombinedOutput()
	return string(output), err
}

func readProfile(t *testing.T, change *strings.Replacer) object {
	written, err := os.ReadFile(testkit.Path("deploy", "seccomp", "sightline.json"))
	if err != nil {
		t.Fatal(err)
	}
	var profile object
	if err := json.Unmarshal([]byte(change.Replace(string(written))), &profile); err != nil {
		t.Fatal(err)
	}
	return profile
}

// It needs runc, and root to run that.
func TestTheSeccompProfileAcceptsChromiumsSandbox(t *testing.T) {
	// A renderer in the sandbox has a second PID, in a namespace of its own.
	const script = `set -e
		/sightline open --html '<h1>Confined</h1>'
		/sightline screenshot -o page.png
		/sightline screenshot -o page.pdf
		/sightline audit
		for process in $(grep -la -e '--type=[r]enderer' /proc/[0-9]*/cmdline); do
			grep -qE '^NSpid:\s+[0-9]+\s+[0-9]+' "$(dirname $process)/status" && echo in the sandbox || echo in the open
		done
		/sightline stop`

	output, err := runConfined(t, readProfile(t, strings.NewReplacer()), script)
	if err != nil || !strings.Contains(output, "in the sandbox") || strings.Contains(output, "in the open") {
		t.Fatalf("%v\n%s", err, output)
	}

	// Without the calls that a default profile denies, it must refuse to run, and not go on with no sandbox.
	stricter := readProfile(t, strings.NewReplacer(`"unshare",`, "", `"chroot",`, ""))
	output, err = runConfined(t, stricter, script)
	if err == nil || !strings.Contains(output, "its sandbox is unavailable") {
		t.Fatalf("%v\n%s", err, output)
	}
}
