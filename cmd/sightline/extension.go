package main

import (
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
		dir, _ := filepath.Abs(append(args, filepath.Join(a.settings.DataDir, "extension"))[0])
		if err := web.WriteExtension(dir); err != nil {
			return fault.New(fault.StorageFailed, "the extension cannot be written: %v", err)
		}
		service, err := a.connect()
		if err == nil {
			_, err = call(cmd.Context(), service, "sessions", "", nil)
		}
		if err != nil {
			return err
		}
		token, _ := a.settings.KnownToken()
		text := fmt.Sprintf(
			"1. At chrome://extensions, switch on Developer mode, choose Load unpacked, and give:\n   %s\n"+
				"2. Press Alt+Shift+C, and paste this link on the page that opens:\n   %s\n3. In the tab of your app, press Alt+Shift+C, point and write.",
			dir,
			a.link(token),
		)
		encoded, err := action.Encode(map[string]string{"folder": dir, "url": a.link(token)}, text)
		a.print(action.Reply{JSON: encoded, Text: text})
		return err
	}
	return cmd
}
