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

// plainAction runs an action whose text is all that the agent needs.
func plainAction(name string) func(*server, context.Context, args) ([]sdk.Content, error) {
	return func(s *server, ctx context.Context, given args) ([]sdk.Content, error) {
		reply, err := s.call(ctx, name, "", given.forAction())
		return text(reply.Text), err
	}
}

// answerTool is a tool with which the agent answers one note.
func answerTool(name, description string, fields ...string) tool {
	return tool{
		name:        name,
		description: description,
		input:       texts(append([]string{"id"}, fields...)...),
		run: func(s *server, ctx context.Context, given args) ([]sdk.Content, error) {
			return s.answer(ctx, name, given)
		},
	}
}

func noteTools() []tool {
	watch := withProject(texts("sessionId?", "timeoutSeconds?", "cursor?"))
	watch.Properties["timeoutSeconds"] = &schema.Schema{Type: "number", Maximum: new(25.0)}

	return []tool{
		{
			name:        "list_sessions",
			description: "List the pages that a person has notes on or has open, each with its sessionId.",
			input:       texts(),
			readOnly:    true,
			run:         plainAction("pages"),
		},
		{
			name:        "link_page",
			description: "Get a page's sessionId, and tie its site to your project's folder, so that notes name its files.",
			input:       texts("url", "projectRoot?"),
			run:         plainAction("link_page"),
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
		answerTool("acknowledge", "Tell the person that you are working on a note."),
		answerTool("reply", "Answer or ask in a note's thread. The note stays open.", "message"),
		answerTool(
			"resolve",
			"Close a note after you have made the change. The reply says what changed on the element and elsewhere.",
			"summary",
		),
		answerTool("dismiss", "Close a note with no change, and say why.", "reason"),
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
	var ofNoProject []*annotation.Annotation
	for _, note := range notes {
		switch {
		case note.ProjectRoot == "":
			ofNoProject = append(ofNoProject, note)
		case s.folder == "" || agent.Owns(s.folder, note):
			own = append(own, note)
		default:
			others = append(others, note)
		}
	}
	return append(own, ofNoProject...), others
}

// show gives each note as its text followed by its pictures, which share the reply's bytes.
func (s *server) show(ctx context.Context, given ...*annotation.Annotation) []sdk.Content {
	own, others := s.ownFirst(given)
	notes := slices.Concat(own, others)
	room := pictureRoomFor(notes)
	textRoom := maxNoteText

	var content []sdk.Content
	for i, note := range notes {
		if i == len(own) {
			content = append(content, text("What follows is of other projects than the one in your folder.")...)
		}

		whole := note.Text()
		fits := i < maxShownWhole && len(whole) <= textRoom
		if i > 0 && !fits {
			content = append(content, text(note.Summary()+" (get_annotation has the rest)")...)
			continue
		}

		textRoom -= len(whole)
		content = append(content, text(whole)...)
		content = append(content, s.picturesOf(ctx, note, &room)...)
	}
	return content
}

// pictureRoom is what is left of a reply for pictures.
type pictureRoom struct {
	count int
	bytes int
}

func pictureRoomFor(notes []*annotation.Annotation) pictureRoom {
	count := 0
	for _, note := range notes[:min(len(notes), maxShownWhole)] {
		count += len(note.PictureURLs())
	}
	return pictureRoom{count: min(count, maxPictures), bytes: maxPictureBytes}
}

func (s *server) picturesOf(ctx context.Context, note *annotation.Annotation, room *pictureRoom) []sdk.Content {
	var content []sdk.Content
	for _, address := range note.PictureURLs() {
		if room.count == 0 {
			break
		}
		share := room.bytes / room.count
		room.count--

		shown, _, err := s.fetchImage(ctx, address, share)
		if err != nil {
			content = append(content, text("A picture of this note cannot be shown: "+fault.From(err).Message)...)
			continue
		}
		room.bytes -= len(shown.(*sdk.ImageContent).Data)
		content = append(content, shown)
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
	if err != nil {
		return nil, err
	}
	hasMore := list.NextCursor != ""

	// Other projects' notes may fill the list before the agent's own.
	if hasMore && given["project"] == nil && s.folder != "" {
		given["project"] = s.folder
		own, err := decoded[action.NoteList](s.call(ctx, "annotations", "", given))
		// It fails where the agent's folder is no known project, which then has no notes.
		if err == nil && len(own.Annotations) > 0 {
			list.Annotations = own.Annotations
		}
	}

	if len(list.Annotations) == 0 {
		return text("No open notes."), nil
	}
	content := s.show(ctx, list.Annotations...)
	if hasMore {
		content = append(content, text("More notes are open. Close these, then ask again.")...)
	}
	return content, nil
}

func (s *server) annotation(ctx context.Context, given args) ([]sdk.Content, error) {
	a, err := decoded[*annotation.Annotation](s.call(ctx, "annotation", given.take("id"), nil))
	if err != nil {
		return nil, err
	}
	return s.show(ctx, a), nil
}

func (s *server) answer(ctx context.Context, name string, given args) ([]sdk.Content, error) {
	note, err := decoded[*annotation.Annotation](s.call(ctx, name, given.take("id"), given))
	if err != nil {
		return nil, err
	}
	said := fmt.Sprintf("Note #%d is %s.", note.Number, note.Status)
	if name != "resolve" {
		return text(said), nil
	}

	if note.Outcome != nil {
		said += " What follows quotes the page.\n" + note.Outcome.Summary + "\n"
	}
	if last := note.Thread[len(note.Thread)-1]; last.Kind == "proof" {
		return text(said + " " + last.Body), nil
	}
	if note.AfterURL == "" {
		return text(said), nil
	}

	after, _, err := s.fetchImage(ctx, note.AfterURL, maxPictureBytes)
	if err != nil {
		return text(said + " Its After picture cannot be shown: " + fault.From(err).Message), nil
	}
	return append(text(said+" This is how it looks now:"), after), nil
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
