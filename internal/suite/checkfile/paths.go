package checkfile

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sightline/internal/base/userfile"
	"sightline/internal/check"
	"sightline/internal/page/drive"
)

// beside finds a path relative to the check's file or, failing that, to the working folder.
func (r *reader) beside(path string) string { return besideFile(r.path, path) }

func besideFile(file, path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if near := filepath.Join(filepath.Dir(file), path); !filepath.IsAbs(path) && (exists(near) || !exists(path)) {
		return near
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// localizeSteps resolves the steps' addresses and paths. It reports whether they need no first page.
func (r *reader) localizeSteps(input map[string]any) (standAlone bool) {
	steps := stepsOf(input)
	navigates, onlyRequests := false, len(steps) > 0
	for _, step := range steps {
		action, _ := step.fields["action"].(string)
		loads := drive.KindOf(action).Loads
		onlyRequests = onlyRequests && action == "http"
		if address, ok := step.fields["url"].(string); ok && (loads || action == "http") {
			step.fields["url"] = r.onBase(address)
			if isPath(address) && r.BaseURL == "" && !navigates && !userfile.NamesPage(input) {
				r.failAt(step.path, needsBase, quote(address))
			}
			navigates = navigates || loads && !strings.HasPrefix(step.path, "teardown")
		}
		refer := func(written any) any {
			path, ok := written.(string)
			if !ok {
				return written
			}
			path = besideFile(r.in[step.path], path)
			r.referred = append(r.referred, path)
			return path
		}
		field := ".files"
		files, _ := step.fields["files"].([]any)
		for i := range files {
			files[i] = refer(files[i])
		}
		if archive := step.fields["har"]; archive != nil {
			field, step.fields["har"] = ".har", refer(archive)
		}
		if err := userfile.Localize(map[string]any{"steps": []any{step.fields}}); err != nil {
			r.failAt(step.path+field, "%v", err)
		}
	}
	return navigates || onlyRequests
}

// localize resolves a check's addresses and paths.
func (r *reader) localize(c *Check) {
	input := c.Input
	standAlone := r.localizeSteps(input)
	if address, ok := input["url"].(string); ok && r.BaseURL == "" &&
		isLocalPage(r.beside(strings.TrimPrefix(address, "file://"))) &&
		input["file_path"] == nil {
		delete(input, "url")
		input["file_path"] = strings.TrimPrefix(address, "file://")
	} else if ok &&
		r.BaseURL == "" &&
		isPath(address) {
		r.failAt("url", needsBase, quote(address))
	} else if ok ||
		!userfile.NamesPage(input) && !standAlone && r.BaseURL != "" {
		input["url"] = r.onBase(address)
	}
	for _, name := range []string{"file_path", "project_root"} {
		if path, ok := input[name].(string); ok {
			input[name], _ = filepath.Abs(r.beside(path))
			if !exists(r.beside(path)) {
				r.failAt(name, "%s does not exist", r.beside(path))
			} else if name == "file_path" {
				r.uses(r.beside(path))
			}
		}
	}
	path, isPath := input["storage_state"].(string)
	if isPath {
		path = r.beside(path)
	} else if input["storage_state"] == nil && !SameFile(r.StorageState, r.path) {
		path = r.StorageState
	}
	if path == "" {
		return
	} else if delete(input, "storage_state"); isCheckFile(path) {
		c.login = path
		return
	}
	login := map[string]any{"storage_state": path}
	if err := userfile.Localize(login); err != nil {
		r.failAt("storage_state", "%v", err)
	}
	input["storage_state"] = login["storage_state"]
	r.referred = append(r.referred, path)
}

const needsBase = "%s is a path, and there is no such file; give --base-url, or a whole address"

func isLocalPage(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && filepath.Ext(path) != ""
}

func isCheckFile(path string) bool {
	var fields map[string]any
	ending := strings.ToLower(filepath.Ext(path))
	return ending == ".yaml" || ending == ".yml" || userfile.ReadJSON(path, &fields) == nil && fields["steps"] != nil
}

// SameFile reports two paths of one file.
func SameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, other := os.Stat(b)
	return err == nil && other == nil && os.SameFile(first, second)
}

// A host has a dot or a port, so a bare word is a path.
var bareWord = regexp.MustCompile(`^[\w-]+(?:[/?#]|$)`)

func isPath(address string) bool {
	_, alone := drive.Address(address, "")
	_, onSite := drive.Address(address, "http://localhost")
	return alone != nil && onSite == nil
}

// onBase resolves a path against the base URL, which stands for a folder whether or not it ends in a slash.
func (r *reader) onBase(address string) string {
	base, err := url.Parse(r.BaseURL)
	address = strings.TrimSpace(address)
	// A saved value may be a whole address.
	if r.BaseURL == "" || err != nil ||
		slices.ContainsFunc(
			r.saved,
			func(name string) bool { return strings.HasPrefix(address, check.Placeholder(name)) },
		) {
		return address
	} else if address == "" {
		return r.BaseURL
	} else if !isPath(address) &&
		(!bareWord.MatchString(address) || strings.HasPrefix(address, "localhost")) {
		return address
	}
	if filepath.Ext(base.Path) == "" {
		base = base.JoinPath("/")
	}
	if resolved, err := base.Parse(address); err == nil {
		return resolved.String()
	}
	return address
}
