package action

import (
	"cmp"
	"context"
	"net/http"

	"sightline/internal/base/scrub"
	"sightline/internal/page/drive"
	"sightline/internal/page/har"
	"sightline/internal/page/logs"
	"sightline/internal/page/picture"
	"sightline/internal/page/profile"
)

func debugActions() []Action {
	return []Action{
		onPage(Action{
			Name:    "har",
			Summary: "Export the session's requests as HAR 1.2",
		}, page.har),

		onPage(Action{
			Name:     "profile",
			Summary:  "Measure a load or some steps: Web Vitals and long tasks, with their lines",
			PageTime: wholeCall,
		}, page.profile),

		onPage(Action{
			Name:    "start_trace",
			Summary: "Keep each step from now on, with its picture, diff, console and requests",
		}, page.startTrace),

		onPage(Action{
			Name:     "trace",
			Summary:  "Give the trace as one HTML file, or as a video",
			PageTime: wholeCall,
		}, page.trace),

		define(Action{
			Name:      "ask",
			Method:    http.MethodPost,
			Path:      "/v1/sessions/{id}/ask",
			Summary:   "Ask the person at the workbench, or hand them the page, and wait for the answer",
			Unhurried: true,
			OnlyWaits: true,
		}, (*Service).ask),

		define(Action{
			Name:    "answer",
			Method:  http.MethodPost,
			Path:    "/v1/sessions/{id}/answer",
			Summary: "Answer an agent's question",
		}, (*Service).answer),
	}
}

func (p page) console(ctx context.Context, in logs.Query) (logs.Log[logs.Message], error) {
	return p.Driver.Logs().Console(ctx, in)
}

func (p page) network(ctx context.Context, in logs.NetworkRequest) (logs.Requests, error) {
	return p.Driver.Logs().Requests(ctx, in)
}

func (p page) har(ctx context.Context, in har.Request) (har.Exported, error) {
	return har.Export(ctx, p.Driver.Logs(), in)
}

type profileRequest struct {
	Steps       []drive.Step `json:"steps,omitzero" limit:"100" jsonschema:"What to measure. Default: a reload."`
	ChromeTrace bool         `json:"chrome_trace,omitzero" jsonschema:"Also record a trace for Chrome's DevTools."`
}

// Profiled is how fast some steps were.
type Profiled struct {
	profile.Speed
	TraceURL string `json:"trace_url,omitzero"`
}

func (p page) profile(ctx context.Context, in profileRequest) (Profiled, error) {
	steps := in.Steps
	if steps == nil {
		reload := &drive.NavigateStep{Navigation: drive.Navigation{History: "reload"}}
		steps = []drive.Step{{Action: reload}}
	}
	work, err := p.Driver.Unobserved(ctx, steps)
	if err != nil {
		return Profiled{}, err
	}
	profiler := profile.Profiler{
		Tab:         p.Driver.Tab(),
		Observer:    p.Driver.Observer,
		Sources:     p.Driver.Sources,
		ChromeTrace: in.ChromeTrace,
	}
	speed, err := profiler.Measure(ctx, work)
	if err != nil || speed.Trace == nil {
		return Profiled{Speed: speed}, err
	}

	// The trace has the address of every request.
	scrubbed, err := scrub.NewScrubber(p.Secrets()).JSON(speed.Trace, scrub.Whole{})
	if err != nil {
		return Profiled{}, err
	}
	id := p.Keep(picture.Picture{Data: scrubbed, Type: "application/json"})
	return Profiled{Speed: speed, TraceURL: p.pictureURL(id)}, nil
}

type traceStart struct {
	Video bool `json:"video,omitzero" jsonschema:"Also film the page. That needs ffmpeg."`
}

func (p page) startTrace(ctx context.Context, in traceStart) (said, error) {
	if err := p.Driver.Tracer.Start("Session "+p.Label(), in.Video); err != nil {
		return said{}, err
	}
	p.Driver.Tracer.Add(ctx, "the trace began", true)
	return said{"tracing"}, nil
}

type traceRequest struct {
	Format string `json:"format,omitzero" jsonschema:"html (the default), webm or mp4."`
	Stop   bool   `json:"stop,omitzero" jsonschema:"End the trace afterwards."`
}

func (p page) trace(ctx context.Context, in traceRequest) (File, error) {
	format := cmp.Or(in.Format, "html")
	data, err := p.Driver.Tracer.Write(ctx, format)
	if err != nil {
		return File{}, err
	}
	if in.Stop {
		p.Driver.Tracer.Stop()
	}
	mediaType := "video/" + format
	if format == "html" {
		mediaType = "text/html"
	}
	return File{Data: data, Name: "trace." + format, Type: mediaType}, nil
}
