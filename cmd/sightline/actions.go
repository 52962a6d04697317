package main

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sightline/internal/action"
	"sightline/internal/base/schema"
	"sightline/internal/base/userfile"
	"sightline/internal/page/drive"
)

// adjust lets a command change the input that its flags gave.
type adjust func(ctx context.Context, caller action.Caller, input map[string]any) error

func call(ctx context.Context, caller action.Caller, name, id string, input map[string]any) (action.Reply, error) {
	encoded, err := json.Marshal(input)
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
		for _, adjustment := range adjustments {
			if err == nil {
				err = adjustment(cmd.Context(), service, input)
			}
		}
		if err != nil {
			return err
		}
		id := a.sessionName()
		if note, ok := input["id"].(string); ok {
			id = note
			delete(input, "id")
		}
		reply, err := call(cmd.Context(), service, name, id, input)
		if err != nil {
			return err
		}
		a.print(reply)
		if name == "downloads" && !cmd.Flags().Changed("save") {
			return nil
		}
		return a.saveDownloads(cmd.Context(), service, reply)
	}
	return cmd
}

func fieldsOf(name, positional string) (fields, action.Action) {
	found, _ := action.Lookup(name)
	input := found.InputSchema()
	f := fields{input, input.PropertyOrder, strings.Fields(positional)}
	if slices.Contains(f.positional, "id") {
		properties := map[string]*schema.Schema{"id": {Type: "string"}}
		maps.Copy(properties, input.Properties)
		input.Properties = properties
	}
	return f, found
}

func (a *app) actionCommand(use, name, positional string, adjustments ...adjust) *cobra.Command {
	f, found := fieldsOf(name, positional)
	return a.command(use, found.Summary, name, f, adjustments...)
}

func localize(_ context.Context, _ action.Caller, input map[string]any) error {
	return userfile.Localize(input)
}

func history(_ context.Context, _ action.Caller, input map[string]any) error {
	if word, _ := input["url"].(string); word == "back" || word == "forward" || word == "reload" {
		delete(input, "url")
		input["history"] = word
	}
	return nil
}

func (a *app) lookCommands() []*cobra.Command {
	commands := []*cobra.Command{
		a.actionCommand("open", "open", "url?", localize),
		a.actionCommand("navigate", "navigate", "url?", history),
	}
	for _, direction := range []string{"back", "forward", "reload"} {
		commands = append(
			commands,
			a.command(
				direction,
				"Same as navigate "+direction,
				"navigate",
				fields{},
				func(_ context.Context, _ action.Caller, input map[string]any) error {
					input["history"] = direction
					return nil
				},
			),
		)
	}
	commands = append(
		commands,
		a.screenshotCommand(),
		a.signCommand(),
		a.recordCommand(),
		a.auditCommand(),
		a.loopCommand(),
		a.compareCommand(),
		a.profileCommand(),
		a.traceCommand(),
		a.actionCommand("pick", "pick", "target?", a.captureFirst),
	)
	for _, written := range []string{
		"snapshot target?", "read target?", "wait text?", "viewport viewport?", "explain target property?", "remember name?", "capture", "console", "network seq?", "har", "ask question",
		"evaluate expression", "tabs", "downloads", "storage", "sessions", "close",
	} {
		name, positional, _ := strings.Cut(written, " ")
		commands = append(commands, a.actionCommand(name, name, positional))
		if name == "downloads" {
			commands[len(commands)-1].Flags().Bool("save", false, "Save them all in the working folder")
		}
	}
	return commands
}

// captureFirst lets a pick by coordinates do without a capture of its own.
func (a *app) captureFirst(ctx context.Context, caller action.Caller, input map[string]any) error {
	if input["target"] != nil || input["capture_id"] != nil || len(input) == 0 {
		return nil
	}
	reply, err := call(ctx, caller, "capture", a.sessionName(), nil)
	var capture map[string]any
	if err == nil {
		err = json.Unmarshal(reply.JSON, &capture)
	}
	input["capture_id"] = capture["capture_id"]
	return err
}

