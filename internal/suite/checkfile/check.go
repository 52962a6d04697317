// Package checkfile reads check files as people write and save them, and names each mistake by its line.
package checkfile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v4"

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
	suffix    string
	loginFile string
	places    places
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

// Baselines lists the names of the check's screenshots.
func (c *Check) Baselines() []string {
	var names []string
	for _, step := range c.Steps {
		if step.Baseline != "" {
			names = append(names, step.Baseline)
		}
	}
	return names
}

// BaselinePath is where one of the check's pictures is kept.
func (c *Check) BaselinePath(name string) string {
	return filepath.Join(filepath.Dir(c.File), "baselines", stem(c.File), name+c.suffix+".png")
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// checks reads one check, and gives it once for each of its screens and colour schemes.
func (r *reader) checks(n *yaml.Node, defaultName string) []*Check {
	if r.follow(n, 0).Kind != yaml.MappingNode {
		r.fail(n, "a check is a map with a url and steps")
		return nil
	}
	input := r.input(n)
	if len(r.mistakes) > 0 {
		return nil
	}

	c := &Check{File: r.path, Line: n.Line, Input: input, Fresh: r.fresh, places: r.places}
	r.localize(c)
	r.takeLabels(c)
	variants := r.takeVariants(input)
	if len(r.mistakes) > 0 {
		return nil
	}
	typed, err := decode(input)
	if err != nil {
		r.mistakes = append(r.mistakes, c.Blame(err))
		return nil
	}
	r.describe(c, typed, defaultName)

	var all []*Check
	for _, v := range variants {
		all = append(all, v.of(*c))
	}
	return all
}

// takeLabels takes the tags and the reason to skip out of a check's input.
func (r *reader) takeLabels(c *Check) {
	for _, written := range texts(c.Input["tags"]) {
		c.Tags = append(c.Tags, Tags(written)...)
	}
	if reason, _ := c.Input["skip"].(string); reason != "" {
		c.Skip = scrub.Line(r.hideSecrets(reason), 200)
	} else if c.Input["skip"] == true {
		c.Skip = "no reason is given"
	}
	delete(c.Input, "tags")
	delete(c.Input, "skip")
}

// Tags splits a text into tags, in the form in which they are compared.
func Tags(written string) []string {
	separates := func(r rune) bool { return r == ',' || r == '@' || unicode.IsSpace(r) }
	return strings.FieldsFunc(strings.ToLower(written), separates)
}

func texts(list any) []string {
	items, _ := list.([]any)
	var all []string
	for _, item := range items {
		all = append(all, fmt.Sprint(item))
	}
	return all
}

// writtenStep is a step of a check's input.
type writtenStep struct {
	phase string
	// path is its place in the input, such as setup.2.
	path   string
	fields map[string]any
}

// text is a field that holds text, or "".
func (s writtenStep) text(field string) string {
	text, _ := s.fields[field].(string)
	return text
}

var phases = []string{"setup", "steps", "teardown"}

// stepsOf lists them in the order in which they run.
func stepsOf(input map[string]any) []writtenStep {
	var all []writtenStep
	for _, phase := range phases {
		steps, _ := input[phase].([]any)
		for i, step := range steps {
			fields, _ := step.(map[string]any)
			all = append(all, writtenStep{phase: phase, path: phase + "." + strconv.Itoa(i), fields: fields})
		}
	}
	return all
}

// decode reads an input as the service will.
func decode(input map[string]any) (check.Check, error) {
	encoded, err := json.Marshal(input, json.Deterministic(true))
	if err != nil {
		return check.Check{}, err
	}
	var typed check.Check
	if err := schema.Decode(encoded, &typed); err != nil {
		return check.Check{}, err
	}
	return typed, typed.Validate()
}

// describe gives a check what reports say of it, with no secret in that.
func (r *reader) describe(c *Check, typed check.Check, defaultName string) {
	steps := typed.AllSteps()
	r.keepSecretHeaders(typed.Headers)
	for _, step := range steps {
		if request, ok := step.Action.(*check.HTTPStep); ok {
			r.keepSecretHeaders(request.Headers)
		}
	}
	c.Secrets = r.secrets
	c.Name = scrub.Line(r.hideSecrets(cmp.Or(typed.Name, defaultName)), 200)

	hasRefs := false
	for i, written := range stepsOf(c.Input) {
		c.Steps = append(c.Steps, r.describeStep(steps[i], written))
		hasRefs = hasRefs || steps[i].Name() == "snapshot"
		if !hasRefs {
			r.refuseRef(steps[i], written)
		}
	}
}

var secretHeader = regexp.MustCompile(`(?i)auth|token|key|secret|cookie|session`)

func (r *reader) keepSecretHeaders(headers map[string]string) {
	for name, value := range headers {
		if secretHeader.MatchString(name) && !r.holdsLateValue(value) {
			afterScheme := strings.LastIndex(value, " ") + 1
			r.keepSecret(value[afterScheme:])
		}
	}
}

func (r *reader) describeStep(step check.Step, written writtenStep) Step {
	at := r.places[written.path]
	described := Step{
		File:    at.file,
		Line:    at.line,
		Phase:   written.phase,
		Summary: scrub.Line(r.hideSecrets(r.asWritten(summary(step.Kind(), written))), 160),
		Targets: step.Targets(),
	}
	if screenshot, ok := step.Action.(*check.ScreenshotStep); ok {
		described.Baseline = screenshot.Baseline()
	}
	if r.holdsLateValue(described.Baseline) {
		r.failAt(written.path, "a screenshot's name must be the same in every run")
	}
	return described
}

func (r *reader) refuseRef(step check.Step, written writtenStep) {
	target, err := snapshot.ParseTarget(step.Target(), "")
	if err == nil && target.IsRef() {
		r.failAt(
			written.path,
			"%s is a ref, which holds only in the session that gave it; "+
				`name the element as in button "Save", or let "sightline record" write the steps`,
			target,
		)
	}
}

// summary leaves out what a step types, which may be a password. Its fields that are not set leave runs of spaces.
func summary(kind drive.Kind, step writtenStep) string {
	words := []string{kind.Name, step.text("name"), step.text("key"), strings.ToUpper(step.text("method"))}
	words = append(words, step.text("target"))
	if within := step.text("within"); within != "" {
		words = append(words, "within", within)
	}
	for _, field := range []string{"text", "title"} {
		if step.fields[field] != nil && !kind.EntersText {
			words = append(words, scrub.Quote(step.text(field)))
		}
	}
	if step.fields["gone"] == true {
		words = append(words, "gone")
	}
	words = append(words, scrub.URL(step.text("url")), step.text("history"))
	return strings.Join(words, " ")
}
