package main

import (
	"context"
	"net/url"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"sightline/internal/action"
	"sightline/internal/base/userfile"
)

func (a *app) workbenchCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "workbench [ADDRESS]",
		Short: "Print the link that signs you in to the workbench",
		Args:  cobra.MaximumNArgs(1),
		RunE:  func(cmd *cobra.Command, args []string) error { return a.printLink(cmd.Context(), args) },
	}
}

func (a *app) printLink(ctx context.Context, args []string) error {
	service, err := a.connect()
	if err != nil {
		return err
	}
	// Any call starts the service if none runs, and shows that it takes the token.
	if _, err := call(ctx, service, "sessions", "", nil); err != nil {
		return err
	}
	if err := a.openForPerson(ctx, service, args); err != nil {
		return err
	}

	token, err := a.settings.KnownToken()
	if err != nil {
		return err
	}
	a.say("url", a.link(token))
	return nil
}

func (a *app) link(token string) string {
	return a.settings.URL() + "/#token=" + url.QueryEscape(token)
}

// openForPerson opens the address that a command was given, if any, as the workbench would: with the login and the
// size that are kept for it.
func (a *app) openForPerson(ctx context.Context, service action.Caller, args []string) error {
	if len(args) == 0 {
		return nil
	}
	input, err := pageNamed(ctx, service, args[0])
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(input)
	if err != nil {
		return err
	}
	_, err = service.Call(
		ctx,
		action.Call{Action: "open", ID: a.sessionName(), Input: encoded, Client: action.Workbench},
	)
	return err
}

// pageNamed gives the input that opens an address, a local file, or the demo.
func pageNamed(ctx context.Context, service action.Caller, typed string) (map[string]any, error) {
	if typed == "demo" {
		reply, err := call(ctx, service, "demo", "", nil)
		return map[string]any{"url": reply.Text}, err
	}
	input := map[string]any{"url": typed}
	return input, userfile.Localize(input)
}

func (a *app) tokenCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "token",
		Short: "Print the token for the HTTP API",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			token, err := a.settings.Token()
			if err != nil {
				return err
			}
			a.say("token", token)
			return nil
		},
	}
}

// say prints one value, or with --json an object that holds it.
func (a *app) say(field, value string) {
	object := map[string]string{field: value, "text": value}
	encoded, _ := json.Marshal(object, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // texts always encode
	a.print(action.Reply{JSON: encoded, Text: value})
}
