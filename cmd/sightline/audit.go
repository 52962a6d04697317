package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"sightline/internal/action"
	"sightline/internal/base/userfile"
)

// exitCode ends a command whose report has already said what failed.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit code ", int(c)) }

const errVerdict = exitCode(1)

// auditRun holds the flags of one audit command.
type auditRun struct {
	*app
	list     listFlags
	accepted acceptedFile
	output   string
	jobs     int
}

func (a *app) auditCommand() *cobra.Command {
	r := &auditRun{app: a}
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Find what looks broken in the session's page, in the page of a URL, or in each page of a sitemap or a Storybook",
	}
	options, _ := fieldsOf("audit_once", "url?")
	options.declare(cmd)
	r.list.declare(cmd)

	flags := cmd.Flags()
	flags.StringVarP(
		&r.output,
		"output",
		"o",
		"",
		"JPEG file for the picture with the boxes, or a folder for those of a list",
	)
	flags.IntVar(&r.jobs, "jobs", 0, "How many pages are audited at once (default: the processors, up to 8)")
	flags.StringVar(
		&r.accepted.path,
		"accepted",
		"",
		"JSON file of the issues that are accepted, so that only new ones fail",
	)
	flags.BoolVar(&r.accepted.update, "update", false, "Write the issues that are found to the file of --accepted")
	cmd.MarkFlagsMutuallyExclusive("accepted", "known")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input, err := options.collect(cmd, args)
		if err != nil {
			return err
		}
		return r.run(cmd.Context(), args, input)
	}
	return cmd
}

func (r *auditRun) run(ctx context.Context, args []string, input map[string]any) error {
	if err := r.accepted.read(); err != nil {
		return err
	}
	list, rest, err := r.readList(ctx, r.list, args, input)
	if err != nil {
		return err
	}
	if argumentIsList := len(rest) < len(args); argumentIsList {
		delete(input, "url")
	}
	if err := userfile.Localize(input); err != nil {
		return err
	}

	if list.Entries == nil {
		return r.auditPage(ctx, input)
	}
	return r.auditAll(ctx, listRun{List: list, shared: input, dir: r.output, jobs: cmp.Or(r.jobs, defaultAuditJobs)})
}

func (r *auditRun) auditPage(ctx context.Context, input map[string]any) error {
	if r.output != "" {
		if err := checkPicturePath(r.output); err != nil {
			return err
		}
	}
	ownPage := userfile.NamesPage(input)
	caller, done, err := r.callerFor(ctx, ownPage)
	if err != nil {
		return err
	}
	defer done()

	actionName := "audit"
	address, _ := input["url"].(string)
	if ownPage {
		actionName = "audit_once"
	} else if r.accepted.path != "" {
		address, err = currentAddress(ctx, caller, r.sessionName())
		if err != nil {
			return err
		}
	}
	page := r.accepted.addKnown(input, address)

	report, err := r.auditAndPrint(ctx, caller, actionName, r.sessionName(), input)
	if err != nil {
		return err
	}
	if err := saveFetched(ctx, caller, report.ImageURL, r.output); err != nil {
		return err
	}
	if r.accepted.update {
		return r.accepted.accept([]auditedPage{{Report: &report.Report, name: page}})
	}
	return verdictOf(report)
}

func (a *app) auditAndPrint(
	ctx context.Context,
	caller action.Caller,
	actionName, session string,
	input map[string]any,
) (action.Audited, error) {
	reply, err := call(ctx, caller, actionName, session, input)
	if err != nil {
		return action.Audited{}, err
	}
	a.print(reply)

	var report action.Audited
	err = json.Unmarshal(reply.JSON, &report)
	return report, err
}

func verdictOf(report action.Audited) error {
	if report.Verdict == "fail" {
		return errVerdict
	}
	return nil
}
