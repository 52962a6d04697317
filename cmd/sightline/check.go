package main

import (
	"context"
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
	"sightline/internal/suite"
	"sightline/internal/suite/checkfile"
	"sightline/internal/suite/report"
)

// A page spends much of its time waiting, so there are more jobs than processors.
var defaultJobs = min(2*runtime.GOMAXPROCS(0), 16)

// checkRun is one check command.
type checkRun struct {
	*app
	files   checkfile.Options
	choice  suite.Choice
	runner  suite.Runner
	start   suite.App
	reports report.Destination

	setup, teardown string
	shard           string
	approve         []string
	repeat          int
	trace           bool
	failOnFlaky     bool
	watch           bool
	watchAlso       []string
	onlyList        bool
	onlySchema      bool

	// stops end the browser and the app, which a watch keeps from one run to the next.
	stops      []func()
	appStarted bool
}

// checkCommand is two commands, since "check" both runs check files and ticks a checkbox.
func (a *app) checkCommand(tick *cobra.Command) *cobra.Command {
	r := &checkRun{app: a}
	cmd := &cobra.Command{
		Use:   "check PATH[:LINE]...",
		Short: "Run check files, or the ones in folders; with a TARGET, set a checkbox, switch or radio button",
		Example: "  sightline check checks --base-url localhost:5173 --junit junit.xml --report report\n" +
			`  sightline check 'checkbox "Rush"' --checked=false`,
	}
	r.declareFlags(cmd.Flags())
	hasFlagOfRun := changedAmong(cmd.Flags())
	cmd.Flags().AddFlagSet(tick.Flags())

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 1 && !hasFlagOfRun() && !namesChecks(args[0]):
			return a.tickOrExplain(cmd.Context(), tick, args)
		case r.onlySchema:
			return printCheckSchema()
		case len(args) == 0:
			return fault.New(
				fault.Invalid,
				"name the check files or their folder, or a checkbox to set\nusage: %s (see --help)",
				cmd.UseLine(),
			)
		}
		r.choice.Paths = args
		return r.runOrWatch(cmd.Context())
	}
	return cmd
}

func (r *checkRun) runOrWatch(ctx context.Context) error {
	if err := r.readFlags(); err != nil {
		return r.reportUnrun(time.Now(), suite.Plan{}, err)
	}
	if r.onlyList {
		return r.list()
	}

	defer r.stop()
	if r.watch || r.watchAlso != nil {
		return r.keepWatching(ctx)
	}
	return r.run(ctx, r.load)
}

func printCheckSchema() error {
	encoded, err := checkfile.Schema()
	if err != nil {
		return err
	}
	fmt.Println(string(encoded))
	return nil
}

// namesChecks tells a path from a target.
func namesChecks(argument string) bool {
	path, _ := suite.SplitLine(argument)
	if _, err := os.Stat(path); err == nil {
		return true
	}
	if slices.Contains(checkfile.Endings, strings.ToLower(filepath.Ext(path))) {
		return true
	}
	// A target can hold a slash only in a name or an attribute.
	return strings.Contains(path, "/") && !strings.ContainsAny(path, `"'=[`)
}

// tickOrExplain starts no service: with none running there is no checkbox, and the word is more likely a mistyped folder.
func (a *app) tickOrExplain(ctx context.Context, tick *cobra.Command, args []string) error {
	service, err := a.connect()
	if err != nil {
		return err
	}
	if a.settings.Server == "" && !service.Running(ctx) {
		return fault.New(
			fault.Invalid,
			"there is no file or folder %s, and no open page in which it could be a checkbox",
			scrub.Quote(args[0]),
		)
	}
	tick.SetContext(ctx)
	return tick.RunE(tick, args)
}
