package installing

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestTheNextBrowserIsTriedWhenOneDoesNotStart(t *testing.T) {
	t.Parallel()
	cli, bin := withNoBrowser(t)
	// As on GitHub's Ubuntu runners, where both names lead to one downloaded build.
	for _, name := range []string{"chromium", "chromium-browser"} {
		_ = os.Symlink(testkit.Path("testdata", "browsers", "no-sandbox.sh"), filepath.Join(bin, name))
	}
	if said := cli.Run("doctor").Exits(3).Text; strings.Count(said, "No usable sandbox!") != 1 {
		t.Fatal(said)
	}
	// This one also exits as Chrome does for an administrator on Windows.
	write(
		t,
		filepath.Join(bin, "google-chrome"),
		runsChromium(`case "$*" in *--do-not-de-elevate*) ;; *) exit ;; esac`),
	)
	cli.Run("doctor").Exits(0).Has(" at "+filepath.Join(bin, "google-chrome"), "the first choice did not start")
	cli.Run("doctor", "--browser", "chromium").Exits(3).Has("No usable sandbox!")
}

func TestASnapComesLastAndKeepsItsDownloadsInItsOwnFolder(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"link", "script"} {
		cli, bin := withNoBrowser(t)
		root := t.TempDir()
		command := filepath.Join(root, "snap", "bin", "chromium")
		write(
			t,
			filepath.Join(root, "usr", "snap"),
			runsChromium(
				`case "$*" in *--user-data-dir="$HOME"/snap/chromium/common/*) ;; *) echo "out of reach"; exit 1 ;; esac`,
			),
		)
		_ = os.MkdirAll(filepath.Dir(command), 0o755)
		_ = os.Symlink("../../usr/snap", command)
		if kind == "link" {
			_ = os.Symlink(command, filepath.Join(bin, "chromium"))
		} else {
			write(t, filepath.Join(bin, "chromium-browser"), []byte("#!/bin/sh\nexec "+command+" \"$@\"\n"))
		}
		write(
			t,
			filepath.Join(cli.Dir, "page.html"),
			[]byte(`<a download="report.txt" href="data:text/plain,figures">Get</a>`),
		)
		cli.Run("open", "./page.html").Exits(0)
		cli.Run("click", "a").Exits(0)
		profiles := filepath.Join(cli.Home, "snap", "chromium", "common", "sightline-profile-*")
		if saved, _ := os.ReadFile(
			filepath.Join(cli.Dir, "report.txt"),
		); string(saved) != "figures" ||
			len(must(filepath.Glob(profiles+"/downloads/*/*"))) != 1 {
			t.Errorf("%s: the download, %q, did not come through the snap's folder", kind, saved)
		}
		cli.Run("stop").Exits(0)
		testkit.Eventually(t, "the profile was removed", func() bool { return len(must(filepath.Glob(profiles))) == 0 })

		write(t, filepath.Join(bin, "brave-browser"), runsChromium(""))
		cli.Run("doctor").Exits(0).Has("brave-browser").Lacks("first choice")
	}
}
