// Command generate compiles the modules in ./js to the scripts in ./bundle, which package inpage embeds.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

func main() {
	if err := generate("js", "bundle"); err != nil {
		fmt.Fprintln(os.Stderr, "compiling the in-page JavaScript:", err)
		os.Exit(1)
	}
}

// generate leaves exactly one script for each module in the output folder. It touches only those that differ.
func generate(sourceDir, outputDir string) error {
	scripts, err := compileAll(sourceDir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(outputDir, 0o755); err != nil {
		return err
	}

	existing, err := os.ReadDir(outputDir)
	if err != nil {
		return err
	}
	for _, entry := range existing {
		if _, wanted := scripts[entry.Name()]; wanted {
			continue
		}
		if err := os.Remove(filepath.Join(outputDir, entry.Name())); err != nil {
			return err
		}
	}

	for name, script := range scripts {
		if err := writeIfChanged(filepath.Join(outputDir, name), script); err != nil {
			return err
		}
	}
	return nil
}

func writeIfChanged(path string, content []byte) error {
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if bytes.Equal(old, content) {
		return nil
	}
	return os.WriteFile(path, content, 0o644)
}
