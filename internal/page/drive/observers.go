package drive

import (
	"context"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/page/logs"
	"sightline/internal/page/recording"
	"sightline/internal/page/shot"
	"sightline/internal/page/trace"
	"sightline/snapshot"
)

// This file connects a driver to the packages that watch what it does: the logs, the journal, traces and profiles.

const (
	tracedQuality = 60
	// measuredRestTime is how long a profile waits for the requests that its steps have set off.
	measuredRestTime = 5 * time.Second
)

func (d *Driver) connectObservers() {
	d.Credentials = logs.WatchCredentials(d.Context, d.Observer.Secrets())
	d.Tracer = trace.NewTracer(trace.Page{
		Tab:      d.Tab,
		Logs:     d.Logs,
		Snapshot: d.snapshotForTrace,
		Picture:  d.pictureForTrace,
		ActedAt:  func() time.Time { return d.acted },
	})
	d.Journal = &recording.Journal{OnPerson: d.Tracer.AddPersons}
}

// Logs reads the console and the network log.
func (d *Driver) Logs() logs.Reader {
	return logs.Reader{Tab: d.Tab(), Observer: d.Observer, Sources: d.Sources, Credentials: d.Credentials}
}

func (d *Driver) snapshotForTrace(ctx context.Context) (*snapshot.Snapshot, error) {
	return d.newBatch().look(ctx, snapshot.Options{Unseen: true})
}

func (d *Driver) pictureForTrace(ctx context.Context) ([]byte, error) {
	taken, err := d.Screenshot(ctx, shot.Request{Quality: tracedQuality})
	return taken.Data, err
}

// Unobserved validates steps, and gives a function that runs them until the page rests.
// That takes no snapshots, whose time a profile would count as the page's.
func (d *Driver) Unobserved(ctx context.Context, steps []Step) (func(context.Context) (incomplete.List, error), error) {
	if err := d.validate(ctx, steps); err != nil {
		return nil, err
	}
	return func(ctx context.Context) (incomplete.List, error) {
		defer d.rest()
		d.seen = nil
		script := d.NewScript()
		for i, step := range steps {
			if _, err := script.Run(ctx, step); err != nil {
				return nil, fault.From(err).AtStep(i)
			}
			if err := script.Settle(ctx); err != nil {
				return nil, err
			}
		}
		return script.Wait(ctx, measuredRestTime)
	}, nil
}
