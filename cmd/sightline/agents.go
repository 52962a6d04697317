package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"
	jsonv2 "github.com/go-json-experiment/json"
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

const hookTimeout = 1500 * time.Millisecond

func (a *app) mcpCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "mcp", Short: "Serve MCP on standard input and output", Args: cobra.NoArgs}
	channel := cmd.Flags().Bool("channel", true, "Push the project's new notes, for Claude Code's channels")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		service, err := a.connect()
		if err != nil {
			return err
		}
		folder, _ := os.Getwd()
		return mcp.Bridge{
			Service: service,
			Session: a.session,
			Channel: *channel,
			Folder:  folder,
		}.Serve(
			cmd.Context(),
			64<<20,
		)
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
					_ = json.NewEncoder(os.Stdout).Encode(answer)
				}
			case <-ctx.Done():
			}
		},
	}
}

// hookAnswer never starts a service, and gives nil for any failure: a hook must not get in the agent's way.
func (a *app) hookAnswer(ctx context.Context) any {
	var input agent.HookInput
	data, err := io.ReadAll(io.LimitReader(os.Stdin, 16<<20)) // PowerShell may put several byte order marks before it
	if err != nil || os.Getenv(agent.InRunVariable) != "" ||
		userfile.DecodeJSON("", bytes.TrimLeft(data, "\ufeff"), &input) != nil ||
		a.settings.Complete(a.settingFlags) != nil {
		return nil
	}
	if input.Folder == "" && len(input.Roots) == 0 {
		input.Folder, _ = os.Getwd()
	}
	token, _ := a.settings.KnownToken()
	service := client.New(a.settings.URL(), token)
	var open []*annotation.Annotation
	for cursor := "0"; cursor != ""; {
		var list action.NoteList
		reply, err := call(ctx, service, "annotations", "", map[string]any{"status": "open", "cursor": cursor})
		if err != nil || jsonv2.Unmarshal(reply.JSON, &list) != nil {
			return nil
		}
		open, cursor = append(open, list.Annotations...), list.NextCursor
	}
	return input.Answer(open)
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
		setup := agent.Setup{
			Agent:     strings.ToLower(args[0]),
			Program:   "sightline",
			Windows:   runtime.GOOS == "windows",
			Variables: config.Variables(),
		}
		// The bare name survives an upgrade, and suits a shared project. It will do only if the agent can find it.
		if _, err := exec.LookPath("sightline"); err != nil {
			if setup.Program, err = os.Executable(); err != nil {
				return err
			}
		}
		if *inProject {
			setup.Project, _ = os.Getwd()
		}
		changes, err := setup.Plan()
		if err != nil {
			return err
		}
		for _, change := range changes {
			// No lines of context, since the user's own settings may hold keys.
			edits := udiff.Lines(string(change.Before), string(change.After))
			diff, _ := udiff.ToUnified(change.Path, change.Path, string(change.Before), edits, 0)
			fmt.Println(diff)
			if !*write {
				continue
			} else if backup, err := change.Write(); err != nil {
				return fault.New(fault.Invalid, "%v", err)
			} else if backup != "" {
				fmt.Println("The old file is kept as", backup)
			}
		}
		switch {
		case len(changes) == 0:
			fmt.Println(setup.Agent, "is already set up; nothing to change.")
		case *write:
			fmt.Println("Done.", setup.NextSteps())
		default:
			fmt.Println("Nothing was changed. Run this again with --write to make the change.")
		}
		return nil
	}
	return cmd
}
