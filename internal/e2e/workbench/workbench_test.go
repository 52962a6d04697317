// Package workbench tries the workbench in a real browser. The tests themselves are the *.test.js files.
//
// To run some of them: SUITES="comment notes" TESTS="a pattern" go test ./internal/e2e/workbench
package workbench

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

// Most of a test's time goes in waiting for one process or another, so two run side by side.
// The suites of a lane share one process, with its browser and its service.
const lanes = 2

func TestMain(m *testing.M) { testkit.Main(m) }

func TestWorkbench(t *testing.T) {
	cli := testkit.NewCLI(t)
	dependOnFiles(t)

	for _, lane := range deal(chosenSuites(t)) {
		t.Run(strings.Join(lane, ","), func(t *testing.T) {
			t.Parallel()
			args := []string{
				"--test-reporter=spec",
				"--test-name-pattern=" + cmp.Or(os.Getenv("TESTS"), "."),
				"lane.js",
			}
			node := exec.CommandContext(t.Context(), "node", append(args, lane...)...)
			node.Env = append(os.Environ(), "SIGHTLINE_BINARY="+cli.Binary)

			output, err := node.CombinedOutput()
			t.Logf("\n%s", output)
			if err != nil {
				t.Fatalf("%v (these tests need Node.js, and `npm ci`)", err)
			}
		})
	}
}

// dependOnFiles has Go run the test again after a change to the JavaScript. It watches only what the test has opened.
func dependOnFiles(t *testing.T) {
	t.Helper()
	files, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if _, err := os.Stat(file.Name()); err != nil {
			t.Fatal(err)
		}
	}
}

func chosenSuites(t *testing.T) []string {
	t.Helper()
	if chosen := strings.Fields(os.Getenv("SUITES")); len(chosen) > 0 {
		return chosen
	}

	files, err := filepath.Glob("*.test.js")
	if err != nil || len(files) == 0 {
		t.Fatalf("there are no *.test.js files: %v", err)
	}
	var suites []string
	for _, file := range files {
		suites = append(suites, strings.TrimSuffix(file, ".test.js"))
	}
	return suites
}

// deal gives the suites to the lanes in turn.
func deal(suites []string) [][]string {
	dealt := make([][]string, min(lanes, len(suites)))
	for i, suite := range suites {
		dealt[i%lanes] = append(dealt[i%lanes], suite)
	}
	return dealt
}
