package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sightline/internal/base/schema"
	"sightline/internal/e2e/testkit"
	"sightline/internal/mcp"
	"sightline/internal/page/drive"
	"sightline/internal/suite/checkfile"
)

// promises is the public interface, one line for each thing that a user's program may rely on.
// The promised Go names are those that the examples use, so compiling the examples checks them.
type promises []string

func (p *promises) add(format string, args ...any) { *p = append(*p, fmt.Sprintf(format, args...)) }

// shape adds a line for each type and word that each field takes. An input also promises that a field may be left out.
func (p *promises) shape(at string, s *schema.Schema, input bool) {
	if s == nil {
		return
	}
	for _, kind := range append(s.Types, s.Type) {
		if kind != "" && (kind != "object" || len(s.Properties) == 0) && (kind != "array" || s.Items == nil) {
			p.add("%s %s", at, kind)
		}
	}
	for _, word := range s.Enum {
		p.add("%s = %v", at, word)
	}
	for name, field := range s.Properties {
		if input && !slices.Contains(s.Required, name) {
			name += "?"
		}
		p.shape(at+"."+name, field, input)
	}
	for _, form := range s.AnyOf {
		p.shape(at, form, input)
	}
	p.shape(at+"[]", s.Items, input)
}

func (p *promises) routes(t *testing.T, service *testkit.Service) {
	type body struct {
		Content map[string]struct{ Schema *schema.Schema }
	}
	var document struct {
		Paths map[string]map[string]struct {
			Parameters  []struct{ Name string }
			RequestBody body
			Responses   map[string]body
		}
	}
	if err := json.Unmarshal(service.Do(t, "GET", "/openapi.json", nil).OK().Body, &document); err != nil {
		t.Fatal(err)
	}
	for path, methods := range document.Paths {
		for method, operation := range methods {
			route := strings.ToUpper(method) + " " + path
			p.shape(route+" in", operation.RequestBody.Content["application/json"].Schema, true)
			for _, parameter := range operation.Parameters {
				p.add("%s parameter %s", route, parameter.Name)
			}
			for status, response := range operation.Responses {
				if status != "default" {
					p.add("%s %s", route, status)
					p.shape(route+" out", response.Content["application/json"].Schema, false)
				}
			}
		}
	}
}

func (p *promises) tools(t *testing.T, service *testkit.Service) {
	transport := &sdk.StreamableClientTransport{Endpoint: testkit.Serve(t, mcp.Handler(service.Service, 1<<20))}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).
		Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	for tool, err := range session.Tools(t.Context(), nil) {
		var input schema.Schema
		if err != nil {
			t.Fatal(err)
		} else if encoded, _ := json.Marshal(tool.InputSchema); json.Unmarshal(encoded, &input) != nil {
			t.Fatalf("%s has no schema", tool.Name)
		}
		p.add("tool %s", tool.Name)
		p.shape("tool "+tool.Name+" in", &input, true)
	}
}

func (p *promises) commands(cmd *cobra.Command) {
	p.add("%s", cmd.CommandPath())
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		p.add("%s --%s %s", cmd.CommandPath(), flag.Name, flag.Value.Type())
		if flag.Shorthand != "" {
			p.add("%s -%s", cmd.CommandPath(), flag.Shorthand)
		}
	})
	for _, inner := range cmd.Commands() {
		p.commands(inner)
	}
}

func (p *promises) checkFiles(t *testing.T) {
	var file schema.Schema
	if encoded, err := checkfile.Schema(); err != nil || json.Unmarshal(encoded, &file) != nil {
		t.Fatal(err)
	}
	p.shape("check file", file.Defs["check"], true)
	for _, kind := range drive.CheckKinds() {
		for _, field := range kind.FieldsInCheck() {
			p.add("step %s %s", kind.Name, field)
		}
	}
}

// `make reference` adds to the recorded copy, and never takes from it.
func TestNothingPromisedHasGone(t *testing.T) {
	var now promises
	service := testkit.Start(t, nil)
	now.routes(t, service)
	now.tools(t, service)
	now.commands(new(app).root())
	now.checkFiles(t)
	path := testkit.Path("testdata", "promises", "interface.txt")
	written, _ := os.ReadFile(path)
	recorded := strings.FieldsFunc(string(written), func(r rune) bool { return r == '\n' || r == '\r' })
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(recorded, now))))
	if *update {
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if len(all) != len(recorded) {
		t.Errorf(
			"%d new names are not recorded; once released they are a promise, so be sure of them, and run `make reference`",
			len(all)-len(recorded),
		)
	}
	slices.Sort(now)
	for _, line := range recorded {
		// A field that was required may become optional.
		_, kept := slices.BinarySearch(now, line)
		if !kept && !slices.ContainsFunc(now, func(other string) bool { return relaxes(other, line) }) {
			t.Errorf("this has gone or changed, and programs may rely on it: %s", line)
		}
	}
}

func relaxes(now, before string) bool {
	return strings.Count(now, "?") > strings.Count(before, "?") &&
		strings.ReplaceAll(now, "?", "") == strings.ReplaceAll(before, "?", "")
}
