package action

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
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

		// A note's thread, and its status.
		define(Action{
			Name:    "acknowledge",
			Method:  http.MethodPost,
			Path:    "/v1/annotations/{id}/acknowledge",
			Summary: "Say that a note is being worked on",
		}, (*Service).acknowledge),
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
		}, (*Service).resolve),
		define(Action{
			Name:    "dismiss",
			Method:  http.MethodPost,
			Path:    "/v1/annotations/{id}/dismiss",
			Summary: "Close a note with no change",
		}, (*Service).dismiss),
		define(Action{
			Name:    "reopen",
			Method:  http.MethodPost,
			Path:    "/v1/annotations/{id}/reopen",
			Summary: "Open a closed note again",
		}, (*Service).reopenNote),
		define(Action{
			Name:    "send",
			Method:  http.MethodPost,
			Path:    "/v1/annotations/{id}/send",
			Summary: "Give agents a note that was held back",
		}, (*Service).sendNote),

		define(Action{
			Name:    "annotation_picture",
			Method:  http.MethodGet,
			Path:    "/v1/annotations/{id}/pictures/{name}",
			Summary: "Get one of a note's pictures",
		}, (*Service).annotationPicture),
		define(Action{
			Name:      "watch_annotations",
			Method:    http.MethodPost,
			Path:      "/v1/watch",
			Summary:   "Wait for notes that are new, reopened or replied to",
			Unhurried: true,
			OnlyWaits: true,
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

func (s *Service) acknowledge(ctx context.Context, call Call, _ nothing) (*annotation.Annotation, error) {
	return s.notes.Post(ctx, call.ID, roleOf(call), annotation.Acknowledge, "")
}

func (s *Service) resolve(ctx context.Context, call Call, in resolution) (*annotation.Annotation, error) {
	return s.resolveAs(ctx, call.ID, roleOf(call), in.Summary)
}

func (s *Service) dismiss(ctx context.Context, call Call, in dismissal) (*annotation.Annotation, error) {
	return s.notes.Post(ctx, call.ID, roleOf(call), annotation.Dismiss, in.Reason)
}

func (s *Service) reopenNote(ctx context.Context, call Call, in reopening) (*annotation.Annotation, error) {
	return s.notes.Post(ctx, call.ID, annotation.Person, annotation.Reopen, in.Message)
}

func (s *Service) sendNote(ctx context.Context, call Call, _ nothing) (*annotation.Annotation, error) {
	return s.notes.Change(ctx, call.ID, annotation.Created, nil, func(a *annotation.Annotation) error {
		if !a.Held {
			return fault.New(fault.Conflict, "note %d has been sent already", a.Number)
		}
		a.Held = false
		return nil
	})
}

func (s *Service) reply(ctx context.Context, call Call, in replying) (*annotation.Annotation, error) {
	role := cmp.Or(in.Role, roleOf(call))
	if role != annotation.Person && role != annotation.Agent {
		return nil, fault.New(fault.Invalid, "role must be agent or human")
	}
	return s.notes.Post(ctx, call.ID, role, annotation.Reply, in.Message)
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

// parseStatuses gives nil for all.
func parseStatuses(list string) ([]string, error) {
	var statuses []string
	for status := range strings.SplitSeq(list, ",") {
		switch status {
		case "", "all":
		case "open":
			statuses = append(statuses, annotation.Open...)
		case annotation.Pending, annotation.Acknowledged, annotation.Resolved, annotation.Dismissed:
			statuses = append(statuses, status)
		default:
			return nil, fault.New(
				fault.Invalid,
				"status must be pending, acknowledged, resolved, dismissed, open or all",
			)
		}
	}
	return statuses, nil
}

func (s *Service) annotations(ctx context.Context, call Call, in noteFilter) (NoteList, error) {
	filter, err := s.filterOf(ctx, in.Selection)
	if err != nil {
		return NoteList{}, err
	}
	filter.After, err = parseCursor(in.Cursor)
	if err != nil {
		return NoteList{}, err
	}
	filter.Statuses, err = parseStatuses(in.Status)
	if err != nil {
		return NoteList{}, err
	}
	filter.Held = call.Client == Workbench

	notes, more, err := s.notes.List(ctx, filter)
	if err != nil {
		return NoteList{}, err
	}
	list := NoteList{Annotations: notes}
	if more {
		list.NextCursor = fmt.Sprint(notes[len(notes)-1].Number)
	}
	return list, nil
}

func (s *Service) annotationPicture(ctx context.Context, call Call, in named) (File, error) {
	if in.Name == annotation.RenderingName {
		return File{}, annotation.ErrNoPicture
	}
	png, err := s.notes.Picture(ctx, call.ID, in.Name)
	return File{Data: png, Type: "image/png"}, err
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

// apply sets what was given, and the defaults for what a new note lacks.
func (w Wording) apply(a *annotation.Annotation) error {
	if w.Comment != nil {
		a.Comment = *w.Comment
	}
	a.Intent = cmp.Or(w.Intent, a.Intent, "fix")
	a.Severity = cmp.Or(w.Severity, a.Severity, "important")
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
	note, err := s.notes.Get(ctx, call.ID)
	if err != nil {
		return removed{}, err
	}
	if err := s.notes.Delete(ctx, note.ID); err != nil {
		return removed{}, err
	}
	s.prover.Forget(note.ID)
	return removed{ID: call.ID, text: "deleted " + call.ID}, nil
}
