package main

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
	"sightline/internal/page/drive"
)

// accepted is a file of the issues that do not fail an audit: for each page, their keys. Without a path, it does nothing.
type accepted struct {
	path   string
	update bool
	pages  map[string][]string
}

func (f *accepted) read() error {
	if f.path == "" && f.update {
		return fault.New(fault.Invalid, "--update writes the file that --accepted names; give that too")
	} else if f.path == "" {
		return nil
	}
	if _, err := os.Stat(f.path); !errors.Is(err, fs.ErrNotExist) {
		return userfile.ReadJSON(f.path, &f.pages)
	} else if !f.update {
		return fault.New(
			fault.Invalid,
			"%s does not exist; add --update to write it from the issues that there are now",
			f.path,
		)
	}
	return nil
}

// tell adds a page's accepted issues to the input of its audit, and returns the page's name in the file.
func (f *accepted) tell(input map[string]any, address string) (page string) {
	if f.path == "" {
		return ""
	}
	page = f.pageName(input, address)
	input["known"] = append([]string{}, f.pages[page]...)
	return page
}

// pageName leaves out the host, which differs between a laptop and CI, and names a file from the folder of this one.
func (f *accepted) pageName(input map[string]any, address string) string {
	if file, ok := input["file_path"].(string); ok {
		dir, _ := filepath.Abs(filepath.Dir(f.path))
		if relative, err := filepath.Rel(dir, file); err == nil {
			file = relative
		}
		return filepath.ToSlash(file)
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(scrub.Address(address))
	if err != nil {
		return scrub.Address(address)
	}
	parsed.Scheme, parsed.User, parsed.Host = "", nil, ""
	return "/" + strings.TrimPrefix(parsed.String(), "/")
}

// write replaces the issues of the pages that were audited, and keeps those of the others.
func (f *accepted) write(results []audited) (count int, err error) {
	now := map[string][]string{}
	for _, result := range results {
		if result.Report != nil && result.Report.Keys != nil {
			now[result.page] = slices.Concat(now[result.page], result.Report.Keys.Known, result.Report.Keys.New)
		}
	}
	for page, keys := range f.pages {
		if _, wasAudited := now[page]; !wasAudited {
			now[page] = keys
		}
	}
	for page, keys := range now {
		now[page] = slices.Compact(slices.Sorted(slices.Values(keys)))
		if count += len(now[page]); len(keys) == 0 {
			delete(now, page)
		}
	}
	encoded, err := json.Marshal(now, json.Deterministic(true), jsontext.WithIndent("  "))
	if err == nil {
		err = os.WriteFile(f.path, append(encoded, '\n'), 0o644)
	}
	if err != nil {
		return 0, fault.New(fault.Invalid, "%v", err)
	}
	return count, nil
}

// currentAddress is that of the page which a session shows.
func currentAddress(ctx context.Context, caller action.Caller, session string) (string, error) {
	reply, err := call(ctx, caller, "tabs", session, map[string]any{})
	var list drive.TabList
	if err == nil {
		err = json.Unmarshal(reply.JSON, &list)
	}
	for _, tab := range list.Tabs {
		if tab.Current {
			return tab.URL, nil
		}
	}
	return "", err
}
