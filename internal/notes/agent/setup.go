package agent

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/userfile"
)

// Change is what set-up does to one file.
type Change struct {
	Path          string
	Before, After []byte
}

// Setup says which agent to connect, and where.
type Setup struct {
	Agent string
	// Program is the command that runs Sightline.
	Program string
	// Project, when set, is the folder whose settings are changed, in place of the user's own.
	Project string
	// Windows says which shell will read a hook's command.
	Windows bool
	// Variables are those that the MCP server needs from the agent's environment.
	Variables []string
}

type edit struct {
	path  string
	merge func([]byte) ([]byte, error)
}

var safeInShell = regexp.MustCompile(`^[\w./:-]+$`)

// hookCommand is quoted for the agent's shell. On Windows that is Git Bash for Claude Code, and PowerShell for the others.
func (s Setup) hookCommand() string {
	program := s.Program
	if s.Windows {
		program = strings.ReplaceAll(program, `\`, "/") // both shells take these
	}
	switch {
	case safeInShell.MatchString(program):
		return program + " hook"
	case s.Windows && s.Agent != "claude":
		return "& '" + strings.ReplaceAll(program, "'", "''") + "' hook"
	}
	return "'" + strings.ReplaceAll(program, "'", `'\''`) + "' hook"
}

// NextSteps says what the person must still do in the agent.
func (s Setup) NextSteps() string {
	switch s.Agent {
	case "claude":
		return "Restart Claude Code. To have new notes pushed to it, start it as: claude --dangerously-load-development-channels server:sightline"
	case "codex":
		return "Restart Codex, and trust the new hooks with /hooks: it skips them until you do."
	}
	return "Restart Cursor, and approve the new server if it asks."
}

func (s Setup) edits() ([]edit, error) {
	base, err := s.baseFolder()
	if err != nil {
		return nil, err
	}

	switch s.Agent {
	case "claude":
		servers := filepath.Join(base, ".mcp.json")
		if s.Project == "" {
			servers = filepath.Join(s.movedBy("CLAUDE_CONFIG_DIR", base), ".claude.json")
		}
		folder := s.movedBy("CLAUDE_CONFIG_DIR", filepath.Join(base, ".claude"))
		return []edit{
			{servers, mergeJSON(s.addServer)},
			{filepath.Join(folder, "settings.json"), mergeJSON(s.addGroupedHooks)},
		}, nil
	case "codex":
		folder := s.movedBy("CODEX_HOME", filepath.Join(base, ".codex"))
		return []edit{
			{filepath.Join(folder, "config.toml"), s.mergeTOML},
			{filepath.Join(folder, "hooks.json"), mergeJSON(s.addGroupedHooks)},
		}, nil
	case "cursor":
		folder := filepath.Join(base, ".cursor")
		return []edit{
			{filepath.Join(folder, "mcp.json"), mergeJSON(s.addServer)},
			{filepath.Join(folder, "hooks.json"), mergeJSON(s.addCursorHooks)},
		}, nil
	}
	const unknown = "%q is not an agent that Sightline can set up; use claude, codex or cursor"
	return nil, fault.New(fault.Invalid, unknown, s.Agent)
}

func (s Setup) baseFolder() (string, error) {
	if s.Project != "" {
		return s.Project, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fault.New(fault.Invalid, "there is no home folder to set up in; use --project")
	}
	return home, nil
}

// movedBy is a folder of the user's settings, unless a variable of the environment names another.
func (s Setup) movedBy(variable, folder string) string {
	if s.Project != "" {
		return folder
	}
	return cmp.Or(os.Getenv(variable), folder)
}

func (s Setup) addServer(d *document) error {
	server := map[string]any{"command": s.Program, "args": []string{"mcp"}}
	_, err := d.ensure([]string{"mcpServers", "sightline"}, server)
	return err
}

// addGroupedHooks writes the form that Claude Code and Codex share.
func (s Setup) addGroupedHooks(d *document) error {
	hook := map[string]any{"type": "command", "command": s.hookCommand(), "timeout": 10}
	group := map[string]any{"hooks": []any{hook}}
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "Stop"} {
		if err := d.addHook(event, group); err != nil {
			return err
		}
	}
	return nil
}

func (s Setup) addCursorHooks(d *document) error {
	if _, err := d.ensure([]string{"version"}, 1); err != nil {
		return err
	}
	if err := d.addHook("sessionStart", map[string]any{"command": s.hookCommand()}); err != nil {
		return err
	}
	return d.addHook("stop", map[string]any{"command": s.hookCommand(), "loop_limit": maxFollowUps})
}

// Plan works out every change, and makes none. One file that cannot be read fails the whole plan.
func (s Setup) Plan() ([]Change, error) {
	edits, err := s.edits()
	if err != nil {
		return nil, err
	}

	var changes []Change
	for _, e := range edits {
		change, err := e.plan()
		if err != nil {
			const refusal = "%s cannot be merged (%v), so nothing was changed; mend the file and run this again"
			return nil, fault.New(fault.Invalid, refusal, e.path, err)
		}
		if !bytes.Equal(change.Before, change.After) {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

func (e edit) plan() (Change, error) {
	before, err := os.ReadFile(e.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Change{}, err
	}
	after, err := keepingForm(before, e.merge)
	return Change{Path: e.path, Before: before, After: after}, err
}

// keepingForm merges into plain text, and gives the result the byte order mark and line ends of the original.
func keepingForm(original []byte, merge func([]byte) ([]byte, error)) ([]byte, error) {
	text, marked := userfile.CutBOM(original)
	plain := bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	merged, err := merge(bytes.Clone(plain))
	if err != nil || bytes.Equal(merged, plain) {
		return original, err
	}

	hadWindowsLineEnds := len(plain) < len(text)
	if hadWindowsLineEnds {
		merged = bytes.ReplaceAll(merged, []byte("\n"), []byte("\r\n"))
	}
	if marked {
		merged = append([]byte(userfile.BOM), merged...)
	}
	return merged, nil
}

// Write makes the change, and returns the path of the backup if there was a file.
func (c Change) Write() (backup string, err error) {
	if _, err := os.Stat(c.Path); err == nil {
		backup = c.Path + ".bak"
		for n := 2; exists(backup); n++ {
			backup = fmt.Sprintf("%s.%d.bak", c.Path, n)
		}
		if err := userfile.WritePrivate(backup, c.Before); err != nil {
			return "", err
		}
	}
	return backup, userfile.WritePrivate(c.Path, c.After)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
