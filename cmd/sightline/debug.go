package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"sightline/internal/action"
	"sightline/internal/base/userfile"
)

func (a *app) profileCommand() *cobra.Command {
	f, found := fieldsOf("profile", "")
	f.names = []string{"steps"}
	cmd := &cobra.Command{Use: "profile", Short: found.Summary}
	f.declare(cmd)
	output := cmd.Flags().StringP("output", "o", "", "JSON file for a trace that Chrome's DevTools opens")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input, err := f.collect(cmd, args)
		service, unreached := a.connect()
		if err = cmp.Or(err, unreached, userfile.Localize(input)); err != nil {
			return err
		}
		input["chrome_trace"] = *output != ""
		reply, err := call(cmd.Context(), service, "profile", a.sessionName(), input)
		var profiled action.Profiled
		if err = cmp.Or(err, json.Unmarshal(reply.JSON, &profiled)); err != nil {
			return err
		}
		a.print(reply)
		return saveFetched(cmd.Context(), service, profiled.TraceURL, *output)
	}
	return cmd
}

func (a *app) traceCommand() *cobra.Command {
	save := &cobra.Command{
		Use:   "save FILE",
		Short: "Write the trace as .html, or its video as .webm or .mp4",
		Args:  cobra.ExactArgs(1),
	}
	stop := save.Flags().Bool("stop", false, "End the trace afterwards")
	save.RunE = func(cmd *cobra.Command, args []string) error {
		service, err := a.connect()
		if err != nil {
			return err
		}
		format := strings.ToLower(strings.TrimPrefix(filepath.Ext(args[0]), "."))
		reply, err := call(
			cmd.Context(),
			service,
			"trace",
			a.sessionName(),
			map[string]any{"format": format, "stop": *stop},
		)
		if err != nil {
			return err
		}
		line, err := write(args[0], reply.File)
		fmt.Println(line)
		return err
	}
	cmd := &cobra.Command{Use: "trace", Short: "Keep what happens in the session, to step through or to watch"}
	cmd.AddCommand(a.actionCommand("start", "start_trace", ""), save)
	return cmd
}
