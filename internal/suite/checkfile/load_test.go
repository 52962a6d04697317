package checkfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

var options = Options{BaseURL: "http://localhost:1/app", Getenv: func(name string) (string, bool) {
	value, set := map[string]string{"WAIT": "250", "WORD": "a, {b}: #c"}[name]
	return value, set
}}

func load(dir string, files map[string]string, paths ...string) ([]*Check, error) {
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return nil, err
		}
	}
	for i := range paths {
		paths[i] = filepath.Join(dir, paths[i])
	}
	return Load(paths, options)
}

func inputOf(t *testing.T, name, text string) string {
	t.Helper()
	checks, err := load(t.TempDir(), map[string]string{name: text}, name)
	if err != nil {
		t.Fatal(err)
	}
	encoded, _ := json.Marshal(checks[0].Input, json.Deterministic(true))
	return string(encoded)
}

const clean = `name: Löw 🙂
url: login
color_scheme: dark
steps:
  - {action: type, target: 'textbox "Code"', text: "007", submit: true}
  - {action: select, target: text=Answer, value: "no"}
  - {action: expect, text: "2026-01-02", timeout_ms: 250}
  - {action: expect, text: "a, {b}: #c"}
`

func TestFilesAsPeopleSaveThemReadTheSame(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := inputOf(t, "a.yaml", clean)
	if !strings.Contains(want, `"url":"http://localhost:1/app/login"`) || !strings.Contains(want, `"text":"007"`) {
		t.Fatal(want)
	}
	for name, text := range map[string]string{
		"bom.yaml": "\ufeff" + clean, "crlf.yaml": strings.ReplaceAll(clean, "\n", "\r\n"), "cr.yml": strings.ReplaceAll(clean, "\n", "\r"), "UTF16.YAML": utf16,
		"blank.yaml":     "\n# A comment\n---\n" + strings.ReplaceAll(clean, "\n", "  # so\n\n") + "---\n",
		"case.yaml":      strings.NewReplacer("action: type", "Action: TYPE", "steps", "Steps", "color_scheme: dark", "colorScheme: Dark", "timeout_ms", "Timeout-MS", "true", "Yes", "text=", "Text=").Replace(clean),
		"unquoted.yaml":  strings.NewReplacer(`"007"`, "007", `"no"`, "no", `"2026-01-02"`, "2026-01-02").Replace(clean),
		"variables.yaml": strings.NewReplacer("250", "${WAIT}", `"a, {b}: #c"`, "${WORD}", `"007"`, "${UNSET:-007}").Replace(clean),
		"aliases.yaml":   "x-soon: &soon {action: expect, timeout_ms: 250}\n" + strings.Replace(clean, `action: expect, text: "2026-01-02", timeout_ms: 250`, `<<: *soon, text: 2026-01-02`, 1),
		"tabs.json": "{\n\t// A comment\n\t\"name\": \"L\\u00f6w \\ud83d\\ude42\", \"url\": \"login\", \"color_scheme\": \"dark\", \"locale\": null, \"steps\": [" +
			`{"action": "type", "target": "textbox \"Code\"", "text": "007", "submit": true}, {"action": "select", "target": "text=Answer", "value": "no"},
			{"action": "expect", "text": "2026-01-02", "timeout_ms": 250}, {"action": "expect", "text": "a, {b}: #c"},]}`,
	} {
		if got := inputOf(t, name, text); got != want {
			t.Errorf("%s reads as\n%s, not\n%s", name, got, want)
		}
	}
}

