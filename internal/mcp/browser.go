package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/userfile"
	"sightline/internal/page/drive"
)

// pageTool is a tool that is one action on the session's page.
type pageTool struct {
	name, action, description string
	trimming
	changesPage bool
	// run is needed only where the action's text is not the whole answer.
	run runner
}

func (p pageTool) tool() tool {
	run := p.run
	if run == nil {
		run = func(s *server, ctx context.Context, given args) ([]sdk.Content, error) {
			return s.say(ctx, p.action, given)
		}
	}
	return tool{
		name:        p.name,
		description: p.description,
		input:       inputOf(p.action, p.trimming),
		readOnly:    !p.changesPage,
		passesOn:    true,
		run:         run,
	}
}

func browserTools() []tool {
	open := pageTool{
		name:   "browser_open",
		action: "open",
		description: "Open a url, file_path or html, and get its snapshot. It navigates the session if that exists; " +
			"other options than viewport are then fixed. A session is an isolated user.",
		trimming: trimming{
			explained: "device",
			opaque:    "storage_state",
			unlisted:  "media reduced_motion offline network cpu geolocation permissions clock",
		},
		changesPage: true,
	}

	tools := []tool{open.tool(), stepsTool(), logsTool()}
	for _, p := range slices.Concat(lookingTools, inspectingTools, sessionTools) {
		tools = append(tools, p.tool())
	}
	return tools
}

var lookingTools = []pageTool{
	{
		name:        "browser_snapshot",
		action:      "snapshot",
		description: "The page as a tree of roles and names, with a ref for all that can be operated.",
		trimming:    trimming{explained: "find"},
	},
	{
		name:        "browser_read",
		action:      "read",
		description: "The page's visible text, 8,000 characters from offset.",
	},
	{
		name:   "browser_screenshot",
		action: "screenshot",
		description: "Picture the viewport, one element or the full page. " +
			"A viewport picture comes with a capture_id for browser_pick.",
		trimming: trimming{
			unlisted: "clip css hide_consent scale transparent paper landscape margin pages header footer",
		},
		run: (*server).screenshot,
	},
}

var inspectingTools = []pageTool{
	{
		name:   "browser_pick",
		action: "pick",
		description: "Get an element's source file:line, CSS rules, handlers and picture: " +
			"by target, or by a point or region of a capture_id.",
		run: (*server).pick,
	},
	{
		name:   "browser_explain",
		action: "explain",
		description: "Why an element is invisible, clipped, covered, overflowing or of its size, " +
			"or a property has its value: the CSS, at its file:line.",
	},
	{
		name:        "browser_remember",
		action:      "remember",
		description: "Keep how the page is rendered, before an edit.",
	},
	{
		name:   "browser_compare",
		action: "compare",
		description: "What changed since browser_remember, as causes with their file:line. " +
			"Proves that an edit changed only what you meant.",
		trimming: trimming{unlisted: "within"},
		run:      (*server).compare,
	},
	{
		name:        "browser_profile",
		action:      "profile",
		description: "Web Vitals and long tasks of a reload, or of steps, each at its file:line.",
		trimming:    trimming{opaque: "steps", unlisted: "chrome_trace"},
		changesPage: true,
	},
	{
		name:        "browser_audit",
		action:      "audit",
		description: "Find what looks broken (overflow, overlap, clipping, contrast, errors), each with its source line.",
		trimming:    trimming{unlisted: "known"},
	},
}

var sessionTools = []pageTool{
	{
		name:        "browser_ask",
		action:      "ask",
		description: "Ask the person, or hand them the page (to sign in), and wait.",
		trimming:    trimming{unlisted: "timeout_seconds"},
		changesPage: true,
	},
	{
		name:        "browser_tabs",
		action:      "tabs",
		description: "List the tabs, open an address in a new one, or select or close one by id.",
		changesPage: true,
	},
	{
		name:        "browser_close",
		action:      "close",
		description: "Close the session.",
		changesPage: true,
	},
}

