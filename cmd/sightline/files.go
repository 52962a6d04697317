package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/userfile"
	"sightline/internal/page/drive"
)

// callerFor runs a call on a page of its own in this process, so that it needs no service and leaves none behind.
func (a *app) callerFor(ctx context.Context, ownPage bool) (caller action.Caller, done func(), err error) {
	if !ownPage || a.settings.Server != "" {
		service, err := a.connect()
		return service, func() {}, err
	}

	settings := a.settings
	settings.DataDir = ""
	// Pages are kept from a service that runs there. With a name in place of an address, there is nothing to compare.
	usualAddress, _ := netip.ParseAddrPort(settings.Listen)
	service, err := action.NewService(ctx, settings, usualAddress, zap.NewNop())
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
		if err != nil {
			return err
		}
		if *output == "" {
			a.print(reply)
			return nil
		}

		text := reply.Text
		if strings.EqualFold(filepath.Ext(*output), ".json") {
			text, err = recordedJSON(reply)
			if err != nil {
				return err
			}
		}
		return a.save(*output, &action.File{Data: []byte(text + "\n")})
	}
	return cmd
}

func recordedJSON(reply action.Reply) (string, error) {
	var recorded struct {
		Check jsontext.Value `json:"check"`
	}
	if err := json.Unmarshal(reply.JSON, &recorded); err != nil {
		return "", err
	}
	err := recorded.Check.Indent(jsontext.WithIndent("  "))
	return string(recorded.Check), err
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
		name := "crop"
		if len(args) == 2 {
			name = args[1]
		}
		reply, err := call(cmd.Context(), service, "annotation_picture", args[0], map[string]any{"name": name})
		if err != nil {
			return err
		}
		return a.save(*output, reply.File)
	}
	return cmd
}

// save writes a file and says so. A path of - stands for standard output.
func (a *app) save(path string, file *action.File) error {
	if path == "-" {
		if remarks := file.Text(); remarks != "" {
			fmt.Fprintln(os.Stderr, remarks)
		}
		_, err := os.Stdout.Write(file.Data)
		return err
	}

	text, err := write(path, file)
	if err != nil {
		return err
	}

	saved := map[string]any{"path": path, "bytes": len(file.Data), "status": file.PageStatus}
	if file.PageError != "" {
		saved["page_error"] = file.PageError
	}
	if len(file.Incomplete) > 0 {
		saved["incomplete"] = file.Incomplete
	}
	encoded, err := action.Encode(saved, text)
	if err != nil {
		return err
	}
	a.print(action.Reply{JSON: encoded, Text: text})
	return nil
}

var pictureFile = userfile.Kind{Name: "a picture", Begins: isPicture}

// isPicture counts PDFs too, and the ZIP that holds pictures of several sizes.
func isPicture(start []byte) bool {
	mediaType := http.DetectContentType(start)
	return strings.HasPrefix(mediaType, "image/") || mediaType == "application/pdf" || mediaType == "application/zip"
}

// checkPicturePath refuses a file that is a picture neither by its name nor by its content.
func checkPicturePath(path string) error {
	if path == "-" || slices.Contains(pictureEndings, strings.ToLower(filepath.Ext(path))) {
		return nil
	}
	return pictureFile.CheckReplaceable(path)
}

// write saves a file, and returns the line that says so.
func write(path string, file *action.File) (string, error) {
	if isPicture(file.Data) {
		if err := checkPicturePath(path); err != nil {
			return "", err
		}
	}
	if err := userfile.Write(path, file.Data); err != nil {
		return "", err
	}

	parts := []string{fmt.Sprintf("saved %s (%d bytes)", path, len(file.Data))}
	parts = append(parts, file.Remarks()...)
	if file.PageStatus >= 400 {
		parts = append(parts, fmt.Sprintf("the page answered with status %d", file.PageStatus))
	}
	return file.Incomplete.After(strings.Join(parts, "; ")), nil
}

// saveDownloads puts the files that a reply names in the working folder.
func (a *app) saveDownloads(ctx context.Context, caller action.Caller, reply action.Reply) error {
	var named struct {
		Downloads []drive.Download `json:"downloads"`
	}
	if jsontext.Value(reply.JSON).Kind() != '{' {
		return nil
	}
	if err := json.Unmarshal(reply.JSON, &named); err != nil {
		return err
	}

	out := os.Stdout
	if a.json {
		out = os.Stderr
	}
	for _, download := range named.Downloads {
		fetched, err := caller.Call(ctx, action.Fetch(download.URL))
		if err != nil {
			return err
		}
		name, err := saveUnderNewName(filepath.Base(download.Name), fetched.File.Data)
		if err != nil {
			return fault.New(
				fault.Invalid,
				"the download cannot be saved here (%v); run `sightline downloads --save` in another folder",
				err,
			)
		}
		fmt.Fprintln(out, "saved", name)
	}
	return nil
}

// saveUnderNewName numbers a name that is taken, since a page chose it and must replace nothing.
func saveUnderNewName(wanted string, data []byte) (string, error) {
	ending := filepath.Ext(wanted)
	name := wanted
	for n := 2; ; n++ {
		claim, err := os.OpenFile(name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if errors.Is(err, fs.ErrExist) {
			name = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(wanted, ending), n, ending)
			continue
		}
		if err != nil {
			return "", err
		}
		claim.Close()

		if err := userfile.WritePrivate(name, data); err != nil {
			os.Remove(name)
			return "", err
		}
		return name, nil
	}
}