func TestAMistakeNamesItsLineAndTheNearestWord(t *testing.T) {
	step := func(lines string) string { return "url: /\nsteps:\n  - " + lines + "\n" }
	for text, want := range map[string]string{
		"url: /\nstpes: []":                                                    `:2: a check has no field "stpes"; did you mean "steps"?`,
		"url: /\n\nviewport: phon":                                             `did you mean "phone"?`,
		"url: /\ndevice: iPhone 51":                                            `:2: `,
		"url: /\ncolor_scheme: drak":                                           `:2: "drak" is no color_scheme; did you mean "dark"?`,
		"url: /\nstorage_state: gone.json":                                     `:2: `,
		"url: /\nstorage_state: a.yaml":                                        `:2: storage_state leads in a circle`,
		"url: /\nname: caf\xe9":                                                `save it as UTF-8`,
		"url: /\ndevices:\n - Pixel 7\n - Pixl":                                `:4: there is no device`,
		"url: /\ncolor_schemes: [drak]":                                        `:2: "drak" is no color_scheme; did you mean "dark"?`,
		"url: /\nsetup: [{action: audit}]\nteardown:\n - {action: screenshot}": `:4: a screenshot cannot be in the teardown`,
		"url: /\nsetup:\n - {action: http}\nsteps: [{action: audit}]":          `:3: http needs url`,
		step("{action: include, file: a.yaml}"):                                `:3: include leads in a circle`,
		step("{action: include, file: gone.yaml}"):                             `:3: the steps cannot be included`,
		step("{action: screenshot, tolerance: 0.1}"):                           `:3: tolerance must be a map, such as {pixels: 20}`,
		step("{action: screenshot, name: 'a${UNIQUE}'}"):                       `:3: a screenshot's name must be the same`,
		"setup: [{action: http, url: /, save: {T: t}}]\nheaders: {A: '${T}'}":  `:2: headers is fixed before the set-up runs`,
		"# nothing":                                            `:1: the file holds no check`,
		"- {action: click}":                                    `:1: this is a step`,
		"url: /\nsteps:\n\t- {action: audit}":                  `:3: this is not valid YAML: YAML is indented with spaces`,
		step("{action: clcik, target: a}"):                     `:3: "clcik" is no action; did you mean "click"?`,
		step("{action: fill, target: a}"):                      `did you mean "type"?`,
		step("action: click\n    taget: a"):                    `:4: click has no field "taget"; did you mean "target"?`,
		step("click: Save"):                                    `{action: click, target: …}`,
		step(`{action: click, target: 'buton "Save"'}`):        `:3: "buton" is no role; did you mean "button"?`,
		step(`{action: click, target: button “Save”}`):         `curly quotes`,
		step("{action: click, target: e3}"):                    `:3: e3 is a ref`,
		step("action: press\n    key: Entr"):                   `did you mean "Enter"?`,
		step("{action: type, target: a}"):                      `:3: type needs text`,
		step("action: click\n    target: #save"):               `:4: YAML takes the # in target`,
		step("action: expect\n    text: Order #12"):            `:4: YAML takes the # in text`,
		step("{action: click, target: #save}"):                 `:3: this is not valid YAML: a # after a space`,
		step("action: click\n    target: [name=a]"):            `:4: target is text, but YAML reads`,
		step("{action: expect, text: Hello, Ada}"):             `:3: "Ada" stands alone`,
		step("action: expect\n    text: Total: 3"):             `:4: this is not valid YAML: a value that holds a colon`,
		step("action: expect\n    text: a\n    text: b"):       `:5: text is given twice, here and on line 4`,
		step("action: wait\n    text: a\n    timeout_ms: 5s"):  `:5: timeout_ms must be a whole number, not "5s"`,
		step("{action: expect, text: '${NONE}'}"):              `:3: the variable NONE is not set`,
		step("{action: upload, target: a, files: gone.txt}"):   `gone.txt`,
		step("{action: screenshot, name: ../../x}"):            `:3: a screenshot's name`,
		step("{action: screenshot}\n  - {action: screenshot}"): `:4: an earlier screenshot`,
		step("{action: audit, kinds: [contrst]}"):              `did you mean "contrast"?`,
		step("&a {action: mock, url: a, body: [*a, *a]}"):      `too large or too deep`,
	} {
		_, err := load(t.TempDir(), map[string]string{"a.yaml": text}, "a.yaml")
		if !errors.As(err, new(Mistakes)) || !strings.Contains(err.Error(), "a.yaml:") ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
	if _, err := load(
		t.TempDir(),
		map[string]string{"a.json": "{\n\"url\": \"/\"\n\"steps\": []}"},
		"a.json",
	); err == nil ||
		!strings.Contains(err.Error(), "a.json:3: this is not valid JSON") {
		t.Error(err)
	}
}

func TestAFolderMayHoldOtherFiles(t *testing.T) {
	checks, err := load(t.TempDir(), map[string]string{
		"a.yaml":       "url: /\nstorage_state: login.json\nsteps: [{action: upload, target: a, files: [data.json]}]\n---\nurl: /b",
		".hidden.yaml": "[",
		"login.json":   `{"cookies": [], "origins": []}`,
		"data.json":    `{"url": 1}`,
		"package.json": `{"name": "app", "version": "1"}`,
	}, ".", "a.yaml")
	if err != nil || len(checks) != 2 || checks[1].Name != "a 2" || checks[1].Line != 5 {
		t.Fatal(checks, err)
	}
}

func TestAnyQuotedTextIsKept(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[a-z0-9$:{}#,' -]{0,12}`)).Draw(t, "text")
		written, _ := yaml.Marshal(
			map[string]any{
				"url": "/",
				"steps": []any{
					map[string]any{"action": "type", "target": "a", "text": variable.ReplaceAllString(text, "$$$0")},
				},
			},
		)
		checks, err := load(dir, map[string]string{"a.yaml": string(written)}, "a.yaml")
		if err != nil ||
			checks[0].Input["steps"].([]any)[0].(map[string]any)["text"] != text && !strings.Contains(text, "$${") {
			t.Fatalf("%s gives %v, %v", written, checks, err)
		}
	})
}

