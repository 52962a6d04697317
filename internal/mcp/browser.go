package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/userfile"
	"sightline/internal/page/drive"
)

// unlisted are the fields of steps that the description names, and the schema leaves out to keep the tool list small.
const unlisted = "method delay_ms har media reduced_motion cpu permissions cookies local_storage session_storage matches attributes enabled focused download request"

func stepsDescription() string {
	var kinds []string
	for _, kind := range drive.Kinds() {
		// The schema tells enough of the other steps' fields.
		if slices.Contains([]string{"emulate", "expect", "mock", "store", "style", "wait"}, kind.Name) {
			fields := slices.DeleteFunc(
				slices.Clone(kind.Fields),
				func(name string) bool { return strings.Contains(" within exact nth timeout_ms ", " "+name+" ") },
			)
			kinds = append(kinds, kind.Name+"("+strings.Join(fields, ",")+")")
		}
	}
	return "Act on the page. Steps run in order and are read back; the first failure stops the rest. The reply says what changed. " +
		"A target needs no snapshot first. type replaces the value; select takes value, and works ARIA comboboxes; dialogs are dismissed unless dialog=accept. " + strings.Join(
		kinds,
		" ",
	)
}

func browserTools() []tool {
	onPage := func(name, description, action, explained, opaque string, readOnly bool) tool {
		return tool{
			name:        name,
			description: description,
			input:       inputOf(action, explained, opaque),
			readOnly:    readOnly,
			passesOn:    true,
			run: func(s *server, ctx context.Context, given args) ([]sdk.Content, error) {
				return s.say(ctx, action, given)
			},
		}
	}
	screenshot := onPage(
		"browser_screenshot",
		"Picture the viewport, one element or the full page. A viewport picture comes with a capture_id for browser_pick.",
		"screenshot",
		"",
		"",
		true,
	)
	screenshot.input = without(
		screenshot.input,
		"clip css hide_consent scale transparent paper landscape margin pages header footer",
	)
	screenshot.run = (*server).screenshot
	pick := onPage(
		"browser_pick",
		"Get an element's source file:line, CSS rules, handlers and picture: by target, or by a point or region of a capture_id.",
		"pick",
		"",
		"",
		true,
	)
	pick.run = (*server).pick
	logs := onPage(
		"browser_logs",
		"Console messages with their file:line, or requests. With seq, one request whole: headers, bodies, the line that sent it.",
		"network",
		"",
		"",
		true,
	)
	logs.input, logs.run = with(
		without(logs.input, "reveal"),
		"kind",
		"console (default), network or har.",
	), (*server).logs
	compare := onPage(
		"browser_compare",
		"What changed since browser_remember, as causes with their file:line. Proves that an edit changed only what you meant.",
		"compare",
		"",
		"",
		true,
	)
	compare.input, compare.run = without(compare.input, "within"), (*server).compare
	explain := onPage(
		"browser_explain",
		"Why an element is invisible, clipped, covered, overflowing or of its size, or a property has its value: the CSS, at its file:line.",
		"explain",
		"",
		"",
		true,
	)
	explain.input = without(explain.input, "within nth")
	open := onPage(
		"browser_open",
		"Open a url, file_path or html, and get its snapshot. It navigates the session if that exists; other options than viewport are then fixed. "+
			"A session is an isolated user.",
		"open",
		"device",
		"storage_state",
		false,
	)
	open.input = without(open.input, "media reduced_motion offline network cpu geolocation permissions clock")
	steps := onPage(
		"browser_steps",
		stepsDescription(),
		"steps",
		"target within history files",
		"files geolocation",
		false,
	)
	without(steps.input.Properties["steps"].Items, unlisted)
	profile := onPage(
		"browser_profile",
		"Web Vitals and long tasks of a reload, or of steps, each at its file:line.",
		"profile",
		"",
		"steps",
		false,
	)
	profile.input = without(profile.input, "chrome_trace")
	ask := onPage("browser_ask", "Ask the person, or hand them the page (to sign in), and wait.", "ask", "", "", false)
	ask.input = without(ask.input, "timeout_seconds")
	audit := onPage(
		"browser_audit",
		"Find what looks broken (overflow, overlap, clipping, contrast, errors), each with its source line.",
		"audit",
		"",
		"",
		true,
	)
	audit.input = without(audit.input, "known")
	return []tool{
		open,
		onPage(
			"browser_snapshot",
			"The page as a tree of roles and names, with a ref for all that can be operated.",
			"snapshot",
			"find",
			"",
			true,
		),
		onPage("browser_read", "The page's visible text, 8,000 characters from offset.", "read", "", "", true),
		steps,
		screenshot,
		pick,
		logs,
		explain,
		onPage("browser_remember", "Keep how the page is rendered, before an edit.", "remember", "", "", true),
		compare,
		profile,
		ask,
		audit,
		onPage(
			"browser_tabs",
			"List the tabs, open an address in a new one, or select or close one by id.",
			"tabs",
			"",
			"",
			false,
		),
		onPage("browser_close", "Close the session.", "close", "", "", false),
	}
}

