// Package check runs one scripted check in a session of its own, and gives a verdict with its evidence.
package check

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
	"sightline/internal/page/audit"
	"sightline/internal/page/drive"
	"sightline/internal/page/picture"
	"sightline/internal/session"
	"sightline/snapshot"
)

// MaxSteps is the length of the longest check.
const MaxSteps = 1000

// Check is what a check file holds.
type Check struct {
	Name string `json:"name,omitzero" jsonschema:"What reports call the check."`
	session.Options
	Setup           []Step     `json:"setup,omitzero" limit:"1000" jsonschema:"Steps to run before the page opens."`
	Steps           []Step     `json:"steps,omitzero" limit:"1000" jsonschema:"Run in order, up to 1000. The first failure ends the check, unless it is a screenshot that differs."`
	Teardown        []Step     `json:"teardown,omitzero" limit:"1000" jsonschema:"Steps to run at the end, also after a failure."`
	Public          []string   `json:"public,omitzero" jsonschema:"The variables and saved values that are no secrets."`
	AllowStatus     Statuses   `json:"allow_status,omitzero" jsonschema:"Error statuses that a page may have, or true for any."`
	AllowExceptions Exceptions `json:"allow_exceptions,omitzero" jsonschema:"Parts of the messages of uncaught exceptions to allow, or true for any."`
}

// AllSteps lists the set-up, the steps and the teardown. A step's number is its place in this list.
func (c Check) AllSteps() []Step { return slices.Concat(c.Setup, c.Steps, c.Teardown) }

// Request is a check, with what its file and its run add.
type Request struct {
	Check
	Baselines   []drive.File `json:"baselines,omitzero" jsonschema:"The PNG that each screenshot step is compared with, by the step's name."`
	Update      bool         `json:"update,omitzero" jsonschema:"Pass a screenshot that differs or has no baseline, and return its picture."`
	Approve     []string     `json:"approve,omitzero" jsonschema:"As update, but only for the screenshots with these names."`
	Trace       string       `json:"trace,omitzero" jsonschema:"Return a failed check's trace. brief pictures the steps that fail, and full every step, which is slower."`
	Secrets     []string     `json:"secrets,omitzero" jsonschema:"Values to keep out of the reply's text and pictures."`
	KeepStorage bool         `json:"keep_storage,omitzero" jsonschema:"Return the cookies and local storage that a passed check ends with."`
	DryRun      bool         `json:"dry_run,omitzero" jsonschema:"Only have the browser parse the selectors. Nothing is loaded."`
}

// Step is a step of a batch, or a screenshot, an audit, a change of tab or an HTTP request.
type Step struct {
	drive.Step
	Optional bool `json:"optional,omitzero" jsonschema:"Go on if this step fails."`

	Name      string            `json:"name,omitzero" jsonschema:"The name of a screenshot's baseline."`
	FullPage  bool              `json:"full_page,omitzero" jsonschema:"Picture the whole page, not just the viewport."`
	Mask      drive.Values      `json:"mask,omitzero" jsonschema:"Targets to paint over, such as a clock."`
	Hide      drive.Values      `json:"hide,omitzero" jsonschema:"Targets to leave out. They keep their room."`
	Tolerance picture.Tolerance `json:"tolerance,omitzero" jsonschema:"What may differ from the baseline. Default: nothing."`

	httpFields

	auditFields
	drive.TabsRequest
}

// Embedded by its own name, it would hide the Request field of an expect step.
type auditFields = audit.Request

// RefineSchema lists the actions.
func (Step) RefineSchema(s *schema.Schema) {
	action := s.Properties["action"]
	for _, kind := range Kinds() {
		action.Enum = append(action.Enum, kind.Name)
	}
}

// Kind is an action of a check's step, with the fields that it takes.
type Kind struct {
	Name   string
	Fields []string
}

// Kinds lists those of a batch, and then those that only a check has.
func Kinds() (kinds []Kind) {
	for _, kind := range drive.Kinds() {
		kinds = append(kinds, Kind{kind.Name, append(kind.Fields, "dialog", "prompt_text", "optional")})
	}
	return append(kinds,
		Kind{"screenshot", strings.Fields("name target within full_page mask hide tolerance optional")},
		Kind{"http", strings.Fields("url method headers body content_type status text save optional")},
		Kind{"audit", append(fieldsOf(reflect.ValueOf(audit.Request{}), true), "optional")},
		Kind{"tabs", append(fieldsOf(reflect.ValueOf(drive.TabsRequest{}), true), "optional")})
}

// fieldsOf lists the JSON names of the fields that are set, or of all.
func fieldsOf(object reflect.Value, all bool) (names []string) {
	for field, value := range object.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.Anonymous {
			names = append(names, fieldsOf(value, all)...)
		} else if field.IsExported() && (all || !value.IsZero()) {
			names = append(names, name)
		}
	}
	return names
}

// Statuses is a list of statuses, or all of them.
type Statuses struct {
	Any  bool
	List []int
}

// JSONSchema lists the forms that it reads.
func (Statuses) JSONSchema() *schema.Schema {
	return schema.AnyOf(schema.Of("boolean"), schema.Of("integer"), schema.ListOf("integer"))
}

// UnmarshalJSON accepts true, false, a status or a list.
func (s *Statuses) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &s.Any) != nil && json.Unmarshal(data, &s.List) != nil &&
		json.Unmarshal([]byte("["+string(data)+"]"), &s.List) != nil ||
		slices.ContainsFunc(s.List, func(status int) bool { return status < 100 || status > 999 }) {
		return errors.New("must be an HTTP status, a list of them, or true")
	}
	return nil
}

