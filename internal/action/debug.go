package action

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/page/drive"
	"sightline/internal/page/picture"
)

func debugActions() []Action {
	return []Action{
		onPage(Action{
			Name:    "har",
			Summary: "Export the session's requests as HAR 1.2",
		}, driven((*drive.Driver).HAR)),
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
		}, (*Service).ask),
		define(Action{
			Name:    "answer",
			Method:  http.MethodPost,
			Path:    "/v1/sessions/{id}/answer",
			Summary: "Answer an agent's question",
		}, (*Service).answer),
	}
}

// Profiled is how fast some steps were.
type Profiled struct {
	drive.Speed
	TraceURL string `json:"trace_url,omitzero"`
}

func (p page) profile(ctx context.Context, in drive.Profiling) (out Profiled, err error) {
	if out.Speed, err = p.Driver.Profile(ctx, in); out.Trace != nil {
		out.TraceURL = p.pictureURL(p.Keep(picture.Picture{Data: out.Trace, Type: "application/json"}))
	}
	return out, err
}

type traceStart struct {
	Video bool `json:"video,omitzero" jsonschema:"Also film the page. That needs ffmpeg."`
}

func (p page) startTrace(ctx context.Context, in traceStart) (said, error) {
	err := p.Driver.StartTrace("Session "+p.Label(), nil, in.Video)
	p.Driver.TraceStep(ctx, "the trace began", true)
	return said{"tracing"}, err
}

type traceRequest struct {
	Format string `json:"format,omitzero" jsonschema:"html (the default), webm or mp4."`
	Stop   bool   `json:"stop,omitzero" jsonschema:"End the trace afterwards."`
}

func (p page) trace(ctx context.Context, in traceRequest) (File, error) {
	format := cmp.Or(in.Format, "html")
	data, err := p.Driver.WriteTrace(ctx, format)
	if err == nil && in.Stop {
		p.Driver.StopTrace()
	}
	return File{
		Data: data,
		Name: "trace." + format,
		Type: cmp.Or(map[string]string{"html": "text/html"}[format], "video/"+format),
	}, err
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
	Answer string `json:"answer,omitzero" jsonschema:"Default: Done."`
}

func (s *Service) answer(_ context.Context, call Call, in answering) (said, error) {
	found, err := s.Sessions.Find(call.ID)
	if err != nil {
		return said{}, err
	}
	return said{"answered"}, found.Answer(cmp.Or(in.Answer, "Done"))
}
