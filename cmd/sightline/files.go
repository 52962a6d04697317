package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/page/drive"
)

// callerFor runs a call on a page of its own in this process, so that it needs no service and leaves none behind.
func (a *app) callerFor(ctx context.Context, ownPage bool) (action.Caller, func(), error) {
	if !ownPage || a.settings.Server != "" {
		service, err := a.connect()
		return service, func() {}, err
	}
	settings := a.settings
	settings.DataDir = ""
	own, _ := netip.ParseAddrPort(settings.Listen)
	service, err := action.NewService(ctx, settings, own, zap.NewNop())
	if err != nil {
		return nil, nil, err
	}
	return service, service.Close, nil
}

func (a *app) recordCommand() *cobra.Command {
	_, found := fieldsOf("record", "")
	cmd := &cobra.Command{Use: "record", Short: found.Summary, Args: cobra.NoArgs}
	output := cmd.Flags().StringP("output", "o", "", "File to write, as YAML or, if it ends in .json, as JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		service, err := a.connect()
		if err != nil {
			return err
		}
		reply, err := call(cmd.Context(), service, "record", a.sessionName(), nil)
		var recorded struct{ Check json.RawMessage }
		if err = cmp.Or(err, json.Unmarshal(reply.JSON, &recorded)); err != nil {
			return err
		} else if *output == "" {
			a.print(reply)
			return nil
		} else if strings.EqualFold(filepath.Ext(*output), ".json") {
			indented, _ := json.MarshalIndent(recorded.Check, "", "  ")
			reply.Text = string(indented)
		}
		return a.save(*output, &action.File{Data: []byte(reply.Text + "\n")})
	}
	return cmd
}

func (a *app) notePictureCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "picture ID [crop|after|region-N]",
		Short: "Save one of a note's pictures",
		Args:  cobra.RangeArgs(1, 2),
	}
	output := cmd.Flags().StringP("output", "o", "note.png", "File to write")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		service, err := a.connect()
		if err != nil {
			return err
		}
		reply, err := call(
			cmd.Context(),
			service,
			"annotation_picture",
			args[0],
			map[string]any{"name": append(args, "crop")[1]},
		)
		if err != nil {
			return err
		}
		return a.save(*output, reply.File)
	}
	return cmd
}

func (a *app) save(path string, file *action.File) error {
	if path == "-" {
		_, err := os.Stdout.Write(file.Data)
		return err
	}
	said, err := write(path, file)
	if err != nil {
		return err
	}
	encoded, err := action.Encode(
		map[string]any{"path": path, "bytes": len(file.Data), "status": file.PageStatus},
		said,
	)
	a.print(action.Reply{JSON: encoded, Text: said})
	return err
}

func write(path string, file *action.File) (said string, err error) {
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, file.Data, 0o644)); err != nil {
		return "", fault.New(fault.Invalid, "%v", err)
	}
	said = strings.Join(append([]string{fmt.Sprintf("saved %s (%d bytes)", path, len(file.Data))}, file.Notes...), "; ")
	if file.PageStatus >= 400 {
		said += fmt.Sprintf("; the page answered with status %d", file.PageStatus)
	}
	return said, nil
}

// saveDownloads puts the files that a reply names in the working folder, and never over an existing one.
func (a *app) saveDownloads(ctx context.Context, caller action.Caller, reply action.Reply) error {
	var named struct {
		Downloads []drive.Download `json:"downloads"`
	}
	_ = json.Unmarshal(reply.JSON, &named)
	for _, download := range named.Downloads {
		got, err := caller.Call(ctx, action.Fetch(download.URL))
		if err != nil {
			return err
		}
		name := filepath.Base(download.Name)
		file, err := os.OpenFile(name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		for n := 2; errors.Is(err, fs.ErrExist); n++ {
			file, err = os.OpenFile(
				fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, filepath.Ext(name)), n, filepath.Ext(name)),
				os.O_CREATE|os.O_EXCL|os.O_WRONLY,
				0o600,
			)
		}
		if err == nil {
			_, err = file.Write(got.File.Data)
			err = cmp.Or(err, file.Close())
		}
		if err != nil {
			return fault.New(
				fault.Invalid,
				"the download cannot be saved here (%v); run `sightline downloads --save` in another folder",
				err,
			)
		}
		out := os.Stdout
		if a.json {
			out = os.Stderr
		}
		fmt.Fprintln(out, "saved", file.Name())
	}
	return nil
}
