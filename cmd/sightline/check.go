package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/drive"
	"sightline/internal/suite"
	"sightline/internal/suite/checkfile"
	"sightline/internal/suite/report"
)

// A page spends much of its time waiting, so there are more jobs than processors.
var defaultJobs = min(2*runtime.GOMAXPROCS(0), 16)

// checkRun holds the flags of one run of checks.
type checkRun struct {
	*app
	files               checkfile.Options
	runner              suite.Runner
	start               suite.App
	junit, dir, shard   string
	list, schemaInstead bool
}

// checkCommand is two commands, since "check" both runs check files and ticks a checkbox.
func (a *app) checkCommand(tick *cobra.Command) *cobra.Command {
	r := &checkRun{app: a}
	cmd := &cobra.Command{Use: "check PATH...", Short: "Run check files, or the ones in folders; with a TARGET, set a checkbox, switch or radio button"}
	cmd.Example = "  sightline check checks --base-url localhost:5173 --junit junit.xml --report report\n  sightline check 'checkbox \"Rush\"' --checked=false"
	flags := cmd.Flags()
	flags.StringVar(&r.files.BaseURL, "base-url", os.Getenv("SIGHTLINE_BASE_URL"), "The address that paths in the checks are relative to")
	flags.StringVar(&r.junit, "junit", "", "Write JUnit XML to this file")
	flags.StringVar(&r.dir, "report", "", "Write index.html and report.json to this folder")
	flags.BoolVar(&r.runner.Update, "update", false, "Write the baselines that are missing or differ")
	flags.IntVar(&r.runner.Jobs, "jobs", 0, "How many checks run at once (default: twice the processors, up to 16)")
	flags.StringVar(&r.shard, "shard", "", "Run the Kth of N parts, as K/N")
	flags.StringVar(&r.start.Command, "start", "", "A command that serves the app. It is ended after the run")
	flags.StringVar(&r.start.URL, "start-url", "", "The address that answers once the app is ready (default: --base-url)")
	flags.DurationVar(&r.start.Timeout, "start-timeout", time.Minute, "How long to wait for that")
	flags.StringVar(&r.files.StorageState, "storage-state", "", "A saved login, or a check that signs in, for the checks that name none")
	flags.StringSliceVar(&r.files.Viewports, "viewports", nil, "Sizes, such as phone,1280x720, for the checks that name none")
	flags.BoolVar(&r.list, "list", false, "Read the files and list their checks, but run none")
	flags.BoolVar(&r.schemaInstead, "schema", false, "Print the JSON Schema of a check file")
	runFlags := changedAmong(flags)
	flags.AddFlagSet(tick.Flags())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 && !runFlags() && !namesChecks(args[0]) {
			return a.tickOrExplain(cmd, tick, args)
		} else if r.schemaInstead {
			encoded, err := checkfile.Schema()
			fmt.Println(string(encoded))
			return err
		} else if len(args) == 0 {
			return fault.New(fault.Invalid, "name the check files or their folder, or a checkbox to set\nusage: %s (see --help)", cmd.UseLine())
		}
		return r.run(cmd.Context(), args)
	}
	return cmd
}

// namesChecks tells a path from a target.
func namesChecks(arg string) bool {
	_, err := os.Stat(arg)
	return err == nil || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(arg))) ||
		strings.Contains(arg, "/") && !strings.ContainsAny(arg, `"'=[`)
}

// tickOrExplain starts no service: with none running there is no checkbox, and the word is more likely a mistyped folder.
func (a *app) tickOrExplain(cmd, tick *cobra.Command, args []string) error {
	service, err := a.connect()
	if err == nil && a.settings.Server == "" && !service.Running(cmd.Context()) {
		return fault.New(fault.Invalid, "there is no file or folder %s, and no open page in which it could be a checkbox", scrub.Quote(args[0]))
	}
	tick.SetContext(cmd.Context())
	return cmp.Or(err, tick.RunE(tick, args))
}

func (r *checkRun) run(ctx context.Context, paths []string) error {
	run := report.Run{Began: time.Now()}
	// A report that is left from an earlier run must not stand for this one, even if this one is killed.
	if err := r.write(run, true); err != nil {
		return err
	}
	checks, err := r.load(paths)
	if err == nil && r.list {
		for _, c := range checks {
			fmt.Printf("%s:%d: %s\n", c.File, c.Line, c.Name)
		}
		return nil
	} else if err == nil {
		run.Outcomes, err = r.execute(ctx, checks)
	}
	if err != nil {
		run.Outcomes, err = r.unrun(paths, checks, err)
	}
	run.Took = time.Since(run.Began)
	if err != nil {
		return cmp.Or(r.write(run, false), err)
	}
	if encoded, _ := run.JSON(); r.json {
		fmt.Println(string(encoded))
	} else {
		fmt.Println(run.Summary())
	}
	if err := r.write(run, false); err != nil || run.Exit() == 0 {
		return err
	}
	return exitCode(run.Exit())
}

