// Command signatures writes, as TypeScript, what Go expects of each in-page function, so that tsc can check it.
// Its argument is the folder of the JavaScript, which gets the file signatures.ts.
package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	// These two link every package that declares a function.
	_ "sightline/api"
	"sightline/internal/inpage"
	_ "sightline/internal/suite"
)

//go:embed prelude.ts
var prelude string

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: signatures FOLDER")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(folder string) error {
	files, err := moduleFiles(os.DirFS(folder))
	if err != nil {
		return err
	}
	checks, err := typeScriptFor(inpage.Signatures(), files)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "signatures.ts"), []byte(checks), 0o644)
}

// moduleFiles gives the path of each module, by its name.
func moduleFiles(folder fs.FS) (map[string]string, error) {
	files := map[string]string{}
	err := fs.WalkDir(folder, ".", func(file string, _ fs.DirEntry, err error) error {
		if name, isModule := strings.CutSuffix(path.Base(file), ".js"); isModule {
			files[name] = file
		}
		return err
	})
	return files, err
}

// typeScriptFor writes a call of each function with Go's arguments, and assigns what it gives to Go's result.
func typeScriptFor(signatures []inpage.Signature, files map[string]string) (string, error) {
	byName := func(a, b inpage.Signature) int { return cmp.Compare(a.Name, b.Name) }
	types := newDeclarations()
	imports := map[string]bool{}
	var calls strings.Builder

	for _, signature := range slices.SortedStableFunc(slices.Values(signatures), byName) {
		module, function, _ := strings.Cut(signature.Name, ".")
		file, ok := files[module]
		if !ok {
			return "", fmt.Errorf("there is no module for %s, which Go declares", signature.Name)
		}
		alias := strings.ReplaceAll(module, "-", "_") + "_js"
		imports[fmt.Sprintf("import * as %s from %q;\n", alias, "./"+file)] = true

		var arguments []string
		for _, argument := range signature.Arguments {
			arguments = append(arguments, "fromGo<"+types.nameOf(argument, sent)+">()")
		}
		result := types.nameOf(signature.Result, received)
		fmt.Fprintf(
			&calls,
			"toGo<%s>(await called(%s.%s)(%s));\n",
			result,
			alias,
			function,
			strings.Join(arguments, ", "),
		)
	}

	sortedImports := strings.Join(slices.Sorted(maps.Keys(imports)), "")
	return strings.Join([]string{sortedImports, prelude, types.text.String(), calls.String()}, "\n"), nil
}
