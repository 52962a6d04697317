package drive

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
)

// waveStep shows all that a new kind of step takes, with a field that no other has.
type waveStep struct {
	Locator
	Hand string `json:"hand,omitzero" jsonschema:"left or right."`
}

func init() { register[waveStep](Kind{Name: "wave", Summary: "Wave at an element"}) }

func (s *waveStep) Validate() error {
	if s.Hand == "" {
		return invalid("wave needs hand")
	}
	return nil
}

func (s *waveStep) Run(context.Context, *batch) (StepResult, error) { return StepResult{}, nil }

// readStep reads and validates a step as a request does.
func readStep(written string) (Step, error) {
	var request Batch
	if err := schema.Decode([]byte(`{"steps":[`+written+`]}`), &request); err != nil {
		return Step{}, err
	}
	_, err := request.Steps[0].Validate()
	return request.Steps[0], err
}

func TestANewKindIsReadAndDescribed(t *testing.T) {
	step, err := readStep(`{"action":"wave","target":"#a","hand":"left"}`)
	if err != nil {
		t.Fatal(err)
	}
	if wave := step.Action.(*waveStep); wave.Hand != "left" || step.Target() != "#a" {
		t.Errorf("read as %+v", wave)
	}

	described := schema.For(reflect.TypeFor[Batch]()).Properties["steps"].Items.Properties
	if !slices.Contains(described["action"].Enum, any("wave")) || described["hand"].Description != "left or right." {
		t.Errorf("the schema has the actions %v and the field %v", described["action"].Enum, described["hand"])
	}
}

func TestStepsAreWrittenAsTheyWereRead(t *testing.T) {
	for _, written := range []string{
		`{"action":"click","target":"e1","nth":0,"count":2,"dialog":"accept"}`,
		`{"action":"type","target":"#a","text":"","submit":true}`,
		`{"action":"drag","point":{"x":1,"y":2},"to":"#b"}`,
		`{"action":"upload","target":"#a","files":[{"name":"a.txt","content_base64":"YQ=="}]}`,
		`{"action":"viewport","viewport":null}`,
		`{"action":"release"}`,
	} {
		step, err := readStep(written)
		if err != nil {
			t.Fatalf("%s: %v", written, err)
		}
		if again, err := json.Marshal(step); string(again) != written {
			t.Errorf("%s was written as %s, %v", written, again, err)
		}
	}
}

func TestBlankFieldsOfOtherKindsAreIgnored(t *testing.T) {
	if _, err := readStep(
		`{"action":"click","target":"e1","url":"","gone":false,"files":null,"amount":0}`,
	); err != nil {
		t.Error(err)
	}
}

func TestMistakesInAStepAreNamed(t *testing.T) {
	for written, want := range map[string]string{
		`{"action":"clik"}`:   `"clik" is not an action; use one of check, click`,
		`{"action":"tabs"}`:   `"tabs" is not an action`,
		`{"acton":"click"}`:   `unknown field "steps.0.acton"; the fields are action,`,
		`{"action":5}`:        "steps.0.action must be a string",
		`5`:                   "steps.0 must be an object",
		`{"action":"select"}`: "select needs target",
		`{"action":"click","target":"e1","text":"a"}`:            "click does not take text; it takes target, within",
		`{"action":"click","target":"e1","optional":true}`:       "click does not take optional",
		`{"action":"click","target":"e1","count":"two"}`:         "steps.0.count must be a whole number",
		`{"action":"click","point":{"x":1,"z":2}}`:               `unknown field "steps.0.point.z"`,
		`{"action":"viewport","viewport":"huge"}`:                "steps.0.viewport must be {width, height}",
		`{"action":"press","key":"a","within":"#b"}`:             "within narrows a target",
		`{"action":"wait","text":"a","nth":1}`:                   "nth chooses among",
		`{"action":"wait","text":"a","timeout_ms":20000}`:        "only a check may wait longer",
		`{"action":"click","target":"e1","prompt_text":"maybe"}`: `prompt_text needs "dialog": "accept"`,
	} {
		_, err := readStep(written)
		if !fault.Is(err, fault.Invalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, not %s", written, err, want)
		}
	}
}

// The flat schema has room for one type under each name.
func TestKindsAgreeOnTheTypeOfASharedField(t *testing.T) {
	flat := schema.For(reflect.TypeFor[CheckStep]())
	for _, kind := range CheckKinds() {
		for name, own := range kind.Schema().Properties {
			if shared := flat.Properties[name]; shared.Type != own.Type {
				t.Errorf("%s has %s as %q, and another kind as %q", kind.Name, name, own.Type, shared.Type)
			}
		}
	}
}
