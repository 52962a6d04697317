package drive

import (
	"context"
	"slices"

	"sightline/internal/base/scrub"
	"sightline/internal/page/trace"
)

// TraceBriefly is TraceStep without the picture and the changes, which are most of its cost.
func (d *Driver) TraceBriefly(ctx context.Context, text string) {
	if d.trace == nil {
		return
	}
	step := trace.Step{Text: scrub.Clip(text, maxTracedText), OK: true, URL: scrub.Route(d.Tab().Location().URL)}
	// Reading a log asks the page for its secrets, so one that has not grown is left alone.
	if _, total := d.Context.Console(); total > d.traced.console {
		log, _ := d.Console(ctx, LogRequest{Since: d.traced.console})
		step.Console, d.traced.console = scrub.Clip(log.Text(), maxTracedText), max(total, log.LastSeq)
	}
	if _, total := d.Context.Requests(); total > d.traced.requests {
		log, _ := d.Network(ctx, LogRequest{Since: d.traced.requests})
		step.Requests, d.traced.requests = scrub.Clip(log.Text(), maxTracedText), max(total, log.LastSeq)
	}
	d.trace.Add(step)
}

// HideInTrace adds a secret that has become known since the trace began.
func (d *Driver) HideInTrace(secret string) {
	if d.trace == nil {
		return
	}
	others, hide := d.trace.Hide, scrub.Hider([]string{secret})
	d.trace.Hide = func(text string) string { return hide(others(text)) }
	d.traced.secrets = append(slices.Clip(d.traced.secrets), secret)
}