// fieldOfTarget names the field that a command's target stands for: "scroll down" gives a direction, and "click 40,80" a point.
func fieldOfTarget(kind drive.Kind, word string) (name string, value any) {
	for name, words := range kind.Words {
		if slices.Contains(words, word) {
			return name, word
		}
	}
	if at, err := point(word); err == nil {
		return "point", at
	}
	return "target", word
}

func (a *app) stepCommands() []*cobra.Command {
	var commands []*cobra.Command
	for _, kind := range drive.Kinds() {
		if _, isAction := action.Lookup(kind.Name); isAction {
			continue
		}
		f := fields{kind.Schema(), append(kind.Fields, "dialog", "prompt_text"), strings.Fields(kind.Arguments)}
		commands = append(
			commands,
			a.command(
				kind.Name,
				kind.Summary,
				"steps",
				f,
				func(_ context.Context, _ action.Caller, input map[string]any) error {
					step := map[string]any{"action": kind.Name}
					for name, value := range input {
						if word, ok := value.(string); ok && name == "target" {
							name, value = fieldOfTarget(kind, word)
						}
						step[name] = value
					}
					clear(input)
					input["steps"] = []any{step}
					return nil
				},
				localize,
			),
		)
		if last := len(commands) - 1; kind.Name == "check" {
			commands[last] = a.checkCommand(commands[last])
		}
	}
	return append(commands, a.batchCommand())
}

func (a *app) batchCommand() *cobra.Command {
	f, found := fieldsOf("steps", "steps?")
	f.names, f.schema.Properties["steps"] = []string{"snapshot_after"}, &schema.Schema{Type: "string"}
	cmd := a.command(
		"steps",
		found.Summary,
		"steps",
		f,
		func(_ context.Context, _ action.Caller, input map[string]any) (err error) {
			var batch any
			switch given, _ := input["steps"].(string); {
			case given == "" || given == "-":
				var data []byte
				if data, err = io.ReadAll(os.Stdin); err == nil {
					err = userfile.DecodeJSON("standard input", data, &batch)
				}
			case strings.HasPrefix(strings.TrimSpace(given), "[") || strings.HasPrefix(strings.TrimSpace(given), "{"):
				err = userfile.DecodeJSON("the argument", []byte(given), &batch)
			default:
				err = userfile.ReadJSON(given, &batch)
			}
			if whole, isObject := batch.(map[string]any); isObject && whole["action"] != nil {
				batch = []any{whole}
			} else if isObject {
				batch = whole["steps"]
			}
			input["steps"] = batch
			return err
		},
		localize,
	)
	cmd.Long = found.Summary + ".\nSTEPS is a JSON list, a file that holds one, or - for standard input. A step has an action and the fields of that command:\n\n" +
		`  sightline steps '[{"action":"type","target":"e2","text":"Ada"},{"action":"click","target":"button \"Save\""}]'`
	return cmd
}

func (a *app) notesCommand() *cobra.Command {
	f, _ := fieldsOf("annotations", "")
	cmd := a.command(
		"notes",
		"List the open notes, or read and answer one",
		"annotations",
		f,
		func(_ context.Context, _ action.Caller, input map[string]any) error {
			if input["status"] == nil {
				input["status"] = "open"
			}
			return nil
		},
	)
	cmd.AddCommand(
		a.actionCommand(
			"show",
			"annotation",
			"id",
		),
		a.actionCommand("acknowledge", "acknowledge", "id"),
		a.actionCommand("reply", "reply", "id message"),
		a.actionCommand(
			"resolve",
			"resolve",
			"id summary?",
		),
		a.actionCommand("dismiss", "dismiss", "id reason?"),
		a.actionCommand("reopen", "reopen", "id message?"),
		a.actionCommand(
			"edit",
			"edit_annotation",
			"id",
		),
		a.actionCommand("delete", "delete_annotation", "id"),
		a.notePictureCommand(),
		a.actionCommand(
			"watch",
			"watch_annotations",
			"",
		),
		a.actionCommand(
			"link",
			"link_page",
			"url project_root?",
			func(_ context.Context, _ action.Caller, input map[string]any) error {
				root := map[string]any{"project_root": input["project_root"]}
				if err := userfile.Localize(root); err != nil || root["project_root"] == nil {
					return err
				}
				input["project_root"] = root["project_root"]
				return nil
			},
		),
	)
	return cmd
}
