// Package agent connects coding agents: their set-up, their hooks, and unattended runs.
package agent

import (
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

const (
	// maxDigest is how many characters of a hook's answer an agent takes.
	maxDigest    = 10_000
	maxFollowUps = 2
)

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

// owns reports a note of a project that the agent works in.
func (in HookInput) owns(a *annotation.Annotation) bool {
	for _, folder := range append([]string{in.Folder}, in.Roots...) {
		if folder != "" && Owns(folder, a) {
			return true
		}
	}
	return false
}

// Answer is what a hook prints, as JSON, given the open notes. It is nil when there is nothing to say.
func (in HookInput) Answer(open []*annotation.Annotation) any {
	var own []*annotation.Annotation
	rootless := 0
	for _, a := range open {
		if a.ProjectRoot == "" {
			rootless++
		} else if in.owns(a) {
			own = append(own, a)
		}
	}
	text := digest(own, rootless)
	if text == "" {
		return nil
	}

	hasWork := slices.ContainsFunc(own, (*annotation.Annotation).AwaitsAgent)
	switch in.Event {
	case "SessionStart", "UserPromptSubmit":
		output := map[string]string{"hookEventName": in.Event, "additionalContext": text}
		return map[string]any{"hookSpecificOutput": output}
	case "Stop":
		if hasWork && !in.StopHookActive {
			return map[string]string{"decision": "block", "reason": text}
		}
	// Cursor writes its events with a small letter.
	case "sessionStart":
		return map[string]string{"additional_context": text}
	case "stop":
		completed := in.Status == "" || in.Status == "completed"
		if hasWork && completed && in.LoopCount < maxFollowUps {
			return map[string]string{"followup_message": text}
		}
	}
	return nil
}

const (
	ownNotesLine = "Sightline has %d open note(s) on this project. " +
		"Read them with get_pending, make each change, then resolve, reply or dismiss."
	rootlessNotesLine = "Sightline has %d open note(s) on pages with no known project. " +
		"If one is this project's, call link_page."
)

// digest holds the person's words and no text of any page.
func digest(own []*annotation.Annotation, rootless int) string {
	var lines []string
	if len(own) > 0 {
		lines = append(lines, fmt.Sprintf(ownNotesLine, len(own)))
	}

	const roomForTheRest, roomAroundALine = 1000, 8
	length := 0
	for i, a := range own {
		summary := a.Summary()
		length += utf8.RuneCountInString(summary) + roomAroundALine
		if length > maxDigest-roomForTheRest {
			lines = append(lines, fmt.Sprintf("… and %d more.", len(own)-i))
			break
		}
		lines = append(lines, "- "+summary)
	}

	if rootless > 0 {
		lines = append(lines, fmt.Sprintf(rootlessNotesLine, rootless))
	}
	return strings.Join(lines, "\n")
}
