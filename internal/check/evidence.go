package check

import (
	"context"
	"slices"
	"strings"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/page/drive"
	"sightline/internal/page/logs"
	"sightline/internal/page/shot"
)

const (
	// A page that has hung must not hold up the report of it.
	evidenceTime = 4 * time.Second
	// The last few failed requests are named with a failure, and Network has them all.
	maxNamedRequests = 3
)

func failureOf(cause *fault.Error) *Failure {
	return &Failure{Code: cause.Code, Message: cause.Message, Step: cause.Step}
}

// evidence gathers what it can. The failure stands whether or not the page still answers.
func (r *run) evidence(ctx context.Context, cause *fault.Error) *Failure {
	ctx, cancel := context.WithTimeout(ctx, evidenceTime)
	defer cancel()
	failure := failureOf(cause)
	failure.URL = r.session.URL()

	r.noteIfMissing("requests", r.addRequests(ctx, failure))
	r.noteIfMissing("console", r.addConsole(ctx, failure))

	page := r.driver.Tab().Location()
	showsPage := page.Failure == nil && page.Pending == "" && page.URL != "about:blank"
	if showsPage {
		r.noteIfMissing("snapshot", r.addSnapshot(ctx, failure))
		r.noteIfMissing("picture", r.addPicture(ctx, failure))
	}
	return failure
}

func (r *run) noteIfMissing(what string, err error) {
	if err != nil {
		r.result.Incomplete.Add("the %s at the failure could not be had: %s", what, fault.From(err).Message)
	}
}

func (r *run) addRequests(ctx context.Context, failure *Failure) error {
	failed, err := r.driver.Logs().Network(ctx, logs.Query{Level: "error"})
	if err != nil || len(failed.Entries) == 0 {
		return err
	}
	failure.Network = failed.Text()

	// The browser asks for an icon by itself, and its absence explains nothing.
	telling := slices.DeleteFunc(slices.Clone(failed.Entries), func(request logs.Exchange) bool {
		return strings.HasSuffix(request.URL, "/favicon.ico")
	})
	for _, request := range telling[max(0, len(telling)-maxNamedRequests):] {
		failure.Requests = append(failure.Requests, request.String())
	}
	return nil
}

func (r *run) addConsole(ctx context.Context, failure *Failure) error {
	console, err := r.driver.Logs().Console(ctx, logs.Query{})
	if err == nil && len(console.Entries) > 0 {
		failure.Console = console.Text()
	}
	return err
}

func (r *run) addSnapshot(ctx context.Context, failure *Failure) error {
	tree, err := r.driver.Snapshot(ctx, drive.SnapshotRequest{})
	if err == nil {
		failure.Snapshot = tree.Text()
	}
	return err
}

func (r *run) addPicture(ctx context.Context, failure *Failure) error {
	if r.boxes != nil {
		failure.Picture = r.boxes
		r.boxes = nil
		return nil
	}
	taken, err := r.driver.Screenshot(ctx, shot.Request{})
	failure.Picture = taken.Data
	return err
}
