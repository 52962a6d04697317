package checkfile

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sightline/internal/base/userfile"
	"sightline/internal/base/weburl"
	"sightline/internal/check"
	"sightline/internal/page/drive"
)

const needsBase = "%s is a path, and there is no such file; give --base-url, or a whole address"

// beside finds a path relative to the file that it is written in or, failing that, to the working folder.
func beside(file, written string) string {
	path := filepath.FromSlash(strings.ReplaceAll(written, `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	near := filepath.Join(filepath.Dir(file), path)
	if !exists(near) && exists(path) {
		return path
	}
	return near
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// SameFile reports two paths of one file.
func SameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// localize resolves a check's addresses and paths.
func (r *reader) localize(c *Check) {
	steps := stepsOf(c.Input)
	hasPage := userfile.NamesPage(c.Input)
	for _, step := range steps {
		r.resolveAddress(step, hasPage)
		r.readFilesOf(step)
		hasPage = hasPage || step.opensPage()
	}

	onlyRequests := len(steps) > 0 &&
		!slices.ContainsFunc(steps, func(step writtenStep) bool { return !step.isRequest() })
	if !hasPage && !onlyRequests && r.BaseURL != "" {
		c.Input["url"] = r.BaseURL
	}
	r.resolvePage(c.Input)
	r.resolveLogin(c)
}

func (s writtenStep) isRequest() bool { return s.text("action") == "http" }

func (s writtenStep) loads() bool { return drive.KindOf(s.text("action")).Loads }

func (s writtenStep) opensPage() bool { return s.loads() && s.phase != "teardown" }

// resolveAddress puts a step's path on the base URL. With none, a page that is open by then will do.
func (r *reader) resolveAddress(step writtenStep, hasPage bool) {
	address, isGiven := step.fields["url"].(string)
	goesThere := step.loads() || step.isRequest()
	if !isGiven || !goesThere {
		return
	}
	step.fields["url"] = r.onBase(address)
	if isPath(address) && r.BaseURL == "" && !hasPage {
		r.failAt(step.path, needsBase, quote(address))
	}
}

// readFilesOf replaces the paths of a step's uploads and of its HAR by their contents.
func (r *reader) readFilesOf(step writtenStep) {
	resolve := func(value any) any {
		written, isPath := value.(string)
		if !isPath {
			return value
		}
		path := beside(r.places[step.path].file, written)
		r.referred = append(r.referred, path)
		return path
	}

	field := "files"
	files, _ := step.fields["files"].([]any)
	for i := range files {
		files[i] = resolve(files[i])
	}
	if archive := step.fields["har"]; archive != nil {
		field = "har"
		step.fields["har"] = resolve(archive)
	}
	if err := userfile.Localize(map[string]any{"steps": []any{step.fields}}); err != nil {
		r.failAt(step.path+"."+field, "%v", err)
	}
}

func (r *reader) resolvePage(input map[string]any) {
	if address, isGiven := input["url"].(string); isGiven {
		path := userfile.PathOf(address)
		switch {
		case r.BaseURL != "":
			input["url"] = r.onBase(address)
		case input["file_path"] == nil && isLocalPage(beside(r.path, path)):
			delete(input, "url")
			input["file_path"] = path
		case isPath(address):
			r.failAt("url", needsBase, quote(address))
		default:
			input["url"] = strings.TrimSpace(address)
		}
	}

	for _, field := range []string{"file_path", "project_root"} {
		written, isGiven := input[field].(string)
		if !isGiven {
			continue
		}
		path := beside(r.path, written)
		input[field] = Absolute(path)
		if !exists(path) {
			r.failAt(field, "%s does not exist", path)
		} else if field == "file_path" {
			r.uses(path)
		}
	}
}

func isLocalPage(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && filepath.Ext(path) != ""
}

// resolveLogin reads a saved login, or notes the file of the check that signs in.
func (r *reader) resolveLogin(c *Check) {
	var path string
	if written, isPath := c.Input["storage_state"].(string); isPath {
		path = beside(r.path, written)
	}
	// The run's sign-in does not start from itself.
	if c.Input["storage_state"] == nil && !SameFile(r.StorageState, r.path) {
		path = r.StorageState
	}
	if path == "" {
		return
	}
	if isCheckFile(path) {
		delete(c.Input, "storage_state")
		c.loginFile = path
		return
	}

	login := map[string]any{"storage_state": path}
	if err := userfile.Localize(login); err != nil {
		r.failAt("storage_state", "%v", err)
	}
	c.Input["storage_state"] = login["storage_state"]
	r.referred = append(r.referred, path)
}

func isCheckFile(path string) bool {
	if ending := strings.ToLower(filepath.Ext(path)); ending == ".yaml" || ending == ".yml" {
		return true
	}
	// A file that cannot be read is taken for a saved login, whose reading says why.
	var fields map[string]any
	return userfile.ReadJSON(path, &fields) == nil && fields["steps"] != nil
}

// isPath reports an address that makes sense only on a site.
func isPath(address string) bool {
	_, errAlone := weburl.Resolve(address, "")
	_, errOnSite := weburl.Resolve(address, "http://localhost")
	return errAlone != nil && errOnSite == nil
}

var bareWord = regexp.MustCompile(`^[\w-]+(?:[/?#]|$)`)

// isRelative also takes a bare word for a path, since a host has a dot or a port.
func isRelative(address string) bool {
	return isPath(address) || (bareWord.MatchString(address) && !strings.HasPrefix(address, "localhost"))
}

// onBase resolves a path against the base URL, which stands for a folder whether or not it ends in a slash.
func (r *reader) onBase(address string) string {
	address = strings.TrimSpace(address)
	// A saved value may be a whole address.
	startsSaved := slices.ContainsFunc(r.saved, func(name string) bool {
		return strings.HasPrefix(address, check.Placeholder(name))
	})
	if r.BaseURL == "" || startsSaved {
		return address
	}
	if address == "" {
		return r.BaseURL
	}

	// What does not parse is left for the check's validation to name.
	base, err := url.Parse(r.BaseURL)
	if err != nil || !isRelative(address) {
		return address
	}
	if filepath.Ext(base.Path) == "" {
		base = base.JoinPath("/")
	}
	resolved, err := base.Parse(address)
	if err != nil {
		return address
	}
	return resolved.String()
}
