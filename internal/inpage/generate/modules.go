package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-json-experiment/json"
)

// module is one source file. It is known by its file's name, without the folder.
type module struct {
	name string
	// path is absolute, and label is the same from the source folder on.
	path, label string
	imports     []string
	exports     []string
	// additions are the modules in the folder of its own name, which are loaded after it.
	additions []string
}

// metafile is the part of esbuild's report that says what each file imports and exports.
type metafile struct {
	Outputs map[string]struct {
		EntryPoint string   `json:"entryPoint"`
		Exports    []string `json:"exports"`
		Imports    []struct {
			Path string `json:"path"`
		} `json:"imports"`
	} `json:"outputs"`
}

func moduleName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".js") }

// findModules lists the source files under an absolute path, apart from tests.
func findModules(root string) (map[string]*module, error) {
	modules := map[string]*module{}
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".js") || strings.HasSuffix(path, ".test.js") {
			return err
		}
		name := moduleName(path)
		label := filepath.ToSlash(strings.TrimPrefix(path, root+string(filepath.Separator)))
		if other, taken := modules[name]; taken {
			return fmt.Errorf("%s and %s have the same name, and a module is known by that alone", other.label, label)
		}
		modules[name] = &module{name: name, path: path, label: label}
		return nil
	})
	if err != nil {
		return nil, err
	}

	for _, m := range modules {
		folder := filepath.Dir(m.path)
		if owner, ok := modules[filepath.Base(folder)]; ok && owner.path == folder+".js" {
			owner.additions = append(owner.additions, m.name)
			slices.Sort(owner.additions)
		}
	}
	return modules, nil
}

// readInterfaces has esbuild fill in each module's imports and exports.
func readInterfaces(root string, modules map[string]*module) error {
	options := api.BuildOptions{AbsWorkingDir: root, Outdir: "unwritten", Format: api.FormatESModule, Metafile: true}
	for _, m := range modules {
		options.EntryPoints = append(options.EntryPoints, m.path)
	}
	result := api.Build(options)
	if err := errorOf(result); err != nil {
		return err
	}
	var report metafile
	if err := json.Unmarshal([]byte(result.Metafile), &report); err != nil {
		return err
	}

	for _, output := range report.Outputs {
		m := modules[moduleName(output.EntryPoint)]
		m.exports = output.Exports
		for _, imported := range output.Imports {
			target, ok := modules[moduleName(imported.Path)]
			if !ok || target.path != filepath.Join(filepath.Dir(m.path), imported.Path) {
				return fmt.Errorf("%s imports %s, which is missing", m.label, imported.Path)
			}
			if !slices.Contains(m.imports, target.name) {
				m.imports = append(m.imports, target.name)
			}
		}
	}
	return nil
}

// checkNoCycle follows the imports of the last module of a chain. A module takes its imports when it is defined,
// so they must all be defined before it.
func checkNoCycle(modules map[string]*module, chain []string, cleared map[string]bool) error {
	name := chain[len(chain)-1]
	if cleared[name] {
		return nil
	}
	if slices.Contains(chain[:len(chain)-1], name) {
		return fmt.Errorf("the imports form a cycle: %s", strings.Join(chain, " > "))
	}
	for _, imported := range modules[name].imports {
		if err := checkNoCycle(modules, append(chain, imported), cleared); err != nil {
			return err
		}
	}
	cleared[name] = true
	return nil
}

func errorOf(result api.BuildResult) error {
	if len(result.Errors) == 0 {
		return nil
	}
	messages := api.FormatMessages(result.Errors, api.FormatMessagesOptions{Kind: api.ErrorMessage})
	return errors.New(strings.Join(messages, ""))
}
