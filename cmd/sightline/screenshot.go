package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/userfile"
	"sightline/internal/preview"
)

var pictureEndings = []string{".jpg", ".jpeg", ".png", ".webp", ".pdf"}

func (a *app) screenshotCommand() *cobra.Command {
	f, _ := fieldsOf("preview", "url?")
	cmd := &cobra.Command{
		Use:   "screenshot",
		Short: "Picture the session's page or, with URLs, those pages in a browser of their own",
	}
	f.declare(cmd)
	cmd.Use, cmd.Args = "screenshot [URL...]", cobra.ArbitraryArgs
	output := cmd.Flags().
		StringP("output", "o", "", `File to write, whose ending chooses the format; a folder, for several URLs; or - for standard output (default "screenshot.jpg")`)
	var listed listFlags
	listed.declare(cmd)
	strict := cmd.Flags().Bool("fail", false, "Count a listed page that answers with an error status as failed")
	jobs := cmd.Flags().Int("jobs", 0, "How many pages load at once (default: twice the processors, up to 16)")
	cmd.RunE = func(cmd *cobra.Command, addresses []string) error {
		input, err := f.collect(cmd, nil)
		if err != nil {
			return err
		}
		list, addresses, err := a.readList(cmd.Context(), listed, addresses, input)
		if err != nil {
			return err
		}
		if given, ok := input["url"].(string); ok {
			addresses = append(addresses, given)
			delete(input, "url")
		}
		ending := strings.ToLower(filepath.Ext(*output))
		if input["format"] == nil && slices.Contains(pictureEndings, ending) {
			input["format"] = ending[1:]
		}
		if info, err := os.Stat(
			*output,
		); len(addresses) > 1 || list.Entries != nil ||
			len(addresses) == 1 && (err == nil && info.IsDir() || strings.HasSuffix(*output, "/")) {
			if *jobs < 0 || *output == "-" || slices.Contains(pictureEndings, ending) {
				return fault.New(
					fault.Invalid,
					"for a list of URLs, -o names a folder, --format the format, and --jobs is at least 1",
				)
			}
			for _, address := range slices.Backward(addresses) {
				list.Entries = slices.Insert(list.Entries, 0, preview.Entry{Address: address})
			}
			run := listRun{List: list, shared: input, dir: cmp.Or(*output, "."), jobs: cmp.Or(*jobs, defaultJobs)}
			results, err := a.pictureAll(cmd.Context(), run)
			if err != nil {
				return err
			}
			return a.sumUp(results, *strict)
		} else if len(
			addresses,
		) == 1 {
			input["url"] = addresses[0]
		}
		return a.pictureOne(cmd.Context(), input, *output)
	}
	return cmd
}

func (a *app) pictureOne(ctx context.Context, input map[string]any, output string) error {
	if err := userfile.Localize(input); err != nil {
		return err
	}
	caller, done, err := a.callerFor(ctx, userfile.NamesPage(input))
	if err != nil {
		return err
	}
	defer done()
	actionName := "screenshot"
	if userfile.NamesPage(input) {
		actionName = "preview"
	}
	reply, err := call(ctx, caller, actionName, a.sessionName(), input)
	if err != nil {
		return err
	}
	files, err := unpack(reply.File, output, "screenshot")
	for _, path := range slices.Sorted(maps.Keys(files)) {
		err = cmp.Or(err, a.save(path, files[path]))
	}
	return err
}

// unpack gives the files to write. Each size of several gets its own, unless the ZIP itself is asked for.
func unpack(file *action.File, path, defaultStem string) (map[string]*action.File, error) {
	if file.Type != "application/zip" || path == "-" || strings.EqualFold(filepath.Ext(path), ".zip") {
		return map[string]*action.File{cmp.Or(path, defaultStem+preview.Extension(file.Type)): file}, nil
	}
	archive, err := zip.NewReader(bytes.NewReader(file.Data), int64(len(file.Data)))
	if err != nil {
		return nil, err
	}
	files, stem := map[string]*action.File{}, cmp.Or(strings.TrimSuffix(path, filepath.Ext(path)), defaultStem)
	for _, entry := range archive.File {
		sized := *file
		if sized.Data, err = fs.ReadFile(archive, entry.Name); err != nil {
			return nil, err
		}
		files[stem+"-"+filepath.Base(entry.Name)] = &sized
	}
	return files, nil
}

// signCommand prints a whole address, since it is for an <img> on another site.
func (a *app) signCommand() *cobra.Command {
	f, found := fieldsOf("sign", "url")
	cmd := &cobra.Command{Use: "sign", Short: found.Summary}
	f.declare(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input, err := f.collect(cmd, args)
		if err = cmp.Or(err, userfile.Localize(input)); err != nil {
			return err
		}
		service, err := a.connect()
		if err != nil {
			return err
		}
		reply, err := call(cmd.Context(), service, "sign", "", input)
		reply.Text = a.settings.URL() + reply.Text
		if err == nil {
			a.print(reply)
		}
		return err
	}
	return cmd
}
