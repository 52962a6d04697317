package action

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/scrub"
	"sightline/internal/page/drive"
	"sightline/internal/session"
)

func sessionActions() []Action {
	return append([]Action{
		define(Action{
			Name:    "create",
			Method:  http.MethodPost,
			Path:    "/v1/sessions",
			Summary: "Open a page in a new, isolated session",
			Status:  http.StatusCreated,
			Uploads: true,
		}, (*Service).create),

		define(Action{
			Name:     "open",
			Method:   http.MethodPost,
			Path:     "/v1/sessions/{id}/open",
			Summary:  "Open a page in the named session, which is made if need be",
			Uploads:  true,
			PageTime: twoSteps,
		}, (*Service).open),

		define(Action{
			Name:    "sessions",
			Method:  http.MethodGet,
			Path:    "/v1/sessions",
			Summary: "List the open sessions",
		}, (*Service).list),

		define(Action{
			Name:    "session",
			Method:  http.MethodGet,
			Path:    "/v1/sessions/{id}",
			Summary: "Describe one session",
		}, (*Service).describe),

		define(Action{
			Name:    "close",
			Method:  http.MethodDelete,
			Path:    "/v1/sessions/{id}",
			Summary: "Close a session, and cancel what is running in it",
		}, (*Service).close),

		define(Action{
			Name:    "picture",
			Method:  http.MethodGet,
			Path:    "/v1/sessions/{id}/pictures/{name}",
			Summary: "Get a capture's picture or a pick's crop",
		}, (*Service).picture),

		define(Action{
			Name:    "downloads",
			Method:  http.MethodGet,
			Path:    "/v1/sessions/{id}/downloads",
			Summary: "List the files that the session's pages have sent",
		}, (*Service).downloads),

		define(Action{
			Name:    "download",
			Method:  http.MethodGet,
			Path:    "/v1/sessions/{id}/downloads/{name}",
			Summary: "Get a downloaded file",
		}, (*Service).download),
	}, attachActions()...)
}

type newSession struct {
	Name string `json:"name,omitzero" jsonschema:"A name that works wherever the id does."`
	session.Options
}

type opened struct {
	ID   string `json:"id"`
	Name string `json:"name,omitzero"`
	// Replaces says what became of the session that had this name, when the caller may still count on that one.
	Replaces string `json:"replaces,omitzero"`
	// Warning tells of a saved login's expired cookies.
	Warning string `json:"warning,omitzero"`
	drive.Page
}

func (o opened) Text() string {
	text := o.Page.Text()
	if o.Warning != "" {
		text = "(" + o.Warning + ")\n" + text
	}
	if o.Replaces == "" {
		return text
	}
	return "(" + o.Replaces + ", so this is a new one: no cookies, no history)\n" + text
}

func (s *Service) create(ctx context.Context, call Call, in newSession) (opened, error) {
	in.Page = s.typedPage(call, in.Page)
	kept := s.keptFor(ctx, call, in.Page)
	in.Options = kept.fillIn(in.Options)

	made, page, err := s.Sessions.Open(ctx, in.Name, in.Options)
	if err != nil {
		return opened{}, err
	}
	if kept.login != nil && in.StorageState == kept.login {
		made.HoldLogin(kept.loginPath)
	}
	warning := cmp.Or(kept.problem, in.StorageState.Expired())
	return opened{ID: made.ID, Name: made.Name, Warning: warning, Page: page}, nil
}

func (s *Service) open(ctx context.Context, call Call, in session.Options) (out opened, err error) {
	existing, err := s.Sessions.Find(call.ID)
	endReason := ""
	switch {
	case err != nil || existing.Err() != nil:
		endReason = s.Sessions.EndReason(call.ID)
	case !reflect.ValueOf(in.Emulation).IsZero() && !reflect.DeepEqual(in.Emulation, existing.Options.Emulation) || in.ProjectRoot != "" && in.ProjectRoot != existing.Options.ProjectRoot:
		return out, fault.New(
			fault.Conflict,
			"the session is open with other options, which are fixed when it opens; close it first, or use another session",
		)
	default:
		return s.reopen(ctx, call, in)
	}
	name := call.ID
	if existing != nil && existing.Name != "" {
		name = existing.Name
	}
	out, err = s.create(ctx, call, newSession{name, in})
	out.Replaces = endReason
	if fault.Is(err, fault.Conflict) { // another caller has just made it
		return s.reopen(ctx, call, in)
	}
	return out, err
}

func (s *Service) reopen(ctx context.Context, call Call, in session.Options) (out opened, err error) {
	in.Page = s.typedPage(call, in.Page)
	kept := s.keptFor(ctx, call, in.Page)

	err = s.inSession(ctx, call, func(ctx context.Context, p page) (err error) {
		out = opened{ID: p.ID, Name: p.Name, Warning: kept.problem}
		if err := addLogin(ctx, p.Session, kept); err != nil {
			return err
		}
		if in.Viewport.Given {
			_, err = p.resize(ctx, drive.Resizing{Viewport: in.Viewport})
		}
		if err == nil {
			out.Page, err = p.Show(ctx, in.Page)
		}
		return err
	})
	return out, err
}

