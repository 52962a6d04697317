package main

import (
	"context"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/userfile"
)

// comparedPageOptions are the options of a session that compare takes for its two pages.
var comparedPageOptions = []string{"viewport", "device", "color_scheme", "headers", "storage_state", "project_root"}

func (a *app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare [NAME | BEFORE AFTER]",
		Short: "List the causes of what has changed since remember, or between two addresses or files",
	}
	ownFields, _ := fieldsOf("compare", "")
	ownFields.declare(cmd)
	pageFields, _ := fieldsOf("audit_once", "")
	pageFields.names = slices.DeleteFunc(pageFields.names, func(name string) bool {
		return !slices.Contains(comparedPageOptions, name)
	})
	pageFields.declare(cmd)
	cmd.Args = cobra.MaximumNArgs(2)
	output := cmd.Flags().StringP("output", "o", "", "JPEG file for the picture of before and after")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input, err := ownFields.collect(cmd, nil)
		if err != nil {
			return err
		}
		pageOptions, err := pageFields.collect(cmd, nil)
		if err != nil {
			return err
		}
		if len(args) == 2 {
			return a.comparePages(cmd.Context(), input, pageOptions, args, *output)
		}

		if len(pageOptions) > 0 {
			return fault.New(fault.Invalid, "a session's options go with two pages; give both")
		}
		if len(args) == 1 {
			input["with"] = args[0]
		}
		_, err = a.compare(cmd.Context(), "compare", input, *output)
		return err
	}
	return cmd
}

// comparePages fails unless the two pages are the same.
func (a *app) comparePages(ctx context.Context, input, options map[string]any, pages []string, output string) error {
	for i, side := range []string{"before", "after"} {
		page := maps.Clone(options)
		page["url"] = pages[i]
		if err := userfile.Localize(page); err != nil {
			return err
		}
		input[side] = page
	}
	same, err := a.compare(ctx, "compare_once", input, output)
	if err == nil && !same {
		return errVerdict
	}
	return err
}

func (a *app) compare(ctx context.Context, name string, input map[string]any, output string) (same bool, err error) {
	caller, done, err := a.callerFor(ctx, name == "compare_once")
	if err != nil {
		return false, err
	}
	defer done()
	reply, err := call(ctx, caller, name, a.sessionName(), input)
	if err != nil {
		return false, err
	}
	a.print(reply)

	var compared action.Compared
	if err := json.Unmarshal(reply.JSON, &compared); err != nil {
		return false, err
	}
	return compared.Same, saveFetched(ctx, caller, compared.ImageURL, output)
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
	_, err = write(path, got.File)
	return err
}
