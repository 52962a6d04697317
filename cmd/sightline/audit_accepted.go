package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/audit"
	"sightline/internal/page/drive"
	"sightline/internal/suite/accepted"
)

// acceptedFile is the file of the issues that do not fail an audit. Without a path, it does nothing.
type acceptedFile struct {
	path   string
	update bool
	file   accepted.File
	// folder is the file's, as an absolute path.
	folder string
}

func (f *acceptedFile) read() (err error) {
	if f.path == "" && f.update {
		return fault.New(fault.Invalid, "--update writes the file that --accepted names; give that too")
	}
	if f.path == "" {
		return nil
	}
	f.folder, err = filepath.Abs(filepath.Dir(f.path))
	if err != nil {
		return err
	}

	_, err = os.Stat(f.path)
	if !errors.Is(err, fs.ErrNotExist) {
		f.file, err = accepted.Read(f.path)
		return err
	}
	if f.update {
		return nil
	}
	return fault.New(
		fault.Invalid,
		"%s does not exist; add --update to write it from the issues that there are now",
		f.path,
	)
}

// addKnown adds a page's accepted issues to the input of its audit, and returns the page's name in the file.
func (f *acceptedFile) addKnown(input map[string]any, address string) (page string) {
	if f.path == "" {
		return ""
	}
	page = pageNameOfAddress(address)
	if file, isFile := input["file_path"].(string); isFile {
		page = f.pageNameOfFile(file)
	}
	// Even an empty list asks for the keys.
	input["known"] = append([]string{}, f.file.Pages[page]...)
	return page
}

func (f *acceptedFile) pageNameOfFile(file string) string {
	// On Windows, no relative path leads to another drive.
	if relative, err := filepath.Rel(f.folder, file); err == nil {
		file = relative
	}
	return filepath.ToSlash(file)
}

// pageNameOfAddress leaves out the host, which differs between a laptop and CI.
func pageNameOfAddress(address string) string {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	address = scrub.Address(address)
	name, err := url.Parse(address)
	if err != nil {
		return address
	}
	name.Scheme = ""
	name.User = nil
	name.Host = ""
	return "/" + strings.TrimPrefix(name.String(), "/")
}

// accept replaces the issues of the pages that were audited in full, and keeps those of the others.
func (f *acceptedFile) accept(results []auditedPage) error {
	found := map[string][]string{}
	incomplete := 0
	for _, result := range results {
		switch report := result.Report; {
		case report == nil:
			// Its error is reported by itself.
		case len(report.Incomplete) > 0:
			incomplete++
		default:
			found[result.name] = append(found[result.name], keysOf(report)...)
		}
	}
	pages := map[string][]string{}
	maps.Copy(pages, f.file.Pages)
	maps.Copy(pages, found)
	f.file.Pages = pages

	if err := f.file.Write(f.path); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "wrote %s; accepted issues: %d\n", f.path, f.file.Count())
	if incomplete > 0 {
		fmt.Fprintf(os.Stderr, "nothing was accepted for the pages whose audits are incomplete: %d\n", incomplete)
		return errVerdict
	}
	return nil
}

func keysOf(report *audit.Report) []string {
	if report.Keys == nil {
		return nil
	}
	return slices.Concat(report.Keys.Known, report.Keys.New)
}

// currentAddress is that of the page which a session shows.
func currentAddress(ctx context.Context, caller action.Caller, session string) (string, error) {
	reply, err := call(ctx, caller, "tabs", session, map[string]any{})
	if err != nil {
		return "", err
	}
	var list drive.TabList
	if err := json.Unmarshal(reply.JSON, &list); err != nil {
		return "", err
	}
	for _, tab := range list.Tabs {
		if tab.Current {
			return tab.URL, nil
		}
	}
	return "", fault.New(fault.NotFound, "the session shows no page")
}
