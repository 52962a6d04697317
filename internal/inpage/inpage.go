// Package inpage embeds the JavaScript that runs inside driven pages.
//
// The files are ordinary ES modules, so that tsc and Biome check them. A page cannot import from the binary,
// so this package rewrites each as an assignment to a registry. It understands the two forms that the files use:
// `import { a, b } from "../folder/x.js";` and `export` before a function or const.
//
// A module is known by its file's name, which is unique. The files in a folder beside it, of the same name, are loaded after it.
package inpage

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed js
var files embed.FS

// Registry is the global of the isolated world that holds the loaded modules.
const Registry = "__sightline"

type module struct {
	imports, exports []string
	// additions are the modules in the folder of its name.
	additions  []string
	definition string
}

var (
	importLine = regexp.MustCompile(`^import (\{[^}]*\}) from "[./\w]*/([\w-]+)\.js";\n`)
	exportHead = regexp.MustCompile(`^export (?:(?:async )?function\*?|const) (\w+)`)
)

// modules links each module when it is first needed, since the first page waits for that.
var modules = sync.OnceValue(func() map[string]func() module {
	all := map[string]func() module{}
	for _, file := range paths() {
		all[nameOf(file)] = sync.OnceValue(func() module {
			source, _ := files.ReadFile(file)
			m := link(nameOf(file), string(source))
			additions, _ := fs.Glob(files, strings.TrimSuffix(file, ".js")+"/*.js")
			for _, addition := range additions {
				m.additions = append(m.additions, nameOf(addition))
			}
			return m
		})
	}
	return all
})

func paths() []string {
	plain, _ := fs.Glob(files, "js/*/*.js")
	additions, _ := fs.Glob(files, "js/*/*/*.js")
	return append(plain, additions...)
}

func nameOf(file string) string { return strings.TrimSuffix(path.Base(file), ".js") }

// Has reports whether a function, written as module.name, is exported.
func Has(function string) bool {
	moduleName, name, _ := strings.Cut(strings.TrimPrefix(function, observedPrefix), ".")
	linked, ok := modules()[moduleName]
	return ok && slices.Contains(linked().exports, name)
}

func link(name, source string) module {
	var m module
	var body strings.Builder
	for rest := strings.ReplaceAll(source, "\r\n", "\n"); rest != ""; {
		if match := importLine.FindStringSubmatch(rest); match != nil {
			fmt.Fprintf(&body, "const %s = %s[%q];\n", match[1], Registry, match[2])
			m.imports, rest = append(m.imports, match[2]), rest[len(match[0]):]
			continue
		}
		var line string
		line, rest, _ = strings.Cut(skipDocComment(rest), "\n")
		if match := exportHead.FindStringSubmatch(line); match != nil {
			m.exports, line = append(m.exports, match[1]), strings.TrimPrefix(line, "export ")
		}
		body.WriteString(line + "\n")
	}
	m.definition = fmt.Sprintf(
		"%s[%q] ??= (() => {\"use strict\";\n%sreturn {%s};})();\n",
		Registry,
		name,
		&body,
		strings.Join(m.exports, ","),
	)
	return m
}

// skipDocComment leaves out the JSDoc that source begins with, which a page has no use for.
func skipDocComment(source string) string {
	if strings.HasPrefix(strings.TrimLeft(source, " "), "/**") {
		_, source, _ = strings.Cut(source, "*/")
	}
	return source
}

// Load returns the script that defines a module and its imports, leaving out those in loaded and adding the rest to it.
func Load(name string, loaded map[string]bool) string {
	if inner, ok := strings.CutPrefix(name, observedPrefix); ok && !loaded[name] {
		loaded[name] = true
		wrapper := fmt.Sprintf("%[1]s[%[2]q] ??= %[1]s.observed.wrap(%[1]s[%[3]q]);\n", Registry, name, inner)
		return Load("observed", loaded) + Load(inner, loaded) + wrapper
	}
	linked, ok := modules()[name]
	if !ok || loaded[name] {
		return ""
	}
	m := linked()
	loaded[name] = true
	var script strings.Builder
	for _, dependency := range m.imports {
		script.WriteString(Load(dependency, loaded))
	}
	script.WriteString(m.definition)
	for _, addition := range m.additions {
		script.WriteString(Load(addition, loaded))
	}
	return script.String()
}

// Private returns an expression whose value is the named module, with a registry that the page cannot see.
// It is how code enters the page's own world.
func Private(name string) string {
	return fmt.Sprintf(
		"(() => { const %s = {__proto__: null};\n%sreturn %[1]s[%[3]q]; })()",
		Registry,
		Load(name, map[string]bool{}),
		name,
	)
}

const observedPrefix = "observed:"

// Observed names the form of a function that js/dom/observed.js wraps. That takes a lease of refs before its arguments.
func Observed(function string) string { return observedPrefix + function }