func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	encoded, err := Schema()
	var s jsonschema.Schema
	if err := errors.Join(err, json.Unmarshal(encoded, &s)); err != nil {
		t.Fatal(err)
	}
	resolved, err := s.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range map[string]bool{
		clean: true, "{url: /, viewports: [phone], storage_state: a.yaml, steps: [{action: audit, widths: 320..900}, {action: screenshot, mask: [a]}]}": true,
		"{url: /, stpes: []}": false, "{url: /, steps: [{action: clcik}]}": false, "{url: /, steps: [{action: click, key: a}]}": false,
	} {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		} else if err := resolved.Validate(value); err == nil != valid {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestEveryFieldOfEveryStepCanBeRead(t *testing.T) {
	for _, kind := range stepKinds() {
		for _, field := range kind.fields {
			if fileSchema().Properties["steps"].Items.Properties[field] == nil {
				t.Errorf(
					"the schema lacks the %s of %s; does another Go field of the same name hide it?",
					field,
					kind.name,
				)
			}
		}
	}
}

func TestSharedStepsKeepTheirOwnFileAndFolder(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "shared"), 0o700); err != nil {
		t.Fatal(err)
	}
	files := map[string]string{
		"a.yaml":            "url: /\nsteps:\n - {action: include, file: shared/outer.yaml, with: {WHO: Ada}}\n - {action: expect, text: '${WHO:-nobody}'}",
		"shared/outer.yaml": "\ufeff- {Action: Include, File: inner.yaml}\r\n- {action: mock, har: api.har}\r\n",
		"shared/inner.yaml": "\n- {action: expect, text: 'Hello ${WHO}'}",
		"shared/api.har":    `{"log": {"entries": [{"request": {"method": "GET", "url": "http://localhost/a"}, "response": {"status": 200, "content": {"text": "a"}}}]}}`,
	}
	checks, err := load(dir, files, ".")
	if err != nil || len(checks) != 1 {
		t.Fatal(checks, err)
	}
	var got []string
	for _, step := range checks[0].Steps {
		got = append(got, fmt.Sprintf("%s:%d %s", filepath.Base(step.File), step.Line, step.Summary))
	}
	if want := []string{
		`inner.yaml:2 expect "Hello Ada"`,
		"outer.yaml:2 mock",
		`a.yaml:4 expect "nobody"`,
	}; !slices.Equal(
		got,
		want,
	) {
		t.Fatal(got)
	}
	files["shared/inner.yaml"] = "\n\n- {action: type, target: a}"
	if _, err := load(dir, files, "."); err == nil || !strings.HasSuffix(err.Error(), "inner.yaml:3: type needs text") {
		t.Fatal(err)
	}
}

