package surfaces

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

// holdsAll compares what was recorded, and lets a later version add to it.
func holdsAll(t *testing.T, reply testkit.Reply, path string, recorded any) {
	switch value := recorded.(type) {
	case map[string]any:
		for name, inner := range value {
			holdsAll(t, reply, path+"."+name, inner)
		}
	case []any:
		if now, _ := reply.Get(path).([]any); len(now) != len(value) {
			t.Errorf("%s has %d entries, and had %d", path, len(now), len(value))
		}
		for i, inner := range value {
			holdsAll(t, reply, fmt.Sprint(path, ".", i), inner)
		}
	default:
		reply.Is(path, value)
	}
}

// Each stored-N folder is what a release wrote, and is never made again.
func TestWhatEachReleaseStoredOpensWhole(t *testing.T) {
	samples, _ := filepath.Glob(testkit.Path("testdata", "promises", "stored-*"))
	if len(samples) == 0 {
		t.Fatal("there is no sample")
	}
	for _, sample := range samples {
		cli := testkit.NewCLI(t)
		var expected struct {
			Annotations []any
			Pictures    map[string]string
		}
		recorded, _ := os.ReadFile(filepath.Join(sample, "expected.json"))
		if err := json.Unmarshal(recorded, &expected); err != nil || len(expected.Pictures) == 0 {
			t.Fatal(err)
		} else if err := os.CopyFS(cli.Dir, os.DirFS(sample)); err != nil {
			t.Fatal(err)
		}
		cli.Env = append(cli.Env, "SIGHTLINE_DATA_DIR="+filepath.Join(cli.Dir, "data"))
		holdsAll(t, cli.Run("notes", "--status", "all", "--json").Exits(0), "annotations", expected.Annotations)
		for address, sum := range expected.Pictures {
			if got := fmt.Sprintf("%x", sha256.Sum256(cli.Service().Do(t, "GET", address, nil).OK().Body)); got != sum {
				t.Errorf("%s is another picture", address)
			}
		}
		cli.Service().Do(t, "GET", "/v1/pages", nil).Has(fmt.Sprintf("of %d notes", len(expected.Annotations)))
		cli.Run("check", "checks").Exits(0).Has("2 passed")
		token := cli.Command("token")
		token.Env = slices.DeleteFunc(
			slices.Clone(cli.Env),
			func(entry string) bool { return strings.HasPrefix(entry, "SIGHTLINE_TOKEN=") },
		)
		stored, _ := os.ReadFile(filepath.Join(sample, "data", "token"))
		if shown, err := token.Output(); err != nil || !strings.HasPrefix(string(shown), "sample-token") ||
			strings.TrimSpace(string(shown)) != strings.TrimSpace(string(stored)) {
			t.Errorf("the token is %q: %v", shown, err)
		}
	}
}
