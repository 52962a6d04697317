package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/userfile"
	"sightline/internal/page/source/project"
)

// exitCode ends a command whose report has already said what failed.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit code ", int(c)) }

const errVerdict = exitCode(1)

func (a *app) auditCommand() *cobra.Command {
	f, _ := fieldsOf("audit_once", "url?")
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Find what looks broken in the session's page, in the page of a URL, or in each page of a sitemap or a Storybook",
	}
	f.declare(cmd)
	output := cmd.Flags().
		StringP("output", "o", "", "JPEG file for the picture with the boxes, or a folder for those of a list")
	list := cmd.Flags().String("list", "", listUsage)
	jobs := cmd.Flags().Int("jobs", 0, "How many pages are audited at once (default: the processors, up to 8)")
	var file accepted
	cmd.Flags().
		StringVar(&file.path, "accepted", "", "JSON file of the issues that are accepted, so that only new ones fail")
	cmd.Flags().BoolVar(&file.update, "update", false, "Write the issues that are found to the file of --accepted")
	cmd.MarkFlagsMutuallyExclusive("accepted", "known")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input, err := f.collect(cmd, args)
		if len(args) == 1 && *list == "" && isList(cmd.Context(), args[0]) {
			*list = args[0]
			delete(input, "url")
		}
		if err = cmp.Or(err, userfile.Localize(input), file.read()); err != nil {
			return err
		} else if *list == "" {
			return a.auditPage(cmd.Context(), input, &file, *output)
		}
		entries, err := readList(cmd.Context(), *list)
		if err != nil {
			return err
		}
		return a.auditAll(cmd.Context(), entries, listAudit{input, &file, *output, cmp.Or(*jobs, defaultAuditJobs)})
	}
	return cmd
}

func (a *app) auditPage(ctx context.Context, input map[string]any, file *accepted, output string) error {
	caller, done, err := a.callerFor(ctx, userfile.NamesPage(input))
	if err != nil {
		return err
	}
	defer done()
	actionName := "audit"
	address, _ := input["url"].(string)
	if userfile.NamesPage(input) {
		actionName = "audit_once"
	} else if file.path != "" {
		if address, err = currentAddress(ctx, caller, a.sessionName()); err != nil {
			return err
		}
	}
	page := file.tell(input, address)
	report, err := a.audit(ctx, caller, actionName, a.sessionName(), input)
	if err == nil {
		err = saveFetched(ctx, caller, report.ImageURL, output)
	}
	if err == nil && file.update {
		return accept(file, []audited{{Report: &report.Report, page: page}})
	}
	return cmp.Or(err, verdictOf(report))
}

func (a *app) audit(
	ctx context.Context,
	caller action.Caller,
	name, session string,
	input map[string]any,
) (report action.Audited, err error) {
	reply, err := call(ctx, caller, name, session, input)
	if err == nil {
		a.print(reply)
		err = json.Unmarshal(reply.JSON, &report)
	}
	return report, err
}

func verdictOf(report action.Audited) error {
	if report.Verdict == "fail" {
		return errVerdict
	}
	return nil
}

func (a *app) loopCommand() *cobra.Command {
	f, _ := fieldsOf("audit", "")
	cmd := &cobra.Command{
		Use:   "loop TARGET",
		Short: "Audit an address or file again whenever its source changes, until it passes or is stuck",
	}
	f.declare(cmd)
	cmd.Args = cobra.ExactArgs(1)
	most := cmd.Flags().Int("max-iter", 5, "The most audits to run")
	watched := cmd.Flags().
		String("watch", "", "The folder of the source (default: the file's folder, or the working one)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		page := map[string]any{"url": args[0]}
		input, err := f.collect(cmd, nil)
		if err = cmp.Or(err, userfile.Localize(page)); err != nil {
			return err
		} else if *most < 1 {
			return fault.New(fault.Invalid, "--max-iter must be at least 1")
		}
		file, _ := page["file_path"].(string)
		dir, _ := filepath.Abs(cmp.Or(*watched, filepath.Dir(file)))
		caller, done, err := a.callerFor(cmd.Context(), true)
		if err != nil {
			return err
		}
		defer done()
		return a.loop(cmd.Context(), caller, page, input, project.Root{Dir: dir, App: dir}, *most)
	}
	return cmd
}

func (a *app) loop(
	ctx context.Context,
	caller action.Caller,
	page, input map[string]any,
	source project.Root,
	most int,
) error {
	session := fmt.Sprint("loop-", os.Getpid())
	defer func() { _, _ = call(context.WithoutCancel(ctx), caller, "close", session, nil) }()
	for name := "open"; ; name, page = "navigate", map[string]any{"history": "reload"} {
		audited := fingerprint(source)
		if _, err := call(ctx, caller, name, session, page); err != nil {
			return err
		}
		report, err := a.audit(ctx, caller, "audit", session, input)
		if err != nil || report.Loop.State == "passed" || report.Loop.State == "stuck" ||
			report.Loop.Iteration == most {
			return cmp.Or(err, verdictOf(report))
		}
		fmt.Fprintln(os.Stderr, "waiting for a change in", source.Dir)
		// An editor's save may be several writes, so the folder must also have come to rest.
		for before, now := audited, audited; now == audited || now != before; before, now = now, fingerprint(source) {
			select {
			case <-ctx.Done():
				return errVerdict
			case <-time.After(250 * time.Millisecond):
			}
		}
	}
}

// fingerprint changes when a file of the project is written, added or removed.
func fingerprint(source project.Root) (sum int64) {
	for _, name := range source.Index() {
		if info, err := os.Stat(filepath.Join(source.Dir, name)); err == nil {
			sum += info.ModTime().UnixNano() + info.Size()
		}
	}
	return sum
}
