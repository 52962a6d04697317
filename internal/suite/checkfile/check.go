// Package checkfile reads check files as people write and save them, and names each mistake by its line.
package checkfile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v4"

	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
	"sightline/internal/check"
	"sightline/internal/page/drive"
	"sightline/snapshot"
)

// Check is one check of a file, on one screen and in one colour scheme, ready to run.
type Check struct {
	Name, File string
	Line       int
	// Steps are those of the set-up, the check itself and the teardown.
	Steps []Step
	Tags  []string
	// Skip, when set, is the reason not to run it.
	Skip string
	// Fresh names the variables that the run fills in.
	Fresh []string
	// Input holds the fields of its request. Paths have been replaced by what they name.
	Input   map[string]any
	Secrets []string
	// Login, when set, is the check whose cookies and local storage this one starts with.
	Login *Check

	// suffix tells the baselines of its variants apart.
	suffix string
	// login is the path of Login's file.
	login string
	at    map[string]int
	in    map[string]string
}

// Step is a step as reports show it.
type Step struct {
	// File is the check's own, or one that it includes.
	File string
	Line int
	// Phase is setup, steps or teardown.
	Phase   string
	Summary string
	// Baseline is the name of a screenshot's picture.
	Baseline string
	Targets  []string
}

// BaselinePath is where one of the check's pictures is kept.
func (c *Check) BaselinePath(name string) string {
	return filepath.Join(filepath.Dir(c.File), "baselines", stem(c.File), name+c.suffix+".png")
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// checks reads one check, and gives it once for each of its screens and colour schemes.
func (r *reader) checks(n *yaml.Node, defaultName string) (all []*Check) {
	if r.follow(n, 0).Kind != yaml.MappingNode {
		r.fail(n, "a check is a map with a url and steps")
		return nil
	}
	input := r.input(n)
	if len(r.mistakes) > 0 {
		return nil
	}
	c := &Check{File: r.path, Line: n.Line, Input: input, Fresh: r.fresh, at: r.at, in: r.in}
	r.localize(c)
	r.label(c)
	variants := r.variants(input)
	typed, err := decode(input)
	if len(r.mistakes) > 0 {
		return nil
	} else if err != nil {
		r.mistakes = append(r.mistakes, c.Blame(err))
		return nil
	}
	r.describe(c, typed, defaultName)
	for _, v := range variants {
		all = append(all, v.of(*c))
	}
	return all
}

// label takes the tags and the reason to skip out of a check's input.
func (r *reader) label(c *Check) {
	for _, written := range texts(c.Input["tags"]) {
		c.Tags = append(c.Tags, Tags(written)...)
	}
	if reason, _ := c.Input["skip"].(string); reason != "" {
		c.Skip = scrub.Line(scrub.Hider(r.secrets)(reason), 200)
	} else if c.Input["skip"] == true {
		c.Skip = "no reason is given"
	}
	delete(c.Input, "tags")
	delete(c.Input, "skip")
}

// Tags splits a text into tags, in the form in which they are compared.
func Tags(written string) []string {
	return strings.FieldsFunc(
		strings.ToLower(written),
		func(r rune) bool { return r == ',' || r == '@' || unicode.IsSpace(r) },
	)
}

func texts(list any) (all []string) {
	items, _ := list.([]any)
	for _, item := range items {
		all = append(all, fmt.Sprint(item))
	}
	return all
}

// writtenStep is a step of a check's input, at a path such as setup.2.
type writtenStep struct {
	path   string
	fields map[string]any
}

var phases = []string{"setup", "steps", "teardown"}

// stepsOf lists them in the order in which they run.
func stepsOf(input map[string]any) (all []writtenStep) {
	for _, phase := range phases {
		steps, _ := input[phase].([]any)
		for i, step := range steps {
			fields, _ := step.(map[string]any)
			all = append(all, writtenStep{phase + "." + strconv.Itoa(i), fields})
		}
	}
	return all
}

func decode(input map[string]any) (typed check.Check, err error) {
	encoded, err := json.Marshal(input, json.Deterministic(true))
	if err != nil {
		return typed, err
	} else if err := schema.Decode(encoded, &typed); err != nil {
		return typed, err
	}
	return typed, typed.Validate()
}

var secretHeader = regexp.MustCompile(`(?i)auth|token|key|secret|cookie|session`)

func (r *reader) describe(c *Check, typed check.Check, defaultName string) {
	headers, written := []map[string]string{typed.Headers}, stepsOf(c.Input)
	for _, step := range typed.AllSteps() {
		if request, ok := step.Action.(*check.HTTPStep); ok {
			headers = append(headers, request.Headers)
		}
	}
	for _, set := range headers {
		for name, value := range set {
			if secretHeader.MatchString(name) && !r.holdsLateValue(value) {
				r.keepSecret(value[strings.LastIndex(value, " ")+1:])
			}
		}
	}
	hide, looked := scrub.Hider(r.secrets), false
	c.Name, c.Secrets = scrub.Line(hide(cmp.Or(typed.Name, defaultName)), 200), r.secrets
	for i, step := range typed.AllSteps() {
		path := written[i].path
		phase, _, _ := strings.Cut(path, ".")
		s := Step{
			File:    r.in[path],
			Line:    r.at[path],
			Phase:   phase,
			Summary: scrub.Line(hide(r.asWritten(summary(step.Kind(), written[i].fields))), 160),
		}
		s.Targets = step.Targets()
		if screenshot, ok := step.Action.(*check.ScreenshotStep); ok {
			if s.Baseline = screenshot.Baseline(); r.holdsLateValue(s.Baseline) {
				r.failAt(path, "a screenshot's name must be the same in every run")
			}
		}
		c.Steps, looked = append(c.Steps, s), looked || step.Name() == "snapshot"
		if target, _ := snapshot.ParseTarget(step.Target(), ""); target.IsRef() && !looked {
			r.failAt(
				path,
				`%s is a ref, which holds only in the session that gave it; name the element as in button "Save", or let "sightline record" write the steps`,
				target,
			)
		}
	}
}

// summary leaves out what a step types, which may be a password.
func summary(kind drive.Kind, fields map[string]any) string {
	field := func(name string) string {
		text, _ := fields[name].(string)
		return text
	}
	words := []string{kind.Name, field("name"), field("key"), strings.ToUpper(field("method")), field("target")}
	if within := field("within"); within != "" {
		words = append(words, "within", within)
	}
	for _, name := range []string{"text", "title"} {
		if fields[name] != nil && !kind.EntersText {
			words = append(words, scrub.Quote(field(name)))
		}
	}
	if fields["gone"] == true {
		words = append(words, "gone")
	}
	return strings.Join(append(words, scrub.URL(field("url")), field("history")), " ")
}

var (
	word = regexp.MustCompile(`[a-z_]+`)
	// Only the common ones, for a hint. Others are valid too.
	commonWords = map[string][]string{
		"viewport": {"phone", "tablet", "laptop", "desktop"},
		"key": strings.Fields(
			"Enter Tab Escape Backspace Delete Space Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight",
		),
	}
)

func hint(field string, value any) string {
	text, _ := value.(string)
	if best, likely := nearest(text, commonWords[field]); likely {
		return fmt.Sprintf("; did you mean %q?", best)
	}
	return ""
}

// Blame places an error on the line of the field that it names, or else of its step.
func (c *Check) Blame(err error) Mistake {
	failure := fault.From(err)
	prefix, fields, file, line := "", c.Input, c.File, c.Line
	steps := stepsOf(c.Input)
	at := slices.IndexFunc(steps, func(s writtenStep) bool { return strings.HasPrefix(failure.Message, s.path+".") })
	if at < 0 && failure.Step != nil && *failure.Step < len(steps) {
		at = *failure.Step
	}
	if at >= 0 {
		path := steps[at].path
		prefix, fields, file, line = path+".", steps[at].fields, c.in[path], c.at[path]
	}
	message := strings.TrimPrefix(failure.Message, prefix)
	for _, name := range word.FindAllString(message, -1) {
		name = strings.Replace(name, "address", "url", 1)
		if c.at[prefix+name] > 0 {
			return Mistake{file, c.at[prefix+name], message + hint(name, fields[name])}
		}
	}
	return Mistake{file, line, message}
}
