// Package inpage embeds the JavaScript that runs inside driven pages.
//
// The files are ordinary ES modules, so that tsc and Biome check them. A page cannot import from the binary,
// so this package rewrites each as an assignment to a registry. It understands the two forms that the files use:
// `import { a, b } from "./x.js";` and `export` before a function or const.
package inpage

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"sync"
)

//go:embed js
var files embed.FS

// Registry is the global of the isolated world that holds the loaded modules.
const Registry = "__sightline"

type module struct {
	imports    []string
	definition string
}

var (
	importLine = regexp.MustCompile(`(?m)^import (\{[^}]*\}) from "\./(?:[\w-]+/)?([\w-]+)\.js";$`)
	exportLine = regexp.MustCompile(`(?m)^export ((?:async )?function\*?|const) (\w+)`)
	docComment = regexp.MustCompile(`(?m)^\s*/\*\*(?:[^*]|\*+[^*/])*\*+/$`)
)

var modules = sync.OnceValue(func() map[string]module {
	all := map[string]module{}
	_ = fs.WalkDir(files, "js", func(path string, entry fs.DirEntry, _ error) error {
		if name, ok := strings.CutSuffix(entry.Name(), ".js"); ok {
			source, _ := files.ReadFile(path)
			all[name] = link(name, string(source))
		}
		return nil
	})
	return all
})

func link(name, source string) module {
	var m module
	var exports []string
	source = strings.ReplaceAll(source, "\r\n", "\n")
	for _, match := range importLine.FindAllStringSubmatch(source, -1) {
		m.imports = append(m.imports, match[2])
	}
	for _, match := range exportLine.FindAllStringSubmatch(source, -1) {
		exports = append(exports, match[2])
	}
	source = importLine.ReplaceAllString(source, `const $1 = `+Registry+`["$2"];`)
	source = exportLine.ReplaceAllString(source, "$1 $2")
	source = docComment.ReplaceAllString(source, "")
	m.definition = fmt.Sprintf("%s[%q] ??= (() => {\"use strict\";\n%s\nreturn {%s};})();\n",
		Registry, name, source, strings.Join(exports, ","))
	return m
}

// Load returns the script that defines a module and its imports, leaving out those in loaded and adding the rest to it.
func Load(name string, loaded map[string]bool) string {
	if loaded[name] {
		return ""
	}
	m, ok := modules()[name]
	if !ok {
		panic("inpage: no module " + name)
	}
	loaded[name] = true
	var script strings.Builder
	for _, dependency := range m.imports {
		script.WriteString(Load(dependency, loaded))
	}
	return script.String() + m.definition
}

// Private returns an expression whose value is the named module, with a registry that the page cannot see.
// It is how code enters the page's own world.
func Private(name string) string {
	return fmt.Sprintf("(() => { const %s = {__proto__: null};\n%sreturn %[1]s[%[3]q]; })()", Registry, Load(name, map[string]bool{}), name)
}
