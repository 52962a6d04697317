package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sightline/internal/inpage"
)

func TestEveryDeclaredFunctionIsExported(t *testing.T) {
	if len(inpage.Signatures()) == 0 {
		t.Fatal("no function is declared")
	}
	for _, signature := range inpage.Signatures() {
		if !inpage.Has(signature.Name) {
			t.Errorf("Go declares %s, which no module exports", signature.Name)
		}
	}
}

func TestEveryPackageThatCallsThePageIsLinked(t *testing.T) {
	list := func(format, pattern string) []string {
		output, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", format, pattern).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.Fields(string(output))
	}
	const ifItCanDeclare = `{{range .Imports}}{{if eq . "sightline/internal/inpage" "sightline/snapshot"}}
		{{$.ImportPath}}{{end}}{{end}}`
	linked := list("{{.ImportPath}}", ".")
	for _, name := range list(ifItCanDeclare, "sightline/cmd/sightline") {
		if !slices.Contains(linked, name) && name != "sightline/cmd/sightline" {
			t.Errorf("%s is not linked, so its declarations are not checked", name)
		}
	}
}

func TestTscRefusesWhatDiffers(t *testing.T) {
	type request struct {
		Ref  int    `json:"ref"`
		Side string `json:"side"`
	}
	type reply struct {
		Width int `json:"width"`
	}
	const fitting = `/** @param {{ref: number, side: "top" | "left"}} r */ export const f = (r) => ({ width: r.ref });`
	modules := map[string]string{
		"fitting":       fitting,
		"on_an_element": `/** @param {Element} e @param {{ref: number}} r */ export const f = async (e, r) => ({ width: 1 });`,
		"bad_name":      strings.Replace(fitting, "const f", "const g", 1),
		"bad_field":     strings.ReplaceAll(fitting, "ref", "number"),
		"bad_type":      strings.Replace(fitting, `"top" | "left"`, "boolean", 1),
		"bad_count":     `export const f = () => ({ width: 1 });`,
		"bad_result":    strings.Replace(fitting, "width: r.ref", "width: r.side", 1),
	}

	dir := t.TempDir()
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("package.json", `{"type": "module"}`)
	write(
		"tsconfig.json",
		`{"compilerOptions": {"allowJs": true, "strict": true, "noEmit": true, "module": "nodenext"}}`,
	)
	for name, source := range modules {
		signature := inpage.Signature{
			Name:      name + ".f",
			Arguments: []reflect.Type{reflect.TypeFor[request]()},
			Result:    reflect.TypeFor[reply](),
		}
		checks, err := typeScriptFor([]inpage.Signature{signature}, map[string]string{name: name + ".js"})
		if err != nil {
			t.Fatal(err)
		}
		write(name+".js", source)
		write(name+".check.ts", checks)
	}

	output, err := exec.CommandContext(t.Context(), "../../node_modules/.bin/tsc", "-p", dir).CombinedOutput()
	for name := range modules {
		refused := strings.Contains(string(output), name+".check.ts")
		if refused != strings.HasPrefix(name, "bad_") {
			t.Errorf("%s: refused is %t (%v)\n%s", name, refused, err, output)
		}
	}
}
