package action

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/notes/annotation"
)

func noteActions() []Action {
	return []Action{
		define(Action{
			Name:      "annotate",
			Method:    http.MethodPost,
			Path:      "/v1/annotations",
			Summary:   "Leave a note on a pick",
			Status:    http.StatusCreated,
			Uploads:   true,
			PageTime:  twoSteps,
			OnlyLooks: true,
		}, (*Service).annotate),
		define(Action{
			Name:    "annotations",
			Method:  http.MethodGet,
			Path:    "/v1/annotations",
			Summary: "List notes, oldest first, 200 at a time",
		}, (*Service).annotations),
		define(Action{
			Name:    "annotation",
			Method:  http.MethodGet,
			Path:    "/v1/annotations/{id}",
			Summary: "Get a note, by its id or number",
		}, (*Service).annotation),
		define(Action{
			Name:    "edit_annotation",
			Method:  http.MethodPatch,
			Path:    "/v1/annotations/{id}",
			Summary: "Change a note's comment, intent or severity",
		}, (*Service).editAnnotation),
		define(Action{
			Name:    "delete_annotation",
			Method:  http.MethodDelete,
			Path:    "/v1/annotations/{id}",
			Summary: "Delete a note and its pictures",
		}, (*Service).deleteAnnotation),
		define(Action{
			Name:    "acknowledge",
			Method:  http.MethodPost,
			Path:    "/v1/annotations/{id}/acknowledge",
			Summary: "Say that a note is being worked on",
		}, func(s *Service, ctx context.Context, call Call, _ nothing) (*annotation.Annotation, error) {
			return s.post(ctx, call, "")
		}),
		define(Action{
			Name:    "reply",
			Method:  http.MethodPost,
			Path:    "/v1/annotations/{id}/reply",
			Summary: "Write in a note's thread, and leave it open",
		}, (*Service).reply),
		define(Action{
			Name:    "resolve",
			Method:  http.MethodPost,
			Path:    "/v1/annotations/{id}/resolve",
			Summary: "Close a note as done, picture its element again, and say what changed",
		}, func(s *Service, ctx context.Context, call Call, in resolution) (*annotation.Annotation, error) {
			return s.resolveAs(ctx, call.ID, roleOf(call), in.Summary)
		}),
		define(Action{
			Name:    "dismiss",
			Method:  http.MethodPost,
			Path:    "/v1/annotations/{id}/dismiss",
			Summary: "Close a note with no change",
		}, func(s *Service, ctx context.Context, call Call, in dismissal) (*annotation.Annotation, error) {
			return s.post(ctx, call, in.Reason)
		}),
		define(Action{
			Name:    "reopen",
			Method:  http.MethodPost,
			Path:    "/v1/annotations/{id}/reopen",
			Summary: "Open a closed note again",
		}, func(s *Service, ctx context.Context, call Call, in reopening) (*annotation.Annotation, error) {
			return s.notes.Post(ctx, call.ID, annotation.Person, "reopen", in.Message)
		}),
		define(Action{
			Name:    "send",
			Method:  http.MethodPost,
			Path:    "/v1/annotations/{id}/send",
			Summary: "Give agents a note that was held back",
		}, func(s *Service, ctx context.Context, call Call, _ nothing) (*annotation.Annotation, error) {
			return s.notes.Change(ctx, call.ID, annotation.Created, nil, func(a *annotation.Annotation) error {
				if !a.Held {
					return fault.New(fault.Conflict, "note %d has been sent already", a.Number)
				}
				a.Held = false
				return nil
			})
		}),
		define(Action{
			Name:    "annotation_picture",
			Method:  http.MethodGet,
			Path:    "/v1/annotations/{id}/pictures/{name}",
			Summary: "Get one of a note's pictures",
		}, func(s *Service, ctx context.Context, call Call, in named) (File, error) {
			if in.Name == annotation.RenderingName {
				in.Name = ""
			}
			png, err := s.notes.Picture(ctx, call.ID, in.Name)
			return File{Data: png, Type: "image/png"}, err
		}),
		define(Action{
			Name:      "watch_annotations",
			Method:    http.MethodPost,
			Path:      "/v1/watch",
			Summary:   "Wait for notes that are new, reopened or replied to",
			Unhurried: true,
		}, (*Service).watch),
	}
}

type resolution struct {
	Summary string `json:"summary,omitzero" jsonschema:"What was changed, for the person to read."`
}

type dismissal struct {
	Reason string `json:"reason,omitzero" jsonschema:"Why nothing will change."`
}

type reopening struct {
	Message string `json:"message,omitzero" jsonschema:"What is still wrong."`
}

