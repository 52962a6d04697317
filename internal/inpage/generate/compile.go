package main

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// registry is inpage.Registry. That package cannot be imported here, since it does not compile without the output.
const registry = "__sightline"

// compileAll gives the script of each module, by its file's name.
func compileAll(sourceDir string) (map[string][]byte, error) {
	root, err := filepath.Abs(sourceDir)
	if err != nil {
		return nil, err
	}
	modules, err := findModules(root)
	if err != nil {
		return nil, err
	}
	if err := readInterfaces(root, modules); err != nil {
		return nil, err
	}

	scripts := map[string][]byte{}
	cleared := map[string]bool{}
	for name, m := range modules {
		if err := checkNoCycle(modules, []string{name}, cleared); err != nil {
			return nil, err
		}
		script, err := compile(root, m, modules)
		if err != nil {
			return nil, err
		}
		scripts[name+".js"] = script
	}
	return scripts, nil
}

// compile turns a module into a script that adds its exports to the registry, and takes its imports from there.
// So a document gets each module once, when it is first needed, and all that import one share its state.
func compile(root string, m *module, modules map[string]*module) ([]byte, error) {
	exports := strings.Join(m.exports, ", ")
	entry := fmt.Sprintf("import { %s } from %q; __exports = { %s };", exports, "./"+m.label, exports)
	result := api.Build(api.BuildOptions{
		AbsWorkingDir: root,
		Stdin:         &api.StdinOptions{Contents: entry, ResolveDir: root},
		Bundle:        true,
		Format:        api.FormatESModule,
		Charset:       api.CharsetUTF8,
		// Names are kept, for the stack traces. The project's settings for tsc must not change the output.
		MinifyWhitespace: true,
		TsconfigRaw:      "{}",
		Plugins:          []api.Plugin{importsFromRegistry(m, modules)},
	})
	if err := errorOf(result); err != nil {
		return nil, err
	}

	var script bytes.Buffer
	fmt.Fprintf(&script, "// Code generated from %s by go generate. DO NOT EDIT.\n", m.label)
	fmt.Fprintln(&script, strings.TrimSpace("//imports "+strings.Join(m.imports, " ")))
	fmt.Fprintln(&script, strings.TrimSpace("//exports "+strings.Join(m.exports, " ")))
	fmt.Fprintln(&script, strings.TrimSpace("//additions "+strings.Join(m.additions, " ")))
	fmt.Fprintf(&script, `%s[%q]??=(()=>{"use strict";`, registry, m.name)
	fmt.Fprintf(&script, "const __import=(module,name)=>%s[module][name];let __exports;\n", registry)
	script.Write(result.OutputFiles[0].Contents)
	script.WriteString("return __exports})();\n")
	return script.Bytes(), nil
}

// importsFromRegistry stands in for each module that one imports. esbuild drops the names that are not used.
func importsFromRegistry(importer *module, modules map[string]*module) api.Plugin {
	const namespace = "registry"
	resolve := func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		name := moduleName(args.Path)
		if name == importer.name {
			return api.OnResolveResult{Path: importer.path}, nil
		}
		return api.OnResolveResult{Path: name, Namespace: namespace}, nil
	}
	load := func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		var source strings.Builder
		for _, name := range modules[args.Path].exports {
			fmt.Fprintf(&source, "export const %s = /* @__PURE__ */ __import(%q, %q);\n", name, args.Path, name)
		}
		return api.OnLoadResult{Contents: new(source.String())}, nil
	}
	return api.Plugin{Name: namespace, Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "."}, resolve)
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: namespace}, load)
	}}
}
