package main

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"sightline/internal/action"
	"sightline/internal/base/config"
	"sightline/internal/base/schema"
	"sightline/internal/page/drive"
	"sightline/internal/suite/checkfile"
)

var update = flag.Bool("update", false, "write the generated files")

func fieldTable(s *schema.Schema) string {
	table := "\n| Field | Meaning |\n|---|---|\n"
	for _, name := range s.PropertyOrder {
		table += fmt.Sprintf(
			"| `%s`%s | %s |\n",
			name,
			map[bool]string{true: " (required)"}[slices.Contains(s.Required, name)],
			s.Properties[name].Description,
		)
	}
	return map[bool]string{true: table}[len(s.PropertyOrder) > 0]
}

func code(names []string) string {
	return map[bool]string{true: "`" + strings.Join(names, "`, `") + "`"}[len(names) > 0]
}

func reference() string {
	text := "# Reference\n\n`make reference` writes this page from the catalogue. `/openapi.json` has the same with types.\n\n## Settings\n\n" +
		"Each is also a variable, as `--data-dir` is `SIGHTLINE_DATA_DIR`. The token is only a variable, `SIGHTLINE_TOKEN`.\n\n| Flag | Default | Meaning |\n|---|---|---|\n"
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	new(config.Settings).Bind(flags)
	flags.VisitAll(func(f *pflag.Flag) {
		shown := map[bool]string{true: f.DefValue}[!strings.Contains(f.Usage, "(default")]
		text += fmt.Sprintf("| `--%s` | %s | %s |\n", f.Name, shown, f.Usage)
	})
	text += "\n## Steps\n\nEvery step also takes `dialog` and `prompt_text`.\n\n| Action | Does | Takes |\n|---|---|---|\n"
	for _, kind := range drive.Kinds() {
		text += fmt.Sprintf("| `%s` | %s | %s |\n", kind.Name, kind.Summary, code(kind.Fields))
	}
	text += fieldTable(schema.For(reflect.TypeFor[drive.Step]())) + "\n## Routes\n"
	for _, a := range action.Catalogue() {
		gives := "the file's bytes"
		if !a.GivesFile() {
			gives = code(append(schema.For(a.Output).PropertyOrder, "text"))
		}
		text += fmt.Sprintf(
			"\n### `%s %s`\n\n%s. Gives %s.\n%s",
			a.Method,
			a.Path,
			a.Summary,
			gives,
			fieldTable(a.InputSchema()),
		)
	}
	return text
}

func TestReference(t *testing.T) {
	checkSchema, err := checkfile.Schema()
	if err != nil {
		t.Fatal(err)
	}
	for name, wanted := range map[string]string{"reference.md": reference(), "check.schema.json": string(checkSchema) + "\n"} {
		path := "../../docs/" + name
		if *update {
			if err := os.WriteFile(path, []byte(wanted), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if written, _ := os.ReadFile(path); string(written) != wanted {
			t.Errorf("docs/%s differs from the catalogue; run `make reference`", name)
		}
	}
}