type replying struct {
	Message string `json:"message" jsonschema:"The text of the reply."`
	Role    string `json:"role,omitzero" jsonschema:"agent (the default) or human."`
}

func roleOf(call Call) string {
	if call.Client == Workbench {
		return annotation.Person
	}
	return annotation.Agent
}

// post adds a message whose kind is the action's name.
func (s *Service) post(ctx context.Context, call Call, body string) (*annotation.Annotation, error) {
	return s.notes.Post(ctx, call.ID, roleOf(call), call.Action, body)
}

func (s *Service) reply(ctx context.Context, call Call, in replying) (*annotation.Annotation, error) {
	role := cmp.Or(in.Role, roleOf(call))
	if role != annotation.Person && role != annotation.Agent {
		return nil, fault.New(fault.Invalid, "role must be agent or human")
	}
	return s.notes.Post(ctx, call.ID, role, "reply", in.Message)
}

type noteFilter struct {
	Status string `json:"status,omitzero" jsonschema:"pending, acknowledged, resolved, dismissed, open (the first two), all, or several with commas."`
	Selection
	Cursor string `json:"cursor,omitzero" jsonschema:"The next_cursor of the reply before."`
}

// NoteList is some notes.
type NoteList struct {
	Annotations []*annotation.Annotation `json:"annotations"`
	NextCursor  string                   `json:"next_cursor,omitzero"`
}

// Text is one line a note.
func (l NoteList) Text() string {
	text := linesOr("no notes", l.Annotations, (*annotation.Annotation).Summary)
	if l.NextCursor != "" {
		text += "\n… more follow; go on with cursor=" + l.NextCursor
	}
	return text
}

func parseCursor(cursor string) (int64, error) {
	number, err := strconv.ParseInt(cmp.Or(cursor, "0"), 10, 64)
	if err != nil || number < 0 {
		return 0, fault.New(fault.Invalid, "cursor must be one that an earlier reply gave")
	}
	return number, nil
}

func (s *Service) annotations(ctx context.Context, call Call, in noteFilter) (list NoteList, err error) {
	filter, err := s.filterOf(ctx, in.Selection)
	filter.Held = call.Client == Workbench
	if err == nil {
		filter.After, err = parseCursor(in.Cursor)
	}
	if err != nil {
		return list, err
	}
	for status := range strings.SplitSeq(in.Status, ",") {
		switch {
		case status == "open":
			filter.Statuses = append(filter.Statuses, annotation.Open...)
		case slices.Contains([]string{annotation.Pending, annotation.Acknowledged, annotation.Resolved, annotation.Dismissed}, status):
			filter.Statuses = append(filter.Statuses, status)
		case status != "" && status != "all":
			return list, fault.New(
				fault.Invalid,
				"status must be pending, acknowledged, resolved, dismissed, open or all",
			)
		}
	}
	var more bool
	list.Annotations, more, err = s.notes.List(ctx, filter)
	if more {
		list.NextCursor = fmt.Sprint(list.Annotations[len(list.Annotations)-1].Number)
	}
	return list, err
}

func (s *Service) annotation(ctx context.Context, call Call, _ nothing) (*annotation.Annotation, error) {
	return s.notes.Get(ctx, call.ID)
}

// Wording is what a person writes on a note.
type Wording struct {
	Comment  *string `json:"comment,omitzero" jsonschema:"Up to 4000 characters. May be empty."`
	Intent   string  `json:"intent,omitzero" jsonschema:"fix (the default), change, question or approve."`
	Severity string  `json:"severity,omitzero" jsonschema:"blocking, important (the default) or minor."`
}

func (w Wording) apply(a *annotation.Annotation) error {
	a.Comment, a.Intent, a.Severity = *cmp.Or(w.Comment, &a.Comment), cmp.Or(
		w.Intent,
		a.Intent,
		"fix",
	), cmp.Or(
		w.Severity,
		a.Severity,
		"important",
	)
	return a.Check()
}

type editing struct {
	Wording
	Was *string `json:"was,omitzero" jsonschema:"The comment that the edit began from. If the note has another by now, nothing is changed."`
}

func (s *Service) editAnnotation(ctx context.Context, call Call, in editing) (*annotation.Annotation, error) {
	return s.notes.Change(ctx, call.ID, annotation.Updated, nil, func(a *annotation.Annotation) error {
		if in.Was != nil && *in.Was != a.Comment {
			return fault.New(fault.Conflict, "note %d was edited elsewhere meanwhile; read it again", a.Number)
		}
		return in.apply(a)
	})
}

func (s *Service) deleteAnnotation(ctx context.Context, call Call, _ nothing) (removed, error) {
	return removed{call.ID, "deleted " + call.ID}, s.notes.Delete(ctx, call.ID)
}
