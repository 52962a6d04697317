package action

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"sightline/internal/base/fault"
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

func (p page) console(ctx context.Context, in logs.Filter) (logs.Log[logs.Message], error) {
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

type asking struct {
	Question       string   `json:"question" jsonschema:"What to ask, or what the person is to do in the page."`
	Choices        []string `json:"choices,omitzero" jsonschema:"Up to 8 answers to offer. The person may also write one."`
	TimeoutSeconds int      `json:"timeout_seconds,omitzero" jsonschema:"How long this call waits, up to 600. Default: 25."`
}

type answered struct {
	Answered bool   `json:"answered"`
	Answer   string `json:"answer,omitzero"`

	watched bool
}

func (a answered) Text() string {
	if a.Answered {
		return "The person answered: " + a.Answer
	} else if !a.watched {
		return "No answer, and nobody has had this session in view. Tell the person to run `sightline workbench`, then ask the same again."
	}
	return "No answer yet. Ask the same again to go on waiting."
}

func (s *Service) ask(ctx context.Context, call Call, in asking) (out answered, _ error) {
	isUnfit := func(choice string) bool { return choice == "" || len(choice) > 200 }
	if in.Question == "" || len(in.Question) > 2000 || len(in.Choices) > 8 ||
		slices.ContainsFunc(in.Choices, isUnfit) ||
		in.TimeoutSeconds < 0 ||
		in.TimeoutSeconds > 600 {
		return out, fault.New(
			fault.Invalid,
			"ask takes a question of up to 2000 bytes, up to 8 choices of up to 200, and up to 600 timeout_seconds",
		)
	}
	found, err := s.Sessions.Find(call.ID)
	if err != nil {
		return out, err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(cmp.Or(in.TimeoutSeconds, 25))*time.Second)
	defer cancel()
	out.Answer, out.Answered = found.Ask(ctx, in.Question, in.Choices)
	out.watched = found.WasWatched()
	return out, found.Err()
}

type answering struct {
	Answer     string `json:"answer,omitzero" jsonschema:"Default: Done."`
	QuestionID string `json:"question_id,omitzero" jsonschema:"Which of the session's questions. Default: the first."`
}

func (s *Service) answer(_ context.Context, call Call, in answering) (said, error) {
	found, err := s.Sessions.Find(call.ID)
	if err != nil {
		return said{}, err
	}
	return said{"answered"}, found.Answer(in.QuestionID, cmp.Or(in.Answer, "Done"))
}
