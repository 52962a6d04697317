package drive

import (
	"context"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/trace"
	"sightline/snapshot"
)

const maxTracedText = 6000

// traced is how far the trace has got.
type traced struct {
	page              *snapshot.Snapshot
	console, requests int
	secrets           []string
	video             *trace.Video
}

// StartTrace begins a trace, in place of any before. What shows one of the secrets is painted over, but in a video.
func (d *Driver) StartTrace(title string, secrets []string, withVideo bool) (err error) {
	d.StopTrace()
	if withVideo {
		if d.traced.video, err = trace.Film(d.Tab); err != nil {
			return err
		}
	}
	hide := scrub.Hider(secrets)
	d.trace = &trace.Trace{
		Title: title,
		Began: time.Now(),
		Hide:  func(text string) string { return hide(d.Observer.Hide(text)) },
	}
	_, d.traced.console = d.Context.Console()
	_, d.traced.requests = d.Context.Requests()
	d.traced.secrets = secrets
	return nil
}

// StopTrace drops the trace.
func (d *Driver) StopTrace() {
	if d.traced.video != nil {
		d.traced.video.Stop()
	}
	d.trace, d.traced = nil, traced{}
}

// TraceStep adds the page as it stands to the trace, if there is one. It keeps what it can get of a page that does not answer.
func (d *Driver) TraceStep(ctx context.Context, text string, ok bool) {
	if d.trace == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	at := d.Tab().Location()
	step := trace.Step{Text: scrub.Clip(text, maxTracedText), OK: ok, URL: scrub.Route(at.URL)}
	if now, err := d.newBatch().look(ctx, snapshot.Options{Unseen: true}); err == nil && now != nil {
		diff, _ := snapshot.Changes(d.traced.page, now)
		step.Diff, d.traced.page = scrub.Clip(diff, maxTracedText), now
		taken, _ := d.Screenshot(ctx, Picturing{Quality: 60, Secrets: d.traced.secrets})
		step.Picture = taken.Data
	}
	if log, err := d.Console(ctx, LogRequest{Since: d.traced.console}); err == nil && len(log.Entries) > 0 {
		step.Console, d.traced.console = scrub.Clip(log.Text(), maxTracedText), log.LastSeq
	}
	if log, err := d.Network(ctx, LogRequest{Since: d.traced.requests}); err == nil && len(log.Entries) > 0 {
		step.Requests, d.traced.requests = scrub.Clip(log.Text(), maxTracedText), log.LastSeq
	}
	d.trace.Add(step)
}

// WriteTrace gives the trace as html, or its video as webm or mp4, which ends the filming.
func (d *Driver) WriteTrace(ctx context.Context, format string) ([]byte, error) {
	switch {
	case d.trace == nil:
		return nil, fault.New(fault.Conflict, "the session is not being traced; start a trace first")
	case format == "html":
		return d.trace.HTML()
	case format != "webm" && format != "mp4":
		return nil, invalid("format must be html, webm or mp4")
	case d.traced.video == nil:
		return nil, fault.New(fault.Conflict, "the trace has no video; start it with video: true, or --video")
	}
	return d.traced.video.Encode(ctx, format)
}