func TestAStepIsShownWithTheNamesOfValuesThatComeLater(t *testing.T) {
	text := "url: /\nsetup: [{action: http, url: /, save: {ORDER: id}}]\nsteps: [{action: expect, text: '${ORDER} ${UNIQUE}'}]"
	checks, err := load(t.TempDir(), map[string]string{"a.yaml": text}, "a.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if got := checks[0].Steps[1].Summary; got != `expect "${ORDER} ${UNIQUE}"` {
		t.Fatal(got)
	}
}

func TestAMatrixGivesEachVariantItsOwnBaseline(t *testing.T) {
	checks, err := load(
		t.TempDir(),
		map[string]string{
			"a.yaml": "url: /\nviewports: [phone]\ndevices: [iPhone 15]\ncolor_scheme: [light, Dark]\nsteps: [{action: screenshot}]",
		},
		"a.yaml",
	)
	var got []string
	for _, c := range checks {
		got = append(
			got,
			fmt.Sprintln(
				c.Name,
				filepath.Base(c.BaselinePath("x")),
				c.Input["viewport"],
				c.Input["device"],
				c.Input["color_scheme"],
			),
		)
	}
	if want := `a [375x667, light] x-375x667-light.png 375x667 <nil> light
a [375x667, dark] x-375x667-dark.png 375x667 <nil> dark
a [iPhone 15, light] x-iphone-15-light.png <nil> iPhone 15 light
a [iPhone 15, dark] x-iphone-15-dark.png <nil> iPhone 15 dark
`; strings.Join(got, "") != want {
		t.Fatal(got, err)
	}
}

func TestADotenvGivesWhatTheEnvironmentLacks(t *testing.T) {
	dir := t.TempDir()
	files := map[string]string{
		".env":   "\ufeff# note\r\nexport USER_NAME=admin\r\nKEY='pa$SWORD'\r\nWAIT=999\r\nPORT=80\r\n",
		"a.yaml": "url: /\nsteps: [{action: expect, text: '${USER_NAME} ${KEY} ${WAIT} ${PORT:-3000}'}]\npublic: [USER_NAME, WAIT]",
	}
	checks, err := load(dir, files, "a.yaml")
	if err != nil || checks[0].Steps[0].Summary != `expect "admin (hidden) 250 3000"` ||
		!slices.Equal(checks[0].Secrets, []string{"pa$SWORD"}) {
		t.Fatalf("%+v, %v", checks, err)
	}
	named := options
	named.EnvFiles = []string{filepath.Join(dir, ".env")}
	if checks, err = Load(
		[]string{filepath.Join(dir, "a.yaml")},
		named,
	); err != nil ||
		!strings.HasSuffix(checks[0].Steps[0].Summary, ` 250 80"`) {
		t.Fatalf("%+v, %v", checks, err)
	}
	files[".env"] = "A=\"two\nlines\"\noops!\nKEY=s3cret"
	if _, err = load(
		dir,
		files,
		"a.yaml",
	); err == nil || !strings.Contains(err.Error(), ".env cannot be read at line 3") ||
		strings.Contains(err.Error(), "s3cret") {
		t.Fatal(err)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		clean, `{"url": "/", "steps": [{"action": "mock", "url": "a", "body": {"a": [1]}}]}`, "a: &a [*a]\nurl: /\n<<: *a", "- viewport: [phone, null]\n  html: a\n  headers: {a: b}",
		"tags: a\nskip: no\npublic: A\ndevices: [Pixel 7]\ncolor_scheme: [dark]\nsetup: [{action: http, url: /, save: {A: b}}]\nteardown: [{action: include, file: a, with: {B: '${A}'}}]",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var read file
		err := newLoader(options).parse(&read, filepath.Join(os.DevNull, "a.yaml"), text)
		if err == nil && len(read.checks)+len(read.mistakes) == 0 {
			t.Fatal("neither a check nor a mistake")
		}
		for _, mistake := range read.mistakes {
			if mistake.Line < 1 {
				t.Fatalf("no line: %v", mistake)
			}
		}
	})
}
