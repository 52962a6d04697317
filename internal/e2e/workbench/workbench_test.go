// Package workbench tries the workbench in a real browser. The tests themselves are the *.test.js files.
package workbench

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestWorkbench(t *testing.T) {
	cli := testkit.NewCLI(t)
	// Go caches a result until a file that the test itself has opened changes.
	files, _ := filepath.Glob("*.*")
	for _, file := range files {
		_, _ = os.Stat(file)
	}
	suites, _ := filepath.Glob("*.test.js")
	if len(suites) == 0 {
		t.Fatal("there are no *.test.js files")
	}
	for _, suite := range suites {
		t.Run(suite, func(t *testing.T) {
			node := exec.CommandContext(
				t.Context(),
				"node",
				"--test",
				"--test-reporter=spec",
				"--test-timeout=240000",
				suite,
			)
			node.Env = append(os.Environ(), "SIGHTLINE_BINARY="+cli.Binary)
			output, err := node.CombinedOutput()
			t.Logf("\n%s", output)
			if err != nil {
				t.Fatalf("%v (these tests need Node.js, and `npm ci`)", err)
			}
		})
	}
}
