package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"sightline/internal/base/userfile"
)

func (a *app) attachCommand() *cobra.Command {
	f, _ := fieldsOf("attach", "tab?")
	cmd := &cobra.Command{Use: "attach", Short: "List the tabs of your own browser, or make one of them the session"}
	cmd.Long = cmd.Short + ".\nTAB is an id from that list, or a part of the tab's address or title.\n" +
		"\"sightline close\" lets go of it, and leaves it open.\n" +
		"First switch remote debugging on at chrome://inspect/#remote-debugging."
	f.declare(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input, err := f.collect(cmd, args)
		if err != nil {
			return err
		}
		if err := userfile.Localize(input); err != nil {
			return err
		}
		if dir, ok := input["user_data_dir"].(string); ok {
			input["user_data_dir"], err = filepath.Abs(dir)
		}
		if err != nil {
			return err
		}

		service, err := a.connect()
		if err != nil {
			return err
		}
		name := "attach"
		if input["tab"] == nil {
			name = "personal_tabs"
			delete(input, "project_root")
		}
		reply, err := call(cmd.Context(), service, name, a.sessionName(), input)
		if err == nil {
			a.print(reply)
		}
		return err
	}
	return cmd
}
