// Command bench races Sightline against three other browser tools, each through its MCP stdio server,
// and prints the figures as Markdown. Run bench/prepare.sh first. docs/performance.md gives the method.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

type options struct {
	tasks, browser, binary, against string
	bugs                            string
	rounds                          int
	alone, verbose                  bool
}

func main() {
	var o options
	flag.StringVar(&o.tasks, "tasks", taskNames(), "Run only these")
	flag.BoolVar(&o.alone, "alone", false, "Run Sightline without the peers")
	flag.IntVar(&o.rounds, "rounds", 0, "Rounds of each task, in place of its own number")
	flag.StringVar(&o.browser, "browser", chromium, "The browser of every tool")
	flag.StringVar(&o.binary, "binary", "", "The absolute path of a Sightline to run, in place of a new build")
	flag.StringVar(
		&o.against,
		"against",
		"",
		"The absolute paths of other builds of Sightline, which take the peers' place",
	)
	flag.StringVar(&o.bugs, "bugs", "", "In place of the race, find five bugs planted in the React app in this folder")
	flag.BoolVar(&o.verbose, "v", false, "Show every call and reply")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	err := race(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func taskNames() string {
	var names []string
	for _, t := range tasks {
		names = append(names, t.name)
	}
	return strings.Join(names, ",")
}

func (o options) chosen() ([]task, error) {
	if o.rounds < 0 {
		return nil, fmt.Errorf("-rounds must be 1 or more, not %d", o.rounds)
	}
	var chosen []task
	for name := range strings.SplitSeq(o.tasks, ",") {
		i := slices.IndexFunc(tasks, func(t task) bool { return t.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no task %q; -tasks takes some of %s", name, taskNames())
		}
		t := tasks[i]
		t.rounds = cmp.Or(o.rounds, t.rounds)
		chosen = append(chosen, t)
	}
	return chosen, nil
}

func race(ctx context.Context, o options) error {
	chosen, err := o.chosen()
	if err != nil {
		return err
	}
	a, err := newArena(ctx, o.browser)
	if err != nil {
		return err
	}
	defer a.close()

	if o.verbose {
		a.transcript = os.Stderr
	}
	if o.binary == "" {
		o.binary, err = a.build(ctx)
		if err != nil {
			return err
		}
	}

	if o.bugs != "" {
		return findBugs(ctx, a, o.binary, o.bugs)
	}
	r := report{results: results{}, tools: o.tools(), builds: o.against != "", out: os.Stdout}
	return a.runAll(ctx, chosen, &r)
}

// tools lists Sightline, and then those that it runs against.
func (o options) tools() []*tool {
	tools := []*tool{sightline(o.binary)}
	if o.against == "" && !o.alone {
		return append(tools, peers()...)
	}

	for path := range strings.FieldsFuncSeq(o.against, func(r rune) bool { return r == ',' }) {
		other := sightline(path)
		other.name = path
		tools = append(tools, other)
	}
	return tools
}

func (a *arena) runAll(ctx context.Context, chosen []task, r *report) error {
	var failures []error
	for _, t := range chosen {
		tools := r.tools
		if t.alone {
			tools = tools[:1]
		}

		began := time.Now()
		measured := results{}
		err := a.run(ctx, t, tools, measured)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s has no figures: %w", t.name, err))
			continue
		}
		maps.Copy(r.results, measured)
		fmt.Fprintf(os.Stderr, "%s took %v\n", t.name, time.Since(began).Round(time.Second))
	}

	r.write()
	if r.missed > 0 {
		failures = append(failures, fmt.Errorf("%d of the targets were missed", r.missed))
	}
	return errors.Join(failures...)
}
