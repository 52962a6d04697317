// Package agent connects coding agents: their set-up, their hooks, and unattended runs.
package agent

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"sightline/internal/notes/annotation"
	"sightline/internal/page/source/project"
)

// Names lists the agents that Sightline knows.
var Names = []string{"claude", "codex", "cursor"}

// InRunVariable is set for an unattended run, whose hooks must stay quiet: it has no tools to answer them with.
const InRunVariable = "SIGHTLINE_IN_RUN"

const maxDigest, maxFollowUps = 10_000, 2

// HookInput is what any of the agents sends a hook on standard input.
type HookInput struct {
	Event  string `json:"hook_event_name"`
	Folder string `json:"cwd"`
	// StopHookActive is Claude Code's and Codex's way to say that a hook has already sent them back.
	StopHookActive bool `json:"stop_hook_active"`
	// The rest is Cursor's.
	Roots     []string `json:"workspace_roots"`
	LoopCount int      `json:"loop_count"`
	Status    string   `json:"status"`
}

// Owns reports whether a note's project root holds an agent's working folder.
func Owns(folder string, a *annotation.Annotation) bool {
	return a.ProjectRoot != "" && project.Holds(a.ProjectRoot, RealFolder(folder))
}

var driveInURL = regexp.MustCompile(`^/([A-Za-z]:(?:/|$))`)

// RealFolder resolves the links in an agent's folder. On Windows, Cursor writes one as the path of an address: /c:/Users.
func RealFolder(folder string) string {
	folder = filepath.FromSlash(driveInURL.ReplaceAllString(folder, "$1"))
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		return resolved
	}
	return folder
}

// awaitsAgent is false while the last word is an agent's question to the person.
func awaitsAgent(a *annotation.Annotation) bool {
	return len(a.Thread) == 0 || a.Thread[len(a.Thread)-1].Role != annotation.Agent
}

// Answer is what a hook prints, as JSON, given the open notes. It is nil when there is nothing to say.
func (in HookInput) Answer(open []*annotation.Annotation) any {
	var own []*annotation.Annotation
	rootless := 0
	for _, a := range open {
		if a.ProjectRoot == "" {
			rootless++
		} else if slices.ContainsFunc(append([]string{in.Folder}, in.Roots...), func(folder string) bool { return folder != "" && Owns(folder, a) }) {
			own = append(own, a)
		}
	}
	waiting := slices.ContainsFunc(own, awaitsAgent)
	switch said := digest(own, rootless); {
	case said == "":
	case in.Event == "SessionStart" || in.Event == "UserPromptSubmit":
		return map[string]any{
			"hookSpecificOutput": map[string]string{"hookEventName": in.Event, "additionalContext": said},
		}
	case in.Event == "sessionStart":
		return map[string]string{"additional_context": said}
	case in.Event == "Stop" && waiting && !in.StopHookActive:
		return map[string]string{"decision": "block", "reason": said}
	case in.Event == "stop" && waiting && in.LoopCount < maxFollowUps && cmp.Or(in.Status, "completed") == "completed":
		return map[string]string{"followup_message": said}
	}
	return nil
}

// digest holds the person's words and no text of any page.
func digest(own []*annotation.Annotation, rootless int) string {
	const roomForTheEnd = 1000
	var lines []string
	if len(own) > 0 {
		lines = append(
			lines,
			fmt.Sprintf(
				"Sightline has %d open note(s) on this project. Read them with get_pending, make each change, then resolve, reply or dismiss.",
				len(own),
			),
		)
	}
	length := 0
	for i, a := range own {
		length += utf8.RuneCountInString(a.Summary()) + 8
		if length > maxDigest-roomForTheEnd {
			lines = append(lines, fmt.Sprintf("… and %d more.", len(own)-i))
			break
		}
		lines = append(lines, "- "+a.Summary())
	}
	if rootless > 0 {
		lines = append(
			lines,
			fmt.Sprintf(
				"Sightline has %d open note(s) on pages with no known project. If one is this project's, call link_page.",
				rootless,
			),
		)
	}
	return strings.Join(lines, "\n")
}