func (r *checkRun) load(paths []string) (checks []*checkfile.Check, err error) {
	if r.runner.Jobs < 0 {
		return nil, fault.New(fault.Invalid, "--jobs must be at least 1")
	}
	for _, address := range []*string{&r.files.BaseURL, &r.start.URL} {
		if *address != "" {
			if *address, err = drive.Address(*address, ""); err != nil {
				return nil, fault.New(fault.Invalid, "in --base-url or --start-url, %v", err)
			}
		}
	}
	r.files.Getenv = os.LookupEnv
	r.files.Skipped = func(path string) { warn(path + " is skipped, since it has no url and no steps") }
	if checks, err = checkfile.Load(paths, r.files); err == nil {
		checks, err = suite.Shard(checks, r.shard)
	}
	return suite.WithLogins(checks), err
}

func (r *checkRun) execute(ctx context.Context, checks []*checkfile.Check) ([]suite.Outcome, error) {
	r.runner.Jobs = cmp.Or(r.runner.Jobs, defaultJobs)
	caller, done, err := r.callerFor(ctx, true)
	if err != nil {
		return nil, err
	}
	defer done()
	r.runner.Caller = caller
	if err := r.runner.Preflight(ctx, checks); err != nil {
		return nil, err
	}
	if r.start.Command != "" {
		first, _ := checks[0].Input["url"].(string)
		if r.start.URL, err = drive.Address(cmp.Or(r.start.URL, r.files.BaseURL, first), ""); err != nil {
			return nil, fault.New(fault.Invalid, "--start needs an address to wait for; give --base-url or --start-url")
		}
		stop, err := r.start.Start(ctx)
		if err != nil {
			return nil, err
		}
		defer stop()
	}
	bar := newProgress(len(checks), r.json)
	defer bar.end()
	r.runner.Done = func(o suite.Outcome) {
		bar.step(report.Lines(o))
		annotate(o)
	}
	return r.runner.Run(ctx, checks), nil
}

func annotate(o suite.Outcome) {
	if o.Failure != nil && os.Getenv("GITHUB_ACTIONS") == "true" {
		fmt.Fprintln(os.Stderr, report.Annotation(o, os.Getenv("GITHUB_WORKSPACE")))
	}
}

// unrun gives the reports something true to say of a run that did not begin.
func (r *checkRun) unrun(paths []string, checks []*checkfile.Check, err error) (outcomes []suite.Outcome, _ error) {
	mistakes, inFiles := errors.AsType[checkfile.Mistakes](err)
	if !inFiles {
		whole := &checkfile.Check{Name: "the run", File: paths[0], Line: 1}
		for _, c := range checks {
			whole.Secrets = append(whole.Secrets, c.Secrets...)
		}
		outcome := suite.Unrun(whole, err)
		return []suite.Outcome{outcome}, fault.New(outcome.Failure.Code, "%s", report.Inert(outcome.Failure.Message, ""))
	}
	for _, m := range mistakes {
		outcomes = append(outcomes, suite.Unrun(&checkfile.Check{Name: filepath.Base(m.File), File: m.File, Line: m.Line}, fault.New(fault.Invalid, "%s", m.Message)))
		annotate(outcomes[len(outcomes)-1])
	}
	return outcomes, fault.New(fault.Invalid, "nothing was run, because of these mistakes:\n%s", report.Inert(mistakes.Error(), ""))
}

// write writes the reports that were asked for, or only clears their places.
func (r *checkRun) write(run report.Run, onlyClear bool) error {
	reports := map[string]func() ([]byte, error){}
	if r.junit != "" {
		reports[r.junit] = run.JUnit
	}
	if r.dir != "" {
		reports[filepath.Join(r.dir, "index.html")], reports[filepath.Join(r.dir, "report.json")] = run.HTML, run.JSON
	}
	for path, encode := range reports {
		var data []byte
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if err == nil && !onlyClear {
			data, err = encode()
		}
		if err = cmp.Or(err, os.WriteFile(path, data, 0o644)); err != nil {
			return fault.New(fault.Invalid, "the report cannot be written: %v", err)
		}
	}
	return nil
}