func (s *server) sessionOf(given args) string { return cmp.Or(given.take("session"), s.session) }

// say runs an action whose text is the whole answer.
func (s *server) say(ctx context.Context, action string, given args) ([]sdk.Content, error) {
	if s.local && (action == "open" || action == "steps") {
		if err := userfile.Localize(given); err != nil {
			return nil, err
		}
	}
	reply, err := s.call(ctx, action, s.sessionOf(given), given)
	return text(reply.Text), err
}

func (s *server) logs(ctx context.Context, given args) ([]sdk.Content, error) {
	kind := cmp.Or(given.take("kind"), "console")
	if given["seq"] != nil {
		kind = "network"
	} else if kind != "console" && kind != "network" && kind != "har" {
		return nil, fault.New(fault.Invalid, "kind must be console, network or har")
	}
	return s.say(ctx, kind, given)
}

func (s *server) screenshot(ctx context.Context, given args) ([]sdk.Content, error) {
	session := s.sessionOf(given)
	if given["format"] == "pdf" {
		return nil, fault.New(
			fault.Invalid,
			"a pdf cannot be shown here; use `sightline screenshot -o page.pdf`, or the HTTP API",
		)
	}
	var capture struct {
		ImageURL string  `json:"image_url"`
		Scale    float64 `json:"scale"`
		Text     string  `json:"text"`
	}
	if given["target"] == nil && given["clip"] == nil && given["full_page"] != true {
		reply, err := s.call(ctx, "capture", session, nil)
		if err = cmp.Or(err, json.Unmarshal(reply.JSON, &capture)); err != nil {
			return nil, err
		}
	}
	var picture sdk.Content
	var factor float64
	var err error
	said := capture.Text
	if len(given) == 0 {
		picture, factor, err = s.fetchImage(ctx, capture.ImageURL, maxPictureBytes)
	} else if reply, failure := s.call(ctx, "screenshot", session, given); failure != nil {
		return nil, failure
	} else if capture.Scale == 0 && isTall(reply.File) {
		how, parts, err := imageParts(reply.File)
		return append(text(strings.Trim("screenshot "+how+"; "+reply.Text, "; ")), parts...), err
	} else {
		picture, factor, err = image(reply.File, maxPictureBytes)
		said = strings.Trim(said+"; "+reply.Text, "; ")
	}
	if factor < 1 && capture.Scale > 0 {
		said += fmt.Sprintf("; the picture is shrunk, so divide its coordinates by %.4g to pick", factor*capture.Scale)
	} else if factor < 1 {
		said += fmt.Sprintf(" (shrunk to %.0f%%)", factor*100)
	}
	return append(text(cmp.Or(strings.TrimSpace(said), "screenshot")), picture), err
}

func (s *server) pick(ctx context.Context, given args) ([]sdk.Content, error) {
	reply, err := s.call(ctx, "pick", s.sessionOf(given), given)
	var picked struct {
		CropURL string `json:"crop_url"`
	}
	if err = cmp.Or(err, json.Unmarshal(reply.JSON, &picked)); err != nil || picked.CropURL == "" {
		return text(reply.Text), err
	}
	crop, _, err := s.fetchImage(ctx, picked.CropURL, maxPictureBytes)
	return append(text(reply.Text), crop), err
}

func (s *server) compare(ctx context.Context, given args) ([]sdk.Content, error) {
	reply, err := s.call(ctx, "compare", s.sessionOf(given), given)
	compared, err := decoded[action.Compared](reply, err)
	if err != nil || compared.Same {
		return text(reply.Text), err
	}
	both, _, err := s.fetchImage(ctx, compared.ImageURL, maxPictureBytes)
	return append(text(reply.Text), both), err
}
