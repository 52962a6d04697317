package main

import (
	"cmp"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/base/weburl"
	"sightline/internal/check"
)

const defaultStartTimeout = time.Minute

func (r *checkRun) declareFlags(flags *pflag.FlagSet) {
	// The app.
	flags.StringVar(&r.files.BaseURL, "base-url", os.Getenv("SIGHTLINE_BASE_URL"),
		"The address that paths in the checks are relative to")
	flags.StringVar(&r.start.Command, "start", "", "A command that serves the app. It is ended after the run")
	flags.StringVar(&r.start.URL, "start-url", "",
		"The address that answers once the app is ready (default: --base-url)")
	flags.DurationVar(&r.start.Timeout, "start-timeout", defaultStartTimeout, "How long to wait for that")

	// What the checks are given.
	flags.StringVar(&r.files.StorageState, "storage-state", "",
		"A saved login, or a check that signs in, for the checks that name none")
	flags.StringSliceVar(&r.files.Viewports, "viewports", nil,
		"Sizes, such as phone,1280x720, for the checks that name none")
	flags.StringSliceVar(&r.files.Devices, "devices", nil,
		"Devices, such as 'iPhone 15,Pixel 7', for the checks that name no size or device")
	flags.StringSliceVar(&r.files.ColorSchemes, "color-schemes", nil,
		"light, dark or both, for the checks that name none")
	flags.StringArrayVar(&r.files.EnvFiles, "env-file", nil,
		"A file of variables, as NAME=value. The environment wins over it")

	// Which checks run.
	flags.StringArrayVar(&r.choice.Names, "name", nil, "Run the checks with this in their name. * is a wildcard")
	flags.StringSliceVar(&r.choice.Tags, "tag", nil, "Run the checks with one of these tags")
	flags.StringSliceVar(&r.choice.SkipTags, "skip-tag", nil, "Leave out the checks with one of these tags")
	flags.StringVar(&r.shard, "shard", "", "Run the Kth of N parts, as K/N")
	flags.StringVar(&r.setup, "setup", "", "A check file to run before all others")
	flags.StringVar(&r.teardown, "teardown", "", "A check file to run after all others, also when they fail")
	flags.BoolVar(&r.onlyList, "list", false, "Read the files and list their checks, but run none")
	flags.BoolVar(&r.onlySchema, "schema", false, "Print the JSON Schema of a check file")

	// How they run.
	flags.IntVar(&r.runner.Jobs, "jobs", 0, "How many checks run at once (default: twice the processors, up to 16)")
	flags.IntVar(&r.repeat, "repeat", 1, "Run everything this many times")
	flags.IntVar(&r.runner.Retries, "retries", 0,
		"Run a failed check again up to this many times. One that then passes is reported as flaky")
	flags.BoolVar(&r.failOnFlaky, "fail-on-flaky", false, "Exit with 1 if a check is flaky")
	flags.BoolVar(&r.watch, "watch", false, "Run again whenever a check's file changes")
	flags.StringArrayVar(&r.watchAlso, "watch-also", nil,
		"Watch, and also run again when something in this folder changes")

	// What is written.
	flags.BoolVar(&r.runner.Update, "update", false, "Write the baselines that are missing or differ")
	flags.StringArrayVar(&r.approve, "approve", nil,
		"Run the check that has this baseline, and write that baseline alone")
	flags.StringVar(&r.reports.JUnit, "junit", "", "Write JUnit XML to this file")
	flags.StringVar(&r.reports.Folder, "report", "", "Write index.html and report.json to this folder")
	flags.BoolVar(&r.trace, "trace", false, "Picture every step for the report's traces, which is slower")
}

func (r *checkRun) validateFlags() error {
	switch {
	case r.runner.Jobs < 0:
		return fault.New(fault.Invalid, "--jobs must be at least 1")
	case r.repeat < 1:
		return fault.New(fault.Invalid, "--repeat must be at least 1")
	case r.runner.Retries < 0:
		return fault.New(fault.Invalid, "--retries must be 0 or more")
	case r.runner.Update && r.approve != nil:
		return fault.New(fault.Invalid, "give either --update, which writes every baseline, or --approve")
	case r.trace && r.reports.Folder == "":
		return fault.New(fault.Invalid, "--trace needs --report, the folder that traces are written to")
	}
	return nil
}

// readFlags checks the flags, and fills in what follows from them.
func (r *checkRun) readFlags() error {
	if err := r.validateFlags(); err != nil {
		return err
	}
	for _, address := range []*string{&r.files.BaseURL, &r.start.URL} {
		if *address == "" {
			continue
		}
		whole, err := weburl.Resolve(*address, "")
		if err != nil {
			return fault.New(fault.Invalid, "in --base-url or --start-url, %v", err)
		}
		*address = whole
	}

	if r.trace {
		r.runner.Trace = check.FullTrace
	} else if r.reports.Folder != "" {
		r.runner.Trace = check.BriefTrace
	}
	r.runner.Jobs = cmp.Or(r.runner.Jobs, defaultJobs)
	r.runner.RunFlags = r.flagsToRunAgain()
	r.files.Getenv = os.LookupEnv
	r.files.Warn = warn
	r.files.Outputs = r.reports.Paths()
	return nil
}

// flagsToRunAgain are those that decide what a check sees. They go into reports, so they hold no secret.
func (r *checkRun) flagsToRunAgain() []string {
	var words []string
	add := func(flag, value string) {
		if value != "" {
			words = append(words, "--"+flag, value)
		}
	}

	add("base-url", scrub.Address(r.files.BaseURL))
	add("start", withoutInlineSecrets(r.start.Command))
	add("start-url", scrub.Address(r.start.URL))
	if r.start.Timeout != defaultStartTimeout {
		add("start-timeout", r.start.Timeout.String())
	}
	add("storage-state", r.files.StorageState)
	add("viewports", strings.Join(r.files.Viewports, ","))
	add("devices", strings.Join(r.files.Devices, ","))
	add("color-schemes", strings.Join(r.files.ColorSchemes, ","))
	for _, file := range r.files.EnvFiles {
		add("env-file", file)
	}
	add("setup", r.setup)
	add("teardown", r.teardown)
	add("allow-hosts", r.settings.AllowHosts)
	return words
}

// namedValue is NAME=value, --name=value or --name value, with the value quoted or not.
var namedValue = regexp.MustCompile(`(--[\w-]+[= ]|\b\w+=)("[^"]*"|'[^']*'|[^\s-]\S*)`)

// withoutInlineSecrets leaves it to the reader to fill in a secret that a command spells out.
func withoutInlineSecrets(command string) string {
	return namedValue.ReplaceAllStringFunc(command, func(pair string) string {
		parts := namedValue.FindStringSubmatch(pair)
		label, value := parts[1], parts[2]
		if scrub.IsCredential(strings.Trim(label, "-= "), value) {
			return label + scrub.Redacted
		}
		if strings.Contains(value, "://") {
			return label + scrub.Address(value)
		}
		return pair
	})
}
