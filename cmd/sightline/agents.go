package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"sightline/internal/action"
	"sightline/internal/base/config"
	"sightline/internal/base/fault"
	"sightline/internal/base/userfile"
	"sightline/internal/client"
	"sightline/internal/mcp"
	"sightline/internal/notes/agent"
	"sightline/internal/notes/annotation"
)

const (
	hookTimeout        = 1500 * time.Millisecond
	maxHookInputBytes  = 16 << 20
	maxMCPMessageBytes = 64 << 20
)

func (a *app) mcpCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "mcp", Short: "Serve MCP on standard input and output", Args: cobra.NoArgs}
	channel := cmd.Flags().Bool("channel", true, "Push the project's new notes, for Claude Code's channels")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		service, err := a.connect()
		if err != nil {
			return err
		}
		folder, _ := os.Getwd() // without it, no note is the project's
		bridge := mcp.Bridge{Service: service, Session: a.session, Channel: *channel, Folder: folder}
		return bridge.Serve(cmd.Context(), maxMCPMessageBytes)
	}
	return cmd
}

func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook",
		Short: "Tell a coding agent of open notes; its hooks run this",
		Run: func(cmd *cobra.Command, _ []string) {
			ctx, cancel := context.WithTimeout(cmd.Context(), hookTimeout)
			defer cancel()
			answers := make(chan any, 1)
			go func() { answers <- a.hookAnswer(ctx) }()
			select {
			case answer := <-answers:
				if answer != nil {
					_ = json.MarshalWrite(os.Stdout, answer, json.Deterministic(true))
					fmt.Println()
				}
			case <-ctx.Done():
			}
		},
	}
}

// hookAnswer never starts a service, and gives nil for any failure: a hook must not get in the agent's way.
func (a *app) hookAnswer(ctx context.Context) any {
	if os.Getenv(agent.InRunVariable) != "" || a.settings.Complete(a.settingFlags) != nil {
		return nil
	}
	input, err := readHookInput()
	if err != nil {
		return nil
	}
	open, err := a.openNotes(ctx)
	if err != nil {
		return nil
	}
	return input.Answer(open)
}

func readHookInput() (agent.HookInput, error) {
	var input agent.HookInput
	data, err := io.ReadAll(io.LimitReader(os.Stdin, maxHookInputBytes))
	if err != nil {
		return input, err
	}
	// PowerShell may put several byte order marks before it.
	if err := userfile.DecodeJSON("standard input", bytes.TrimLeft(data, userfile.BOM), &input); err != nil {
		return input, err
	}

	if input.Folder == "" && len(input.Roots) == 0 {
		input.Folder, err = os.Getwd()
	}
	return input, err
}

func (a *app) openNotes(ctx context.Context) ([]*annotation.Annotation, error) {
	token, _ := a.settings.KnownToken()
	service := client.New(a.settings.URL(), token)

	var open []*annotation.Annotation
	for cursor := "0"; cursor != ""; {
		reply, err := call(ctx, service, "annotations", "", map[string]any{"status": "open", "cursor": cursor})
		if err != nil {
			return nil, err
		}
		var list action.NoteList
		if err := json.Unmarshal(reply.JSON, &list); err != nil {
			return nil, err
		}
		open = append(open, list.Annotations...)
		cursor = list.NextCursor
	}
	return open, nil
}

func (a *app) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:       "init claude|codex|cursor",
		Short:     "Connect a coding agent: its MCP server and its hooks",
		Args:      cobra.ExactArgs(1),
		ValidArgs: agent.Names,
	}
	write := cmd.Flags().Bool("write", false, "Make the change, and keep a backup of each file")
	inProject := cmd.Flags().Bool("project", false, "Change this folder's settings, not the user's")

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		setup, err := setupFor(args[0], *inProject)
		if err != nil {
			return err
		}
		return applySetup(setup, *write)
	}
	return cmd
}

func setupFor(name string, inProject bool) (setup agent.Setup, err error) {
	setup = agent.Setup{
		Agent:     strings.ToLower(name),
		Program:   "sightline",
		Windows:   runtime.GOOS == "windows",
		Variables: config.Variables(),
	}

	// The bare name survives an upgrade, and suits a shared project. It will do only if the agent can find it.
	if _, notFound := exec.LookPath(setup.Program); notFound != nil {
		setup.Program, err = os.Executable()
	}
	if err == nil && inProject {
		setup.Project, err = os.Getwd()
	}
	return setup, err
}

// applySetup shows each change, and makes it if asked to.
func applySetup(setup agent.Setup, write bool) error {
	changes, err := setup.Plan()
	if err != nil {
		return err
	}
	if len(changes) == 0 {
		fmt.Println(setup.Agent, "is already set up; nothing to change.")
		return nil
	}

	for _, change := range changes {
		// No lines of context, since the user's own settings may hold keys.
		edits := udiff.Lines(string(change.Before), string(change.After))
		diff, err := udiff.ToUnified(change.Path, change.Path, string(change.Before), edits, 0)
		if err != nil {
			return err
		}
		fmt.Println(diff)
		if !write {
			continue
		}

		backup, err := change.Write()
		if err != nil {
			return fault.New(fault.Invalid, "%v", err)
		}
		if backup != "" {
			fmt.Println("The old file is kept as", backup)
		}
	}

	if write {
		fmt.Println("Done.", setup.NextSteps())
	} else {
		fmt.Println("Nothing was changed. Run this again with --write to make the change.")
	}
	return nil
}
