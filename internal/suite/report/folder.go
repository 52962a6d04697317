package report

import (
	"bytes"
	"os"
	"path/filepath"

	"sightline/internal/base/fault"
	"sightline/internal/base/userfile"
)

// Destination is where the reports of a run go. Either part may be empty.
type Destination struct {
	// JUnit is a file, and Folder gets the page, the JSON and their files.
	JUnit, Folder string
}

// output is one report's file.
type output struct {
	path   string
	kind   userfile.Kind
	encode func(Run) ([]byte, error)
}

func kindWith(name, mark string) userfile.Kind {
	return userfile.Kind{Name: name, Begins: func(start []byte) bool { return bytes.Contains(start, []byte(mark)) }}
}

var (
	junitKind = kindWith("a JUnit report", "<testsuite")
	htmlKind  = kindWith("a report of Sightline's", "<title>Sightline checks")
	jsonKind  = kindWith("a report of Sightline's", `"verdict"`)
)

func (d Destination) outputs() []output {
	var all []output
	if d.JUnit != "" {
		all = append(all, output{path: d.JUnit, kind: junitKind, encode: Run.JUnit})
	}
	if d.Folder != "" {
		all = append(all,
			output{path: filepath.Join(d.Folder, "index.html"), kind: htmlKind, encode: Run.HTML},
			output{path: filepath.Join(d.Folder, "report.json"), kind: jsonKind, encode: Run.JSON},
		)
	}
	return all
}

// Paths lists the files and folders that a run writes, which are then neither checks nor changes to watch for.
func (d Destination) Paths() []string {
	var paths []string
	for _, out := range d.outputs() {
		paths = append(paths, out.path)
	}
	if d.Folder != "" {
		paths = append(paths, filepath.Join(d.Folder, filesFolder))
	}
	return paths
}

// prepare touches nothing unless every file that it would replace is a report.
func (d Destination) prepare() error {
	for _, out := range d.outputs() {
		if err := out.kind.CheckReplaceable(out.path); err != nil {
			return err
		}
	}
	if d.Folder == "" {
		return nil
	}
	if err := os.RemoveAll(filepath.Join(d.Folder, filesFolder)); err != nil {
		return fault.New(fault.Invalid, "the report cannot be written: %v", err)
	}
	return nil
}

// Clear empties the reports before a run, since those of an earlier one must not stand for it if it is killed.
func (d Destination) Clear() error {
	if err := d.prepare(); err != nil {
		return err
	}
	for _, out := range d.outputs() {
		// The reader of a pipe would take an empty write for the report.
		if info, err := os.Stat(out.path); err == nil && !info.Mode().IsRegular() {
			continue
		}
		if err := userfile.Write(out.path, nil); err != nil {
			return err
		}
	}
	return nil
}

// Write saves the reports of a run.
func (d Destination) Write(run Run) error {
	if err := d.prepare(); err != nil {
		return err
	}
	for _, out := range d.outputs() {
		data, err := out.encode(run)
		if err != nil {
			return err
		}
		if err := userfile.Write(out.path, data); err != nil {
			return err
		}
	}

	if d.Folder == "" {
		return nil
	}
	for _, f := range run.files() {
		if err := userfile.Write(filepath.Join(d.Folder, f.Path), f.Data); err != nil {
			return err
		}
	}
	return nil
}
