// Package inpage embeds the JavaScript that runs inside driven pages.
//
// The files in js are ordinary ES modules, so that tsc and Biome check them. A page cannot import from the binary,
// so go generate has esbuild compile each to a script in bundle, which adds the module to a registry.
//
// A module is known by its file's name, which is unique.
// The files in a folder beside it, of the same name, are loaded after it.
package inpage

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"
)

//go:generate go run ./generate

//go:embed bundle
var bundle embed.FS

// Registry is the global of the isolated world that holds the loaded modules.
const Registry = "__sightline"

const observedPrefix = "observed:"

type module struct {
	imports, exports []string
	// additions are the modules in the folder of its name.
	additions  []string
	definition string
}

// modules holds each *module that has been needed so far, by its name.
var modules sync.Map

// lookUp gives nil if there is no such module.
func lookUp(name string) *module {
	if known, ok := modules.Load(name); ok {
		return known.(*module)
	}
	script, err := bundle.ReadFile("bundle/" + name + ".js")
	if err != nil {
		return nil
	}
	m := parse(string(script))
	modules.Store(name, m)
	return m
}

// parse reads a generated script: a line that says so, three lines that each list names after a word, and the code.
func parse(script string) *module {
	_, rest, _ := strings.Cut(script, "\n")
	nextList := func() []string {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		return strings.Fields(line)[1:]
	}
	m := &module{}
	m.imports = nextList()
	m.exports = nextList()
	m.additions = nextList()
	m.definition = rest
	return m
}

// Has reports whether a function, written as module.name, is exported.
func Has(function string) bool {
	moduleName, name, _ := strings.Cut(strings.TrimPrefix(function, observedPrefix), ".")
	m := lookUp(moduleName)
	return m != nil && slices.Contains(m.exports, name)
}

// Observed names the form of a function that js/dom/observed.js wraps. That takes a lease of refs before its arguments.
func Observed(function string) string { return observedPrefix + function }

// Load returns the script that defines a module and its imports.
// It leaves out those in loaded, and adds the rest to it.
func Load(name string, loaded map[string]bool) string {
	var script strings.Builder
	load(&script, name, loaded)
	return script.String()
}

func load(script *strings.Builder, name string, loaded map[string]bool) {
	if loaded[name] {
		return
	}
	loaded[name] = true

	if inner, ok := strings.CutPrefix(name, observedPrefix); ok {
		load(script, "observed", loaded)
		load(script, inner, loaded)
		fmt.Fprintf(script, "%[1]s[%[2]q] ??= %[1]s.observed.wrap(%[1]s[%[3]q]);\n", Registry, name, inner)
		return
	}

	m := lookUp(name)
	if m == nil {
		return
	}
	for _, dependency := range m.imports {
		load(script, dependency, loaded)
	}
	script.WriteString(m.definition)
	for _, addition := range m.additions {
		load(script, addition, loaded)
	}
}

// Private returns an expression whose value is the named module, with a registry that the page cannot see.
// It is how code enters the page's own world.
func Private(name string) string {
	definitions := Load(name, map[string]bool{})
	return fmt.Sprintf(
		"(() => { const %[1]s = {__proto__: null};\n%[2]sreturn %[1]s[%[3]q]; })()",
		Registry,
		definitions,
		name,
	)
}
