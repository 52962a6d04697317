package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/web"
)

func (a *app) extensionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "extension [FOLDER]",
		Short: "Write the browser extension, with which you make notes in your own tab",
		Args:  cobra.MaximumNArgs(1),
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		folder := filepath.Join(a.settings.DataDir, "extension")
		if len(args) > 0 {
			folder = args[0]
		}
		return a.writeExtension(cmd.Context(), folder)
	}
	return cmd
}

const extensionSteps = `1. At chrome://extensions, switch on Developer mode, choose Load unpacked, and give:
   %s
2. Press Alt+Shift+C, and paste this link on the page that opens:
   %s
3. In the tab of your app, press Alt+Shift+C, point and write.`

func (a *app) writeExtension(ctx context.Context, folder string) error {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	if err := web.WriteExtension(folder); err != nil {
		return fault.New(fault.StorageFailed, "the extension cannot be written: %v", err)
	}

	// Any call starts the service, which the link needs.
	service, err := a.connect()
	if err != nil {
		return err
	}
	if _, err := call(ctx, service, "sessions", "", nil); err != nil {
		return err
	}

	token, _ := a.settings.KnownToken() // the call has just used it
	link := a.link(token)
	text := fmt.Sprintf(extensionSteps, folder, link)
	encoded, err := action.Encode(map[string]string{"folder": folder, "url": link}, text)
	a.print(action.Reply{JSON: encoded, Text: text})
	return err
}