// SessionInfo describes an open session.
type SessionInfo struct {
	ID       string       `json:"id"`
	Name     string       `json:"name,omitzero"`
	URL      string       `json:"url"`
	Title    string       `json:"title"`
	Viewport browser.Size `json:"viewport"`
	Pinned   bool         `json:"pinned"`
	// Attached marks a tab of a person's own browser.
	Attached bool      `json:"attached,omitzero"`
	OpenedAt time.Time `json:"opened_at"`
	// Questions are what agents wait for the person to answer, and Asks is the first of them.
	Questions []session.Question `json:"questions,omitzero"`
	Asks      *session.Question  `json:"asks,omitzero"`
	// Error says why the session or its page cannot be used.
	Error *fault.Error `json:"error,omitzero"`
}

// Text is the session on one line.
func (i SessionInfo) Text() string {
	text := fmt.Sprintf("%s %s %s %s", i.ID, cmp.Or(i.Name, "-"), scrub.Quote(i.Title), i.URL)
	if i.Attached {
		text += " (attached)"
	}
	if i.Error != nil {
		text += " (" + string(i.Error.Code) + ")"
	}
	return text
}

// Describe asks nothing of the page, so it answers while another call runs or the page is stuck.
func Describe(ctx context.Context, s *session.Session) SessionInfo {
	ctx, cancel := context.WithTimeout(ctx, time.Second) // for the title, in case the browser itself is stuck
	defer cancel()
	scrub.Involve(ctx, s.Secrets())
	info := SessionInfo{
		ID:        s.ID,
		Name:      s.Name,
		URL:       s.URL(),
		Title:     scrub.Line(s.Tab().Title(ctx), 200),
		Viewport:  s.Context().Device().Viewport,
		Pinned:    s.Pinned(),
		Attached:  s.Context().Borrowed(),
		OpenedAt:  s.Opened,
		Questions: s.Questions(),
	}
	if len(info.Questions) > 0 {
		info.Asks = &info.Questions[0]
	}
	if err := cmp.Or(s.Context().Err(), s.Tab().Err(), s.Tab().Location().Failure); err != nil {
		info.Error = fault.From(err)
	}
	return info
}

type sessionList struct {
	Sessions []SessionInfo `json:"sessions"`
	// ServiceStartedAt lets a caller tell a session that was closed from one that ended with the service.
	ServiceStartedAt time.Time `json:"service_started_at"`
}

func (l sessionList) Text() string {
	return linesOr("no sessions are open", l.Sessions, SessionInfo.Text)
}

func linesOr[T any](empty string, items []T, line func(T) string) string {
	var lines []string
	for _, item := range items {
		lines = append(lines, line(item))
	}
	return cmp.Or(strings.Join(lines, "\n"), empty)
}

func (s *Service) list(ctx context.Context, _ Call, _ nothing) (sessionList, error) {
	list := sessionList{ServiceStartedAt: s.startedAt}
	for _, open := range s.Sessions.List() {
		list.Sessions = append(list.Sessions, Describe(ctx, open))
	}
	return list, nil
}

func (s *Service) describe(ctx context.Context, call Call, _ nothing) (SessionInfo, error) {
	found, err := s.Sessions.Find(call.ID)
	if err != nil {
		return SessionInfo{}, err
	}
	return Describe(ctx, found), nil
}

type removed struct {
	ID         string          `json:"id"`
	Incomplete incomplete.List `json:"incomplete,omitempty"`

	text string
}

func (r removed) Text() string { return r.Incomplete.After(r.text) }

func (s *Service) close(ctx context.Context, call Call, _ nothing) (removed, error) {
	wasOpening := s.Sessions.StopOpening(ctx, call.ID)
	found, err := s.Sessions.Find(call.ID)
	if err != nil && wasOpening {
		return removed{ID: call.ID, text: "closed " + call.ID + " while it opened"}, nil
	}
	if err != nil {
		return removed{}, err
	}
	defer s.Sessions.Remove(found)
	if found.Context().Borrowed() {
		return removed{ID: found.ID, text: "let go of " + found.Label() + "; its tab stays open"}, nil
	}
	s.refreshLogin(ctx, found)
	unanswered, err := found.FinishWrites(ctx)
	return removed{ID: found.ID, Incomplete: unanswered, text: "closed " + found.Label()}, err
}

func (s *Service) picture(_ context.Context, call Call, in named) (File, error) {
	found, err := s.Sessions.Find(call.ID)
	if err != nil {
		return File{}, err
	}
	kept, err := found.Picture(in.Name)
	return File{Data: kept.Data, Type: kept.Type}, err
}
