package mcp

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/notes/agent"
	"sightline/internal/notes/annotation"
)

// Beyond these, a list of notes would crowd out the agent's own work.
const maxShownWhole, maxPictures = 20, 20

// The parameters keep the names that prompts written for ui-annotate use, where a session is a page.
var renamed = map[string]string{"sessionId": "page", "projectRoot": "project_root", "timeoutSeconds": "timeout_seconds"}

func (a args) forAction() args {
	for theirs, ours := range renamed {
		if value, ok := a[theirs]; ok {
			delete(a, theirs)
			a[ours] = value
		}
	}
	return a
}

func noteTools() []tool {
	plain := func(name string) func(*server, context.Context, args) ([]sdk.Content, error) {
		return func(s *server, ctx context.Context, given args) ([]sdk.Content, error) {
			reply, err := s.call(ctx, name, "", given.forAction())
			return text(reply.Text), err
		}
	}
	answer := func(name, description string, fields ...string) tool {
		return tool{
			name: name, description: description, input: texts(append([]string{"id"}, fields...)...),
			run: func(s *server, ctx context.Context, given args) ([]sdk.Content, error) {
				return s.answer(ctx, name, given)
			},
		}
	}
	watch := withProject(texts("sessionId?", "timeoutSeconds?", "cursor?"))
	watch.Properties["timeoutSeconds"] = &schema.Schema{Type: "number", Maximum: new(25.0)}
	return []tool{
		{
			name:        "list_sessions",
			description: "List the pages that a person has notes on or has open, each with its sessionId.",
			input:       texts(),
			readOnly:    true,
			run:         plain("pages"),
		},
		{
			name:        "link_page",
			description: "Get a page's sessionId, and tie its site to your project's folder, so that notes name its files.",
			input:       texts("url", "projectRoot?"),
			run:         plain("link_page"),
		},
		{
			name:        "get_pending",
			description: "The person's open notes: file:line, their words, the element and its picture. Your project's come first.",
			input:       withProject(texts("sessionId?")),
			readOnly:    true,
			run:         (*server).pending,
		},
		{
			name:        "get_annotation",
			description: "One note, with its thread and pictures.",
			input:       texts("id"),
			readOnly:    true,
			run:         (*server).annotation,
		},
		answer("acknowledge", "Tell the person that you are working on a note."),
		answer("reply", "Answer or ask in a note's thread. The note stays open.", "message"),
		answer(
			"resolve",
			"Close a note after you have made the change. The reply says what changed on the element and elsewhere.",
			"summary",
		),
		answer("dismiss", "Close a note with no change, and say why.", "reason"),
		{
			name:        "watch_annotations",
			description: "Wait for new, reopened or replied-to notes. Call it in a loop, passing on the cursor: none is missed or repeated.",
			input:       watch,
			readOnly:    true,
			run:         (*server).watch,
		},
	}
}

func decoded[T any](reply action.Reply, err error) (value T, _ error) {
	if err == nil {
		err = json.Unmarshal(reply.JSON, &value)
	}
	return value, err
}

func withProject(input *schema.Schema) *schema.Schema {
	return with(input, "project", `A name, a folder, or "." for yours.`)
}

// selection turns a tool's arguments into an action's.
func (s *server) selection(given args) (args, error) {
	if given["project"] == "." && s.folder == "" {
		return nil, fault.New(
			fault.Invalid,
			"your folder is not known over HTTP; give project as its absolute path, or its name",
		)
	}
	if given["project"] == "." {
		given["project"] = s.folder
	}
	return given.forAction(), nil
}

// ownFirst orders notes so that those of the agent's project come first.
func (s *server) ownFirst(notes []*annotation.Annotation) (own, others []*annotation.Annotation) {
	for _, a := range notes {
		if s.folder == "" || a.ProjectRoot == "" || agent.Owns(s.folder, a) {
			own = append(own, a)
		} else {
			others = append(others, a)
		}
	}
	slices.SortStableFunc(
		own,
		func(a, b *annotation.Annotation) int { return min(1, len(b.ProjectRoot)) - min(1, len(a.ProjectRoot)) },
	)
	return own, others
}

