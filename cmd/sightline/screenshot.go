package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sightline/internal/action"
	"sightline/internal/base/userfile"
	"sightline/internal/preview"
)

var pictureEndings = []string{".jpg", ".jpeg", ".png", ".webp", ".pdf"}

// screenshotFlags are those that say what the command does with its pictures.
type screenshotFlags struct {
	list   listFlags
	output string
	fail   bool
	jobs   int
}

func (s *screenshotFlags) declare(cmd *cobra.Command) {
	s.list.declare(cmd)
	cmd.Flags().StringVarP(&s.output, "output", "o", "",
		`File to write, whose ending chooses the format; a folder, for several URLs; or - for standard output (default "screenshot.jpg")`)
	cmd.Flags().BoolVar(&s.fail, "fail", false,
		"Exit 1 for an error page, a story that failed, or a page that was not complete")
	cmd.Flags().IntVar(&s.jobs, "jobs", 0, "How many pages load at once (default: twice the processors, up to 16)")
}

// format is the one that the output's ending stands for, or "".
func (s screenshotFlags) format() string {
	ending := strings.ToLower(filepath.Ext(s.output))
	if !slices.Contains(pictureEndings, ending) {
		return ""
	}
	return strings.TrimPrefix(ending, ".")
}

func (s screenshotFlags) namesFolder() bool {
	info, err := os.Stat(s.output)
	return strings.HasSuffix(s.output, "/") || (err == nil && info.IsDir())
}

func (a *app) screenshotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "screenshot",
		Short: "Picture the session's page or, with URLs, those pages in a browser of their own",
	}
	fields, _ := fieldsOf("preview", "url?")
	fields.declare(cmd)
	cmd.Use = "screenshot [URL...]"
	cmd.Args = cobra.ArbitraryArgs
	var flags screenshotFlags
	flags.declare(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input, err := fields.collect(cmd, nil)
		if err != nil {
			return err
		}
		return a.screenshot(cmd.Context(), flags, args, input)
	}
	return cmd
}

func (a *app) screenshot(ctx context.Context, flags screenshotFlags, args []string, input map[string]any) error {
	list, addresses, err := a.readList(ctx, flags.list, args, input)
	if err != nil {
		return err
	}
	if given, ok := input["url"].(string); ok {
		addresses = append(addresses, given)
		delete(input, "url")
	}
	if input["format"] == nil && flags.format() != "" {
		input["format"] = flags.format()
	}

	isOneForFolder := len(addresses) == 1 && flags.namesFolder()
	if list.Entries != nil || len(addresses) > 1 || isOneForFolder {
		return a.pictureList(ctx, flags, withAddresses(list, addresses), input)
	}
	if len(addresses) == 1 {
		input["url"] = addresses[0]
	}
	return a.pictureOne(ctx, flags, input)
}

// withAddresses puts some addresses before a list's own.
func withAddresses(list preview.List, addresses []string) preview.List {
	var entries []preview.Entry
	for _, address := range addresses {
		entries = append(entries, preview.Entry{Address: address})
	}
	list.Entries = append(entries, list.Entries...)
	return list
}

func (a *app) pictureOne(ctx context.Context, flags screenshotFlags, input map[string]any) error {
	if err := userfile.Localize(input); err != nil {
		return err
	}
	namesPage := userfile.NamesPage(input)
	caller, done, err := a.callerFor(ctx, namesPage)
	if err != nil {
		return err
	}
	defer done()

	actionName := "screenshot"
	if namesPage {
		actionName = "preview"
	}
	reply, err := call(ctx, caller, actionName, a.sessionName(), input)
	if err != nil {
		return err
	}
	files, err := unpack(reply.File, flags.output, "screenshot")
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := a.save(file.path, file.File); err != nil {
			return err
		}
	}

	if flags.fail && (reply.File.ShowsError() || len(reply.File.Incomplete) > 0) {
		return errVerdict
	}
	return nil
}

// outputFile is a picture with the path that it is to be saved at.
type outputFile struct {
	*action.File
	path string
}

// unpack gives the files to write. Each size of several gets its own, unless the ZIP itself is asked for.
func unpack(file *action.File, path, defaultStem string) ([]outputFile, error) {
	wantsZIP := path == "-" || strings.EqualFold(filepath.Ext(path), ".zip")
	if file.Type != "application/zip" || wantsZIP {
		return []outputFile{{File: file, path: cmp.Or(path, defaultStem+preview.Extension(file.Type))}}, nil
	}

	archive, err := zip.NewReader(bytes.NewReader(file.Data), int64(len(file.Data)))
	if err != nil {
		return nil, err
	}
	stem := cmp.Or(strings.TrimSuffix(path, filepath.Ext(path)), defaultStem)
	var files []outputFile
	for _, entry := range archive.File {
		sized := *file
		sized.Data, err = fs.ReadFile(archive, entry.Name)
		if err != nil {
			return nil, err
		}
		files = append(files, outputFile{File: &sized, path: stem + "-" + filepath.Base(entry.Name)})
	}
	slices.SortFunc(files, func(a, b outputFile) int { return strings.Compare(a.path, b.path) })
	return files, nil
}

// signCommand prints a whole address, since it is for an <img> on another site.
func (a *app) signCommand() *cobra.Command {
	fields, found := fieldsOf("sign", "url")
	cmd := &cobra.Command{Use: "sign", Short: found.Summary}
	fields.declare(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input, err := fields.collect(cmd, args)
		if err != nil {
			return err
		}
		if err := userfile.Localize(input); err != nil {
			return err
		}

		service, err := a.connect()
		if err != nil {
			return err
		}
		reply, err := call(cmd.Context(), service, "sign", "", input)
		if err != nil {
			return err
		}
		reply.Text = a.settings.URL() + reply.Text
		a.print(reply)
		return nil
	}
	return cmd
}
