package main

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/userfile"
)

func (a *app) compareCommand() *cobra.Command {
	own, _ := fieldsOf("compare", "")
	looking, _ := fieldsOf("audit_once", "")
	looking.names = slices.DeleteFunc(looking.names, func(name string) bool {
		return !slices.Contains(
			[]string{"viewport", "device", "color_scheme", "headers", "storage_state", "project_root"},
			name,
		)
	})
	cmd := &cobra.Command{
		Use:   "compare [NAME | BEFORE AFTER]",
		Short: "List the causes of what has changed since remember, or between two addresses or files",
	}
	own.declare(cmd)
	looking.declare(cmd)
	cmd.Args = cobra.MaximumNArgs(2)
	output := cmd.Flags().StringP("output", "o", "", "JPEG file for the picture of before and after")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input, err := own.collect(cmd, nil)
		if err != nil {
			return err
		}
		name := "compare"
		for i, arg := range args {
			options, err := looking.collect(cmd, nil)
			if err != nil {
				return err
			} else if len(args) == 1 && len(options) > 0 {
				return fault.New(fault.Invalid, "a session's options go with two pages; give both")
			} else if len(args) == 1 {
				input["with"] = arg
				break
			}
			options["url"] = arg
			if err := userfile.Localize(options); err != nil {
				return err
			}
			name, input[[]string{"before", "after"}[i]] = "compare_once", options
		}
		caller, done, err := a.callerFor(cmd.Context(), len(args) == 2)
		if err != nil {
			return err
		}
		defer done()
		reply, err := call(cmd.Context(), caller, name, a.sessionName(), input)
		if err != nil {
			return err
		}
		a.print(reply)
		var compared action.Compared
		if err := json.Unmarshal(reply.JSON, &compared); err != nil {
			return err
		} else if err := saveFetched(cmd.Context(), caller, compared.ImageURL, *output); err != nil {
			return err
		} else if !compared.Same && len(args) == 2 {
			return errVerdict
		}
		return nil
	}
	return cmd
}

// saveFetched writes one of the service's files, unless the path is empty.
func saveFetched(ctx context.Context, caller action.Caller, address, path string) error {
	if path == "" {
		return nil
	}
	got, err := caller.Call(ctx, action.Fetch(address))
	if err != nil {
		return err
	}
	return userfile.Write(path, got.File.Data)
}
