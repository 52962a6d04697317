package main

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"sightline/internal/action"
	"sightline/internal/base/schema"
	"sightline/internal/base/userfile"
)

// adjust lets a command change the input that its flags gave.
type adjust func(ctx context.Context, caller action.Caller, input map[string]any) error

func call(ctx context.Context, caller action.Caller, name, id string, input map[string]any) (action.Reply, error) {
	encoded, err := json.Marshal(input, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return action.Reply{}, err
	}
	return caller.Call(ctx, action.Call{Action: name, ID: id, Input: encoded})
}

// command makes a command whose input comes from its fields, and which ends by running one action.
func (a *app) command(use, summary, name string, f fields, adjustments ...adjust) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: summary}
	f.declare(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input, err := f.collect(cmd, args)
		if err != nil {
			return err
		}
		service, err := a.connect()
		if err != nil {
			return err
		}
		for _, adjustment := range adjustments {
			if err := adjustment(cmd.Context(), service, input); err != nil {
				return err
			}
		}

		reply, err := call(cmd.Context(), service, name, a.takeID(input), input)
		if err != nil {
			return err
		}
		a.print(reply)

		// A command with --save lists downloads. Any other saves those that it has caused.
		if save := cmd.Flags().Lookup("save"); save != nil && !save.Changed {
			return nil
		}
		return a.saveDownloads(cmd.Context(), service, reply)
	}
	return cmd
}

// takeID removes a note's id from an input. Without one, the action is about the session.
func (a *app) takeID(input map[string]any) string {
	id, ok := input["id"].(string)
	if !ok {
		return a.sessionName()
	}
	delete(input, "id")
	return id
}

// fieldsOf gives an action's fields, of which those in positional are arguments.
func fieldsOf(name, positional string) (fields, action.Action) {
	found, _ := action.Lookup(name)
	input := found.InputSchema()
	f := fields{schema: input, names: input.PropertyOrder, positional: strings.Fields(positional)}
	if slices.Contains(f.positional, "id") {
		properties := map[string]*schema.Schema{"id": schema.Of("string")}
		maps.Copy(properties, input.Properties)
		input.Properties = properties
	}
	return f, found
}

func (a *app) actionCommand(use, name, positional string, adjustments ...adjust) *cobra.Command {
	f, found := fieldsOf(name, positional)
	return a.command(use, found.Summary, name, f, adjustments...)
}

// plainCommand has its action's name.
func (a *app) plainCommand(name, positional string, adjustments ...adjust) *cobra.Command {
	return a.actionCommand(name, name, positional, adjustments...)
}

func localize(_ context.Context, _ action.Caller, input map[string]any) error {
	return userfile.Localize(input)
}

// byDefault gives a field a value, unless a flag has.
func byDefault(name string, value any) adjust {
	return func(_ context.Context, _ action.Caller, input map[string]any) error {
		if input[name] == nil {
			input[name] = value
		}
		return nil
	}
}

var directions = []string{"back", "forward", "reload"}

// readDirection takes "navigate back" for history, and not for an address.
func readDirection(_ context.Context, _ action.Caller, input map[string]any) error {
	if word, _ := input["url"].(string); slices.Contains(directions, word) {
		delete(input, "url")
		input["history"] = word
	}
	return nil
}

func (a *app) lookCommands() []*cobra.Command {
	commands := []*cobra.Command{
		a.plainCommand("open", "url?", localize),
		a.plainCommand("navigate", "url?", readDirection),
	}
	for _, direction := range directions {
		summary := "Same as navigate " + direction
		commands = append(
			commands,
			a.command(direction, summary, "navigate", fields{}, byDefault("history", direction)),
		)
	}

	downloads := a.plainCommand("downloads", "")
	downloads.Flags().Bool("save", false, "Save them all in the working folder")
	return append(
		commands,
		a.screenshotCommand(),
		a.signCommand(),
		a.recordCommand(),
		a.auditCommand(),
		a.loopCommand(),
		a.compareCommand(),
		a.profileCommand(),
		a.traceCommand(),
		a.plainCommand("pick", "target?", a.captureFirst),
		a.plainCommand("snapshot", "target?"),
		a.plainCommand("read", "target?"),
		a.plainCommand("wait", "text?"),
		a.plainCommand("viewport", "viewport?"),
		a.plainCommand("explain", "target property?"),
		a.plainCommand("remember", "name?"),
		a.plainCommand("capture", ""),
		a.plainCommand("console", ""),
		a.plainCommand("network", "seq?"),
		a.plainCommand("har", ""),
		a.plainCommand("ask", "question"),
		a.plainCommand("evaluate", "expression"),
		a.plainCommand("tabs", ""),
		downloads,
		a.plainCommand("storage", ""),
		a.plainCommand("sessions", ""),
		a.plainCommand("close", ""),
	)
}

// captureFirst lets a pick by coordinates do without a capture of its own.
func (a *app) captureFirst(ctx context.Context, caller action.Caller, input map[string]any) error {
	if input["target"] != nil || input["capture_id"] != nil || len(input) == 0 {
		return nil
	}
	reply, err := call(ctx, caller, "capture", a.sessionName(), nil)
	if err != nil {
		return err
	}

	var capture struct {
		ID string `json:"capture_id"`
	}
	if err := json.Unmarshal(reply.JSON, &capture); err != nil {
		return err
	}
	input["capture_id"] = capture.ID
	return nil
}

func (a *app) notesCommand() *cobra.Command {
	f, _ := fieldsOf("annotations", "")
	cmd := a.command(
		"notes",
		"List the open notes, or read and answer one",
		"annotations",
		f,
		byDefault("status", "open"),
	)
	cmd.AddCommand(
		a.actionCommand("show", "annotation", "id"),
		a.plainCommand("acknowledge", "id"),
		a.plainCommand("reply", "id message"),
		a.plainCommand("resolve", "id summary?"),
		a.plainCommand("dismiss", "id reason?"),
		a.plainCommand("reopen", "id message?"),
		a.actionCommand("edit", "edit_annotation", "id"),
		a.actionCommand("delete", "delete_annotation", "id"),
		a.notePictureCommand(),
		a.actionCommand("watch", "watch_annotations", ""),
		a.actionCommand("link", "link_page", "url project_root?", localizeRoot),
	)
	return cmd
}

// localizeRoot leaves the address alone, which names a site even if a file has its name.
func localizeRoot(_ context.Context, _ action.Caller, input map[string]any) error {
	if input["project_root"] == nil {
		return nil
	}
	root := map[string]any{"project_root": input["project_root"]}
	if err := userfile.Localize(root); err != nil {
		return err
	}
	maps.Copy(input, root)
	return nil
}
