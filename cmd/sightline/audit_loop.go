package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/userfile"
	"sightline/internal/suite"
)

// auditLoop audits one page again and again.
type auditLoop struct {
	*app
	// page opens it, and request audits it.
	page, request map[string]any
	watched       string
	maxAudits     int
}

func (a *app) loopCommand() *cobra.Command {
	l := &auditLoop{app: a}
	cmd := &cobra.Command{
		Use:   "loop TARGET",
		Short: "Audit an address or file again whenever its source changes, until it passes or is stuck",
	}
	options, _ := fieldsOf("audit", "")
	options.declare(cmd)
	cmd.Args = cobra.ExactArgs(1)
	cmd.Flags().IntVar(&l.maxAudits, "max-iter", 5, "The most audits to run")
	cmd.Flags().
		StringVar(&l.watched, "watch", "", "The folder of the source (default: the file's folder, or the working one)")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request, err := options.collect(cmd, nil)
		if err != nil {
			return err
		}
		l.request = request
		if err := l.readFlags(args[0]); err != nil {
			return err
		}

		caller, done, err := a.callerFor(cmd.Context(), true)
		if err != nil {
			return err
		}
		defer done()
		return l.run(cmd.Context(), caller)
	}
	return cmd
}

func (l *auditLoop) readFlags(target string) error {
	if l.maxAudits < 1 {
		return fault.New(fault.Invalid, "--max-iter must be at least 1")
	}
	l.page = map[string]any{"url": target}
	if err := userfile.Localize(l.page); err != nil {
		return err
	}

	file, _ := l.page["file_path"].(string)
	watched, err := filepath.Abs(cmp.Or(l.watched, filepath.Dir(file)))
	l.watched = watched
	return err
}

func (l *auditLoop) run(ctx context.Context, caller action.Caller) error {
	var watcher suite.Watcher
	if err := watcher.Require(l.watched); err != nil {
		return err
	}

	session := fmt.Sprint("loop-", os.Getpid())
	if _, err := call(ctx, caller, "open", session, l.page); err != nil {
		return err
	}
	defer func() {
		if _, err := call(context.WithoutCancel(ctx), caller, "close", session, nil); err != nil {
			warn(fmt.Sprintf("the session %s was not closed: %v", session, err))
		}
	}()

	for {
		report, err := l.auditAndPrint(ctx, caller, "audit", session, l.request)
		if err != nil {
			return err
		}
		hasEnded := report.Loop.State == "passed" || report.Loop.State == "stuck"
		if hasEnded || report.Loop.Iteration == l.maxAudits {
			return verdictOf(report)
		}

		fmt.Fprintln(os.Stderr, "waiting for a change in", l.watched)
		if changed := watcher.Wait(ctx); changed == nil {
			return errVerdict
		}
		if _, err := call(ctx, caller, "navigate", session, map[string]any{"history": "reload"}); err != nil {
			return err
		}
	}
}
