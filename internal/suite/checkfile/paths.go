package checkfile

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"sightline/internal/base/userfile"
	"sightline/internal/page/drive"
)

// beside finds a path relative to the check's file or, failing that, to the working folder.
func (r *reader) beside(path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if near := filepath.Join(filepath.Dir(r.path), path); !filepath.IsAbs(path) && (exists(near) || !exists(path)) {
		return near
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// localize resolves a check's addresses and paths, and returns the files that it refers to.
func (r *reader) localize(c *Check) (referred []string) {
	input := c.Input
	failAt := func(path, format string, args ...any) {
		r.fail(&yaml.Node{Line: cmp.Or(r.at[path], c.Line)}, format, args...)
	}
	steps, _ := input["steps"].([]any)
	navigates := false
	for i, step := range steps {
		fields, _ := step.(map[string]any)
		action, _ := fields["action"].(string)
		if address, ok := fields["url"].(string); ok && drive.KindOf(action).Loads {
			fields["url"] = r.onBase(address)
			if isPath(address) && r.BaseURL == "" && !navigates && !userfile.NamesPage(input) {
				failAt("steps."+strconv.Itoa(i), needsBase, quote(address))
			}
			navigates = true
		}
		files, _ := fields["files"].([]any)
		for j, file := range files {
			if path, ok := file.(string); ok {
				files[j], referred = r.beside(path), append(referred, r.beside(path))
			}
		}
		if err := userfile.Localize(map[string]any{"steps": []any{step}}); err != nil {
			failAt("steps."+strconv.Itoa(i)+".files", "%v", err)
		}
	}
	if address, ok := input["url"].(string); ok && r.BaseURL == "" && isLocalPage(r.beside(strings.TrimPrefix(address, "file://"))) && input["file_path"] == nil {
		delete(input, "url")
		input["file_path"] = strings.TrimPrefix(address, "file://")
	} else if ok && r.BaseURL == "" && isPath(address) {
		failAt("url", needsBase, quote(address))
	} else if ok || !userfile.NamesPage(input) && !navigates && r.BaseURL != "" {
		input["url"] = r.onBase(address)
	}
	for _, name := range []string{"file_path", "project_root"} {
		if path, ok := input[name].(string); ok {
			input[name], _ = filepath.Abs(r.beside(path))
			if !exists(r.beside(path)) {
				failAt(name, "%s does not exist", r.beside(path))
			}
		}
	}
	path, isPath := input["storage_state"].(string)
	if isPath {
		path = r.beside(path)
	} else if input["storage_state"] == nil && !sameFile(r.StorageState, r.path) {
		path = r.StorageState
	}
	if path == "" {
		return referred
	} else if delete(input, "storage_state"); isCheckFile(path) {
		c.login = path
		return referred
	}
	login := map[string]any{"storage_state": path}
	if err := userfile.Localize(login); err != nil {
		failAt("storage_state", "%v", err)
	}
	input["storage_state"] = login["storage_state"]
	return append(referred, path)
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

func sameFile(a, b string) bool {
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
	if r.BaseURL == "" || err != nil {
		return address
	} else if address == "" {
		return r.BaseURL
	} else if !isPath(address) && (!bareWord.MatchString(address) || strings.HasPrefix(address, "localhost")) {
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
