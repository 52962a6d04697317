package agent

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

func TestAHookIsQuotedForItsShell(t *testing.T) {
	const spaced = `C:\Ada's Tools\sightline.exe`
	for want, setup := range map[string]Setup{
		`& 'C:/Ada''s Tools/sightline.exe' hook`: {Agent: "cursor", Program: spaced, Windows: true},
		`'C:/Ada'\''s Tools/sightline.exe' hook`: {Agent: "claude", Program: spaced, Windows: true},
		`C:/bin/sightline.exe hook`:              {Agent: "codex", Program: `C:\bin\sightline.exe`, Windows: true},
		`'/opt/my tools/sightline' hook`:         {Agent: "cursor", Program: "/opt/my tools/sightline"},
	} {
		if got := setup.hookCommand(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCursorsRootsOnWindows(t *testing.T) {
	if got := RealFolder("/c:/Users/ada/shop"); got != filepath.FromSlash("c:/Users/ada/shop") {
		t.Error(got)
	}
}

func TestCodexForwardsOurVariables(t *testing.T) {
	setup := Setup{Agent: "codex", Program: "sightline", Variables: []string{"XDG_STATE_HOME", "SIGHTLINE_ALLOW_HOSTS"}}
	for _, before := range []string{"", "[mcp_servers.sightline] # ours\ncommand = \"sightline\"\nargs = [\"mcp\"]\n\n[other]\n"} {
		after, err := setup.mergeTOML([]byte(before))
		var config struct {
			Servers map[string]struct {
				Variables []string `toml:"env_vars"`
			} `toml:"mcp_servers"`
		}
		if err != nil || toml.Unmarshal(after, &config) != nil ||
			!slices.Equal(config.Servers["sightline"].Variables, setup.Variables) {
			t.Errorf("%v:\n%s", err, after)
		}
	}
	if !strings.Contains(setup.NextSteps(), "/hooks") {
		t.Error("nothing says that Codex skips hooks until they are trusted")
	}
}