func (s Statuses) allow(status int) bool {
	return status < 400 || s.Any || slices.Contains(s.List, status)
}

// Exceptions is a list of parts of messages, or all messages.
type Exceptions struct {
	Any   bool
	Parts drive.Values
}

// JSONSchema lists the forms that it reads.
func (Exceptions) JSONSchema() *schema.Schema {
	return schema.AnyOf(schema.Of("boolean"), schema.Of("string"), schema.ListOf("string"))
}

// UnmarshalJSON accepts true, false, a text or a list.
func (e *Exceptions) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &e.Any) != nil && json.Unmarshal(data, &e.Parts) != nil ||
		slices.ContainsFunc(e.Parts, func(part string) bool { return scrub.Fold(part) == "" }) {
		return errors.New("must be a part of an exception's message, a list of them, or true")
	}
	return nil
}

func (e Exceptions) allow(message string) bool {
	return e.Any ||
		slices.ContainsFunc(
			e.Parts,
			func(part string) bool { return strings.Contains(scrub.Fold(message), scrub.Fold(part)) },
		)
}

// SessionOptions are those of the session that the check needs.
func (r Request) SessionOptions() session.Options {
	options := r.Options
	// Tracing slows a page down, and only an audit names source lines by it.
	if options.Source == nil && !slices.ContainsFunc(r.AllSteps(), func(s Step) bool { return s.Action == "audit" }) {
		options.Source = new(false)
	}
	return options
}

func invalid(format string, args ...any) *fault.Error {
	return fault.New(fault.Invalid, format, args...)
}

// Validate finds every mistake that can be found without a browser.
func (r Request) Validate() error {
	if r.DryRun && r.Page == (session.Page{}) {
		r.URL = "about:blank"
	}
	if !slices.Contains([]string{"", BriefTrace, FullTrace}, r.Trace) {
		return invalid("trace must be brief or full")
	}
	return r.Check.Validate()
}

// Validate finds every mistake that can be found without a browser.
func (c Check) Validate() error {
	steps := c.AllSteps()
	if len(steps) > MaxSteps {
		return invalid("a check has at most %d steps, not %d", MaxSteps, len(steps))
	}
	var baselines []string
	for i, step := range steps {
		if _, err := step.validate(); err != nil {
			return fault.From(err).AtStep(i)
		} else if step.Action != "screenshot" {
			continue
		} else if i >= len(c.Setup)+len(c.Steps) {
			return invalid("a screenshot cannot be in the teardown, which also runs after a failure").AtStep(i)
		}
		// Some file systems ignore letter case.
		name := strings.ToLower(step.Baseline())
		if slices.Contains(baselines, name) {
			return invalid(
				"an earlier screenshot is named %s too; give each a name of its own",
				scrub.Quote(step.Baseline()),
			).AtStep(i)
		}
		baselines = append(baselines, name)
	}
	if c.Page == (session.Page{}) && !slices.ContainsFunc(steps, func(s Step) bool { return s.Kind().Loads }) &&
		(len(steps) == 0 || slices.ContainsFunc(steps, func(s Step) bool { return s.Action != "http" })) {
		return invalid("the check opens no page; give it a url, file_path or html")
	}
	return c.Options.Validate()
}

// The length is counted apart, since a counted repeat of these classes compiles to 3 MB.
var baselineName = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_ .()-]*$`)

// Baseline is the name of the picture that a screenshot step is compared with.
func (s Step) Baseline() string {
	if s.Name == "" {
		return "screenshot"
	}
	return strings.TrimSuffix(s.Name, ".png")
}

func (s Step) picturing() drive.Picturing {
	return drive.Picturing{
		Scope:    drive.Scope{Target: s.Target, Within: s.Within},
		FullPage: s.FullPage,
		Mask:     s.Mask,
		Hide:     s.Hide,
		Format:   "png",
		Steady:   true,
	}
}

func (s Step) validate() ([]snapshot.Target, error) {
	var names []string
	for _, kind := range Kinds() {
		names = append(names, kind.Name)
		if kind.Name != s.Action {
			continue
		}
		for _, field := range fieldsOf(reflect.ValueOf(s), false) {
			if field != "action" && !slices.Contains(kind.Fields, field) {
				return nil, invalid(
					"%s does not take %s; it takes %s",
					s.Action,
					field,
					strings.Join(kind.Fields, ", "),
				)
			}
		}
		switch s.Action {
		case "screenshot":
			if !baselineName.MatchString(s.Baseline()) || len([]rune(s.Baseline())) > 80 {
				return nil, invalid(
					"a screenshot's name becomes a file's, so it is up to 80 letters, digits, spaces, dots and hyphens, not %s",
					scrub.Quote(s.Name),
				)
			} else if t := s.Tolerance; t.Pixels < 0 || t.Shade != nil && (*t.Shade < 0 || *t.Shade > 254) {
				return nil, invalid("in a tolerance, pixels is 0 or more, and shade is from 0 to 254")
			}
			return s.picturing().Validate()
		case "http":
			return nil, s.validateHTTP()
		case "audit":
			return nil, s.auditFields.Validate()
		case "tabs":
			return nil, nil
		}
		return s.ValidateInCheck()
	}
	return nil, invalid("%s is not an action; use one of %s", scrub.Quote(s.Action), strings.Join(names, ", "))
}
