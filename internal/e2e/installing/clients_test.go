//go:build clients

package installing

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

// followRecipe runs the commands under a heading of the manual, and returns a shell in their folder, with the example that follows them.
func followRecipe(t *testing.T, heading string) (shell *testkit.CLI, example string) {
	cli := testkit.NewCLI(t)
	cli.Run("sessions").Exits(0)
	manual := strings.ReplaceAll(
		string(must(os.ReadFile(testkit.Path("docs", "install.md")))),
		"127.0.0.1:4870",
		cli.Listen,
	)
	blocks := regexp.MustCompile("(?s)### " + heading + "\n.*?```sh\n(.*?)```.*?```\\w+\n(.*?)```").
		FindStringSubmatch(manual)
	if blocks == nil {
		t.Fatalf("the manual has no recipe for %s", heading)
	}
	// The user's own environment says where npm's registry is.
	shell = as(
		cli,
		"sh",
		append(
			os.Environ(),
			"SIGHTLINE_TOKEN="+testkit.Token,
			"npm_config_audit=false",
			"npm_config_update_notifier=false",
		)...)
	shell.Run("-ec", blocks[1]).Exits(0)
	return shell, blocks[2]
}

func TestTheTypeScriptClient(t *testing.T) {
	shell, example := followRecipe(t, "TypeScript")
	const compile = "npx tsc --strict --module nodenext --target es2022 "
	write(t, filepath.Join(shell.Dir, "example.mts"), []byte(example))
	shell.Run("-ec", compile+"example.mts; node example.mjs").Exits(0).Has("checkbox", "checked")
	write(t, filepath.Join(shell.Dir, "wrong.mts"), []byte(strings.Replace(example, `"click"`, `"clack"`, 1)))
	shell.Run("-ec", compile+"wrong.mts").Exits(2).Has(`'"clack"' is not assignable`)
}

func TestThePythonClient(t *testing.T) {
	shell, example := followRecipe(t, "Python")
	write(t, filepath.Join(shell.Dir, "example.py"), []byte(example))
	shell.Run("-ec", "python3 example.py").Exits(0).Has("checkbox", "checked")
	write(t, filepath.Join(shell.Dir, "wrong.py"), []byte(strings.Replace(example, `target="input"`, `target=1`, 1)))
	shell.Run("-ec", "mypy --follow-imports silent example.py wrong.py").
		Exits(1).
		Has("wrong.py", `Argument "target"`, "Found 1 error")
}
