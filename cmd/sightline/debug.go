package main

import (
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
		if err != nil {
			return err
		}
		if err := userfile.Localize(input); err != nil {
			return err
		}
		input["chrome_trace"] = *output != ""

		service, err := a.connect()
		if err != nil {
			return err
		}
		reply, err := call(cmd.Context(), service, "profile", a.sessionName(), input)
		if err != nil {
			return err
		}
		a.print(reply)

		var profiled action.Profiled
		if err := json.Unmarshal(reply.JSON, &profiled); err != nil {
			return err
		}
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
		input := map[string]any{"format": format, "stop": *stop}
		reply, err := call(cmd.Context(), service, "trace", a.sessionName(), input)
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
