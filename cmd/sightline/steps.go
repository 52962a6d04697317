package main

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sightline/internal/action"
	"sightline/internal/base/schema"
	"sightline/internal/base/userfile"
	"sightline/internal/page/drive"
)

// stepCommands has a command for each kind of step that is no action of its own, and one for a batch.
func (a *app) stepCommands() []*cobra.Command {
	var commands []*cobra.Command
	for _, kind := range drive.Kinds() {
		if _, isAction := action.Lookup(kind.Name); isAction {
			continue
		}

		f := fields{
			schema:     kind.Schema(),
			names:      slices.Concat(kind.Fields, []string{"dialog", "prompt_text"}),
			positional: strings.Fields(kind.Arguments),
		}
		cmd := a.command(kind.Name, kind.Summary, "steps", f, asBatchOfOne(kind), localize)
		if kind.Name == "check" {
			cmd = a.checkCommand(cmd) // it also runs check files
		}
		commands = append(commands, cmd)
	}
	return append(commands, a.batchCommand())
}

func asBatchOfOne(kind drive.Kind) adjust {
	return func(_ context.Context, _ action.Caller, input map[string]any) error {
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
	}
}

// fieldOfTarget names the field that a command's target stands for:
// "scroll down" gives a direction, and "click 40,80" a point.
func fieldOfTarget(kind drive.Kind, word string) (name string, value any) {
	for name, words := range kind.Words {
		if slices.Contains(words, word) {
			return name, word
		}
	}
	if at, err := namedNumbers(word, "x", "y"); err == nil {
		return "point", at
	}
	return "target", word
}

const batchHelp = `.
STEPS is a JSON list, a file that holds one, or - for standard input.
A step has an action and the fields of that command:

  sightline steps '[{"action":"type","target":"e2","text":"Ada"},{"action":"click","target":"button \"Save\""}]'`

func (a *app) batchCommand() *cobra.Command {
	f, found := fieldsOf("steps", "steps?")
	f.names = []string{"snapshot_after"}
	f.schema.Properties["steps"] = schema.Of("string")

	cmd := a.command("steps", found.Summary, "steps", f, readBatch, localize)
	cmd.Long = found.Summary + batchHelp
	return cmd
}

// readBatch takes a list of steps, a single step, or a whole request.
func readBatch(_ context.Context, _ action.Caller, input map[string]any) error {
	given, _ := input["steps"].(string)
	var batch any
	if err := decodeArgument(given, &batch); err != nil {
		return err
	}

	object, isObject := batch.(map[string]any)
	switch {
	case !isObject:
		input["steps"] = batch
	case object["action"] != nil:
		input["steps"] = []any{object}
	default:
		input["steps"] = object["steps"]
	}
	return nil
}

// decodeArgument reads JSON that is given as it is, as a file's path, or on standard input.
func decodeArgument(given string, into any) error {
	trimmed := strings.TrimSpace(given)
	if strings.HasPrefix(trimmed, "[") || strings.HasPrefix(trimmed, "{") {
		return userfile.DecodeJSON("the argument", []byte(given), into)
	}
	if given != "" && given != "-" {
		return userfile.ReadJSON(given, into)
	}

	data, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	return userfile.DecodeJSON("standard input", data, into)
}