// describedStepFields are those that the description names, and that the schema therefore leaves out.
const describedStepFields = "method delay_ms har media reduced_motion cpu permissions " +
	"cookies local_storage session_storage matches attributes enabled focused download request"

func stepsTool() tool {
	steps := pageTool{
		name:   "browser_steps",
		action: "steps",
		description: "Act on the page. Steps run in order and are read back; the first failure stops the rest. " +
			"The reply says what changed. A target needs no snapshot first. type replaces the value; " +
			"select takes value, and works any dropdown; dialogs are dismissed unless dialog=accept. " + stepSignatures(),
		trimming:    trimming{explained: "target within history files", opaque: "files geolocation"},
		changesPage: true,
	}.tool()

	without(steps.input.Properties["steps"].Items, describedStepFields)
	return steps
}

// stepSignatures lists the fields of the steps that have many. The schema tells enough of the others.
func stepSignatures() string {
	withManyFields := []string{"emulate", "expect", "mock", "store", "style", "wait"}
	isCommon := func(field string) bool {
		return slices.Contains([]string{"within", "exact", "nth", "timeout_ms"}, field)
	}

	var signatures []string
	for _, kind := range drive.Kinds() {
		if slices.Contains(withManyFields, kind.Name) {
			fields := slices.DeleteFunc(slices.Clone(kind.Fields), isCommon)
			signatures = append(signatures, kind.Name+"("+strings.Join(fields, ",")+")")
		}
	}
	return strings.Join(signatures, " ")
}

func logsTool() tool {
	logs := pageTool{
		name:   "browser_logs",
		action: "network",
		description: "Console messages with their file:line, or requests. " +
			"With seq, one request whole: headers, bodies, the line that sent it.",
		trimming: trimming{unlisted: "reveal"},
		run:      (*server).logs,
	}.tool()

	with(logs.input, "kind", "console (default), network or har.")
	return logs
}

func (s *server) sessionOf(given args) string { return cmp.Or(given.take("session"), s.session) }

// say runs an action whose text is the whole answer.
func (s *server) say(ctx context.Context, name string, given args) ([]sdk.Content, error) {
	if s.local && (name == "open" || name == "steps") {
		if err := userfile.Localize(given); err != nil {
			return nil, err
		}
	}
	reply, err := s.call(ctx, name, s.sessionOf(given), given)
	return text(reply.Text), err
}

func (s *server) logs(ctx context.Context, given args) ([]sdk.Content, error) {
	kind := cmp.Or(given.take("kind"), "console")
	if given["seq"] != nil {
		kind = "network"
	}
	if !slices.Contains([]string{"console", "network", "har"}, kind) {
		return nil, fault.New(fault.Invalid, "kind must be console, network or har")
	}
	return s.say(ctx, kind, given)
}

func (s *server) pick(ctx context.Context, given args) ([]sdk.Content, error) {
	reply, err := s.call(ctx, "pick", s.sessionOf(given), given)
	if err != nil {
		return nil, err
	}
	var picked struct {
		CropURL string `json:"crop_url"`
	}
	if err := json.Unmarshal(reply.JSON, &picked); err != nil {
		return nil, err
	}
	return s.withPicture(ctx, reply.Text, picked.CropURL)
}

func (s *server) compare(ctx context.Context, given args) ([]sdk.Content, error) {
	reply, err := s.call(ctx, "compare", s.sessionOf(given), given)
	compared, err := decoded[action.Compared](reply, err)
	if err != nil || compared.Same {
		return text(reply.Text), err
	}
	return s.withPicture(ctx, reply.Text, compared.ImageURL)
}

// withPicture is a text followed by the picture at an address, if there is one.
func (s *server) withPicture(ctx context.Context, words, address string) ([]sdk.Content, error) {
	if address == "" {
		return text(words), nil
	}
	picture, _, err := s.fetchImage(ctx, address, maxPictureBytes)
	return append(text(words), picture), err
}
