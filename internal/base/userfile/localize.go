package userfile

import (
	"encoding/base64"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"sightline/internal/base/fault"
)

// Localize replaces the paths in an action's input with what they name, since the service may be on another machine:
// files to upload, a saved login, and a page given as a file.
func Localize(input map[string]any) error {
	if err := localizePage(input); err != nil {
		return err
	}
	if err := localizeLogin(input); err != nil {
		return err
	}

	steps, _ := input["steps"].([]any)
	for _, step := range steps {
		fields, _ := step.(map[string]any)
		if err := localizeHAR(fields); err != nil {
			return err
		}
		if err := localizeUploads(fields); err != nil {
			return err
		}
	}
	return nil
}

// NamesPage reports an input that opens a page of its own.
func NamesPage(input map[string]any) bool {
	return input["url"] != nil || input["file_path"] != nil || input["html"] != nil
}

// localizePage turns a url that names a file into file_path, and makes the paths absolute.
func localizePage(input map[string]any) error {
	address, _ := input["url"].(string)
	isStep := input["action"] != nil
	if !isStep && input["file_path"] == nil && IsFile(address) {
		delete(input, "url")
		input["file_path"] = PathOf(address)
	}

	for _, name := range []string{"file_path", "project_root"} {
		path, _ := input[name].(string)
		if path == "" {
			continue
		}
		absolute, err := filepath.Abs(path)
		if err != nil {
			return fault.New(fault.Invalid, "%s: %v", name, err)
		}
		input[name] = absolute
	}
	return nil
}

func localizeLogin(input map[string]any) error {
	path, isPath := input["storage_state"].(string)
	if !isPath {
		return nil
	}
	var state any
	if err := ReadJSON(path, &state); err != nil {
		return err
	}

	// People also save the whole reply of --json.
	if reply, _ := state.(map[string]any); reply["storage_state"] != nil {
		state = reply["storage_state"]
	}
	input["storage_state"] = state
	return nil
}

func localizeHAR(step map[string]any) error {
	path, isPath := step["har"].(string)
	if !isPath {
		return nil
	}
	archive, err := readHAR(path)
	if err != nil {
		return err
	}
	step["har"] = archive
	return nil
}

func localizeUploads(step map[string]any) error {
	files, _ := step["files"].([]any)
	for i, file := range files {
		path, isPath := file.(string)
		if !isPath {
			continue
		}
		data, err := Read(path)
		if err != nil {
			return err
		}
		files[i] = map[string]any{
			"name":           filepath.Base(path),
			"content_base64": base64.StdEncoding.EncodeToString(data),
		}
	}
	return nil
}

// PathOf gives the path that a file:// address names, decoded. Anything else is returned as it is.
func PathOf(typed string) string {
	path, isAddress := strings.CutPrefix(typed, "file://")
	if !isAddress {
		return typed
	}
	// A script that writes "file://$PWD/100%.html" has not encoded anything.
	if _, err := os.Stat(path); err == nil {
		return path
	}

	if rest, isLocal := strings.CutPrefix(path, "localhost/"); isLocal {
		path = "/" + rest
	}
	if decoded, err := url.PathUnescape(path); err == nil {
		path = decoded
	}
	// On Windows, the address of C:\a is file:///C:/a.
	if drive := strings.TrimPrefix(path, "/"); filepath.VolumeName(drive) != "" {
		path = drive
	}
	return filepath.FromSlash(path)
}

// IsFile tells a path from an address. "/login" is a path on the current site unless such a file exists.
func IsFile(typed string) bool {
	if typed == "." {
		return true
	}
	for _, prefix := range []string{"./", "../", `.\`, "file://"} {
		if strings.HasPrefix(typed, prefix) {
			return true
		}
	}

	info, err := os.Stat(typed)
	if err == nil && info.IsDir() && strings.ContainsAny(typed, `/\`) {
		info, err = os.Stat(filepath.Join(typed, "index.html"))
	}
	if err != nil {
		return false
	}
	return info.Mode().IsRegular() && filepath.Ext(info.Name()) != ""
}
