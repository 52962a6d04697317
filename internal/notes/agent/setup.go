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
	home, err := os.UserHomeDir()
	if err != nil && s.Project == "" {
		return nil, fault.New(fault.Invalid, "there is no home folder to set up in; use --project")
	}
	base := cmp.Or(s.Project, home)
	folder := func(variable, name string) string {
		if moved := os.Getenv(variable); moved != "" && s.Project == "" {
			return moved
		}
		return filepath.Join(base, name)
	}
	server := func(d *document) {
		d.set([]string{"mcpServers", "sightline"}, map[string]any{"command": s.Program, "args": []string{"mcp"}})
	}
	groupedHooks := mergeJSON(func(d *document) {
		for _, event := range []string{"SessionStart", "UserPromptSubmit", "Stop"} {
			d.addHook(
				event,
				map[string]any{
					"hooks": []any{map[string]any{"type": "command", "command": s.hookCommand(), "timeout": 10}},
				},
			)
		}
	})
	switch s.Agent {
	case "claude":
		serversFile := ".mcp.json"
		if s.Project == "" {
			serversFile = ".claude.json"
		}
		servers := filepath.Join(folder("CLAUDE_CONFIG_DIR", ""), serversFile)
		return []edit{
			{servers, mergeJSON(server)},
			{filepath.Join(folder("CLAUDE_CONFIG_DIR", ".claude"), "settings.json"), groupedHooks},
		}, nil
	case "codex":
		dir := folder("CODEX_HOME", ".codex")
		return []edit{
			{filepath.Join(dir, "config.toml"), s.mergeTOML},
			{filepath.Join(dir, "hooks.json"), groupedHooks},
		}, nil
	case "cursor":
		return []edit{
			{filepath.Join(base, ".cursor", "mcp.json"), mergeJSON(server)},
			{filepath.Join(base, ".cursor", "hooks.json"), mergeJSON(func(d *document) {
				d.set([]string{"version"}, 1)
				d.addHook("sessionStart", map[string]any{"command": s.hookCommand()})
				d.addHook("stop", map[string]any{"command": s.hookCommand(), "loop_limit": maxFollowUps})
			})},
		}, nil
	}
	return nil, fault.New(
		fault.Invalid,
		"%q is not an agent that Sightline can set up; use claude, codex or cursor",
		s.Agent,
	)
}

// Plan works out every change, and makes none. One file that cannot be read fails the whole plan.
func (s Setup) Plan() ([]Change, error) {
	edits, err := s.edits()
	var changes []Change
	for _, e := range edits {
		before, err := os.ReadFile(e.path)
		var after []byte
		if err == nil || errors.Is(err, fs.ErrNotExist) {
			after, err = keepingForm(before, e.merge)
		}
		if err != nil {
			return nil, fault.New(
				fault.Invalid,
				"%s cannot be merged (%v), so nothing was changed; mend the file and run this again",
				e.path,
				err,
			)
		} else if !bytes.Equal(before, after) {
			changes = append(changes, Change{e.path, before, after})
		}
	}
	return changes, err
}

// keepingForm merges into plain text, and gives the result the byte order mark and line ends of the original.
func keepingForm(original []byte, merge func([]byte) ([]byte, error)) ([]byte, error) {
	text, marked := bytes.CutPrefix(original, []byte("\ufeff"))
	plain := bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	merged, err := merge(bytes.Clone(plain))
	if err != nil || bytes.Equal(merged, plain) {
		return original, err
	}
	if len(plain) < len(text) {
		merged = bytes.ReplaceAll(merged, []byte("\n"), []byte("\r\n"))
	}
	if marked {
		merged = append([]byte("\ufeff"), merged...)
	}
	return merged, nil
}

// Write makes the change, and returns the path of the backup if there was a file.
func (c Change) Write() (backup string, err error) {
	path, mode := c.Path, fs.FileMode(0o600)
	if resolved, err := filepath.EvalSymlinks(path); err == nil { // dotfiles are often links
		path = resolved
	}
	if info, statErr := os.Stat(path); statErr == nil {
		mode, backup = info.Mode().Perm(), c.Path+".bak"
		for n := 2; exists(backup); n++ {
			backup = fmt.Sprintf("%s.%d.bak", c.Path, n)
		}
		err = os.WriteFile(backup, c.Before, mode)
	} else {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if draft := path + ".sightline-new"; err == nil {
		if err = os.WriteFile(draft, c.After, mode); err == nil {
			err = os.Rename(draft, path)
		}
	}
	return backup, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
