package mcp

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sightline/internal/action"
	"sightline/internal/annotation"
	"sightline/internal/schema"
)

// Beyond these, a list of notes would crowd out the agent's own work.
const mostShownWhole, mostPictures = 20, 12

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
		return tool{name: name, description: description, input: texts(append([]string{"id"}, fields...)...),
			run: func(s *server, ctx context.Context, given args) ([]sdk.Content, error) {
				return s.answer(ctx, name, given)
			}}
	}
	watch := texts("sessionId?", "timeoutSeconds?", "cursor?")
	watch.Properties["timeoutSeconds"] = &schema.Schema{Type: "number", Maximum: new(25.0)}
	return []tool{
		{name: "list_sessions", description: "List the pages that a person has notes on or has open, each with its sessionId.", input: texts(), readOnly: true, run: plain("pages")},
		{name: "link_page", description: "Get a page's sessionId, and tie its site to your project's folder, so that notes name its files.", input: texts("url", "projectRoot?"), run: plain("link_page")},
		{name: "get_pending", description: "The person's open notes: file:line, their words, the element and its picture.", input: texts("sessionId?"), readOnly: true, run: (*server).pending},
		{name: "get_annotation", description: "One note, with its thread and pictures.", input: texts("id"), readOnly: true, run: (*server).annotation},
		answer("acknowledge", "Tell the person that you are working on a note."),
		answer("reply", "Answer or ask in a note's thread. The note stays open.", "message"),
		answer("resolve", "Close a note after you have made the change. The person is shown before and after.", "summary"),
		answer("dismiss", "Close a note with no change, and say why.", "reason"),
		{name: "watch_annotations", description: "Wait for new, reopened or replied-to notes. Call it in a loop, passing on the cursor: none is missed or repeated.", input: watch, readOnly: true, run: (*server).watch},
	}
}

func decoded[T any](reply action.Reply, err error) (value T, _ error) {
	if err == nil {
		err = json.Unmarshal(reply.JSON, &value)
	}
	return value, err
}

// show gives each note as its text followed by its pictures.
func (s *server) show(ctx context.Context, notes ...*annotation.Annotation) []sdk.Content {
	var content []sdk.Content
	pictures := 0
	for i, a := range notes {
		if i >= mostShownWhole {
			content = append(content, text(a.Summary()+" (get_annotation has the rest)")...)
			continue
		}
		content = append(content, text(a.Text())...)
		addresses := []string{a.CropURL}
		if len(a.Regions) > 0 && a.Regions[0].Region == a.Box {
			addresses = nil
		}
		for _, region := range a.Regions {
			addresses = append(addresses, region.CropURL)
		}
		for _, address := range slices.DeleteFunc(append(addresses, a.AfterURL), func(address string) bool { return address == "" }) {
			if pictures++; pictures > mostPictures {
				break
			} else if picture, _, err := s.fetchImage(ctx, address); err == nil {
				content = append(content, picture)
			}
		}
	}
	return content
}

func (s *server) pending(ctx context.Context, given args) ([]sdk.Content, error) {
	given.forAction()["status"] = "open"
	list, err := decoded[action.NoteList](s.call(ctx, "annotations", "", given))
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
	if last := len(a.Thread) - 1; name == "resolve" && a.Thread[last].Kind == "proof" {
		said += " " + a.Thread[last].Body
	} else if name == "resolve" {
		if after, _, err := s.fetchImage(ctx, a.AfterURL); err == nil {
			return append(text(said+" This is how it looks now:"), after), nil
		}
	}
	return text(said), nil
}

func (s *server) watch(ctx context.Context, given args) ([]sdk.Content, error) {
	if cursor := given.take("cursor"); cursor != "" {
		given["cursor"] = cursor
	}
	watched, err := decoded[action.Watched](s.call(ctx, "watch_annotations", "", given.forAction()))
	ending := map[bool]string{true: "No new notes.\n"}[len(watched.Annotations) == 0] + "cursor: " + watched.Cursor
	return append(s.show(ctx, watched.Annotations...), text(ending)...), err
}