// show gives each note as its text followed by its pictures, which share the reply's bytes.
func (s *server) show(ctx context.Context, given ...*annotation.Annotation) []sdk.Content {
	own, others := s.ownFirst(given)
	notes := slices.Concat(own, others)
	pictures := 0
	for _, a := range notes[:min(len(notes), maxShownWhole)] {
		pictures += len(a.PictureURLs())
	}
	pictures = min(pictures, maxPictures)
	var content []sdk.Content
	pictureRoom, textRoom := maxPictureBytes, maxNoteText
	for i, a := range notes {
		if i == len(own) {
			content = append(content, text("What follows is of other projects than the one in your folder.")...)
		}
		whole := a.Text()
		if i >= maxShownWhole || i > 0 && len(whole) > textRoom {
			content = append(content, text(a.Summary()+" (get_annotation has the rest)")...)
			continue
		}
		content, textRoom = append(content, text(whole)...), textRoom-len(whole)
		for _, address := range a.PictureURLs() {
			if pictures == 0 {
				break
			}
			if shown, _, err := s.fetchImage(ctx, address, pictureRoom/pictures); err == nil {
				content, pictureRoom = append(content, shown), pictureRoom-len(shown.(*sdk.ImageContent).Data)
			}
			pictures--
		}
	}
	return content
}

func (s *server) pending(ctx context.Context, given args) ([]sdk.Content, error) {
	given, err := s.selection(given)
	if err != nil {
		return nil, err
	}
	given["status"] = "open"
	list, err := decoded[action.NoteList](s.call(ctx, "annotations", "", given))
	// Other projects' notes may fill the list before the agent's own.
	if list.NextCursor != "" && given["project"] == nil && s.folder != "" {
		given["project"] = s.folder
		if own, err := decoded[action.NoteList](
			s.call(ctx, "annotations", "", given),
		); err == nil &&
			len(own.Annotations) > 0 {
			list.Annotations = own.Annotations
		}
	}
	content := s.show(ctx, list.Annotations...)
	if len(content) == 0 {
		content = text("No open notes.")
	} else if list.NextCursor != "" {
		content = append(content, text("More notes are open. Close these, then ask again.")...)
	}
	return content, err
}

func (s *server) annotation(ctx context.Context, given args) ([]sdk.Content, error) {
	a, err := decoded[*annotation.Annotation](s.call(ctx, "annotation", given.take("id"), nil))
	if err != nil {
		return nil, err
	}
	return s.show(ctx, a), nil
}

func (s *server) answer(ctx context.Context, name string, given args) ([]sdk.Content, error) {
	a, err := decoded[*annotation.Annotation](s.call(ctx, name, given.take("id"), given))
	if err != nil {
		return nil, err
	}
	said := fmt.Sprintf("Note #%d is %s.", a.Number, a.Status)
	if name == "resolve" && a.Outcome != nil {
		said += " What follows quotes the page.\n" + a.Outcome.Summary + "\n"
	}
	if last := len(a.Thread) - 1; name == "resolve" && a.Thread[last].Kind == "proof" {
		said += " " + a.Thread[last].Body
	} else if name == "resolve" {
		if after, _, err := s.fetchImage(ctx, a.AfterURL, maxPictureBytes); err == nil {
			return append(text(said+" This is how it looks now:"), after), nil
		}
	}
	return text(said), nil
}

func (s *server) watch(ctx context.Context, given args) ([]sdk.Content, error) {
	cursor := given.take("cursor")
	if cursor == "" && s.client == anonymous {
		cursor = "0"
	}
	given, err := s.selection(given)
	if err != nil {
		return nil, err
	}
	if cursor != "" {
		given["cursor"] = cursor
	}
	watched, err := decoded[action.Watched](s.call(ctx, "watch_annotations", "", given))
	ending := "cursor: " + watched.Cursor
	if len(watched.Annotations) == 0 {
		ending = "No new notes.\n" + ending
	}
	return append(s.show(ctx, watched.Annotations...), text(ending)...), err
}
