package main

import (
	"cmp"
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
	"sightline/internal/check"
	"sightline/internal/page/drive"
	"sightline/internal/suite"
	"sightline/internal/suite/checkfile"
)

// A page spends much of its time waiting, so there are more jobs than processors.
var defaultJobs = min(2*runtime.GOMAXPROCS(0), 16)

// checkRun holds the flags of one run of checks.
type checkRun struct {
	*app
	files                                          checkfile.Options
	runner                                         suite.Runner
	start                                          suite.App
	choice                                         suite.Choice
	junit, dir, shard, setup, teardown             string
	approve, watchAlso                             []string
	repeat                                         int
	list, schemaInstead, trace, failOnFlaky, watch bool
	// stops end the browser and the app, which a watch keeps from one run to the next.
	stops   []func()
	started bool
}

// checkCommand is two commands, since "check" both runs check files and ticks a checkbox.
func (a *app) checkCommand(tick *cobra.Command) *cobra.Command {
	r := &checkRun{app: a}
	cmd := &cobra.Command{
		Use:   "check PATH[:LINE]...",
		Short: "Run check files, or the ones in folders; with a TARGET, set a checkbox, switch or radio button",
	}
	cmd.Example = "  sightline check checks --base-url localhost:5173 --junit junit.xml --report report\n  sightline check 'checkbox \"Rush\"' --checked=false"
	flags := cmd.Flags()
	flags.StringVar(
		&r.files.BaseURL,
		"base-url",
		os.Getenv("SIGHTLINE_BASE_URL"),
		"The address that paths in the checks are relative to",
	)
	flags.StringVar(&r.junit, "junit", "", "Write JUnit XML to this file")
	flags.StringVar(&r.dir, "report", "", "Write index.html and report.json to this folder")
	flags.BoolVar(&r.runner.Update, "update", false, "Write the baselines that are missing or differ")
	flags.IntVar(&r.runner.Jobs, "jobs", 0, "How many checks run at once (default: twice the processors, up to 16)")
	flags.StringVar(&r.shard, "shard", "", "Run the Kth of N parts, as K/N")
	flags.StringVar(&r.start.Command, "start", "", "A command that serves the app. It is ended after the run")
	flags.StringVar(
		&r.start.URL,
		"start-url",
		"",
		"The address that answers once the app is ready (default: --base-url)",
	)
	flags.DurationVar(&r.start.Timeout, "start-timeout", time.Minute, "How long to wait for that")
	flags.StringVar(
		&r.files.StorageState,
		"storage-state",
		"",
		"A saved login, or a check that signs in, for the checks that name none",
	)
	flags.StringSliceVar(
		&r.files.Viewports,
		"viewports",
		nil,
		"Sizes, such as phone,1280x720, for the checks that name none",
	)
	flags.StringSliceVar(
		&r.files.Devices,
		"devices",
		nil,
		"Devices, such as 'iPhone 15,Pixel 7', for the checks that name no size or device",
	)
	flags.StringSliceVar(
		&r.files.ColorSchemes,
		"color-schemes",
		nil,
		"light, dark or both, for the checks that name none",
	)
	flags.StringArrayVar(
		&r.files.EnvFiles,
		"env-file",
		nil,
		"A file of variables, as NAME=value. The environment wins over it",
	)
	flags.StringArrayVar(&r.choice.Names, "name", nil, "Run the checks with this in their name. * is a wildcard")
	flags.StringSliceVar(&r.choice.Tags, "tag", nil, "Run the checks with one of these tags")
	flags.StringSliceVar(&r.choice.SkipTags, "skip-tag", nil, "Leave out the checks with one of these tags")
	flags.StringArrayVar(
		&r.approve,
		"approve",
		nil,
		"Run the check that has this baseline, and write that baseline alone",
	)
	flags.StringVar(&r.setup, "setup", "", "A check file to run before all others")
	flags.StringVar(&r.teardown, "teardown", "", "A check file to run after all others, also when they fail")
	flags.IntVar(&r.repeat, "repeat", 1, "Run everything this many times")
	flags.IntVar(
		&r.runner.Retries,
		"retries",
		0,
		"Run a failed check again up to this many times. One that then passes is reported as flaky",
	)
	flags.BoolVar(&r.failOnFlaky, "fail-on-flaky", false, "Exit with 1 if a check is flaky")
	flags.BoolVar(&r.trace, "trace", false, "Picture every step for the report's traces, which is slower")
	flags.BoolVar(&r.watch, "watch", false, "Run again whenever a check's file changes")
	flags.StringArrayVar(
		&r.watchAlso,
		"watch-also",
		nil,
		"Watch, and also run again when something in this folder changes",
	)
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
			return fault.New(
				fault.Invalid,
				"name the check files or their folder, or a checkbox to set\nusage: %s (see --help)",
				cmd.UseLine(),
			)
		}
		r.choice.Paths = args
		if err := r.readFlags(); err != nil {
			return r.finish(time.Now(), suite.Plan{}, nil, err)
		}
		defer r.stop()
		if (r.watch || r.watchAlso != nil) && !r.list {
			return r.keepWatching(cmd.Context())
		}
		return r.run(cmd.Context(), r.load)
	}
	return cmd
}

// namesChecks tells a path from a target.
func namesChecks(arg string) bool {
	arg, _ = suite.SplitLine(arg)
	_, err := os.Stat(arg)
	return err == nil || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(arg))) ||
		strings.Contains(arg, "/") && !strings.ContainsAny(arg, `"'=[`)
}

// tickOrExplain starts no service: with none running there is no checkbox, and the word is more likely a mistyped folder.
func (a *app) tickOrExplain(cmd, tick *cobra.Command, args []string) error {
	service, err := a.connect()
	if err == nil && a.settings.Server == "" && !service.Running(cmd.Context()) {
		return fault.New(
			fault.Invalid,
			"there is no file or folder %s, and no open page in which it could be a checkbox",
			scrub.Quote(args[0]),
		)
	}
	tick.SetContext(cmd.Context())
	return cmp.Or(err, tick.RunE(tick, args))
}

func (r *checkRun) readFlags() (err error) {
	switch {
	case r.runner.Jobs < 0:
		return fault.New(fault.Invalid, "--jobs must be at least 1")
	case r.repeat < 1:
		return fault.New(fault.Invalid, "--repeat must be at least 1")
	case r.runner.Retries < 0:
		return fault.New(fault.Invalid, "--retries must be 0 or more")
	case r.runner.Update && r.approve != nil:
		return fault.New(fault.Invalid, "give either --update, which writes every baseline, or --approve")
	case r.trace && r.dir == "":
		return fault.New(fault.Invalid, "--trace needs --report, the folder that traces are written to")
	case r.trace:
		r.runner.Trace = check.FullTrace
	case r.dir != "":
		r.runner.Trace = check.BriefTrace
	}
	for _, address := range []*string{&r.files.BaseURL, &r.start.URL} {
		if *address != "" {
			if *address, err = drive.Address(*address, ""); err != nil {
				return fault.New(fault.Invalid, "in --base-url or --start-url, %v", err)
			}
		}
	}
	r.runner.Jobs, r.files.Getenv, r.files.Warn = cmp.Or(r.runner.Jobs, defaultJobs), os.LookupEnv, warn
	return nil
}
