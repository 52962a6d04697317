// Package userfile reads the files that a caller names, as people save them.
package userfile

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sightline/internal/base/fault"
)

const maxUploadBytes = 47 << 20 // what fits in a request as base64

// Localize replaces the paths in an action's input with what they name, since the service may be on another machine:
// files to upload, a saved login, and a page given as a file.
func Localize(input map[string]any) error {
	if address, _ := input["url"].(string); isFile(address) && input["action"] == nil && input["file_path"] == nil {
		delete(input, "url")
		input["file_path"] = strings.TrimPrefix(address, "file://")
	}
	for _, name := range []string{"file_path", "project_root"} {
		if path, ok := input[name].(string); ok && path != "" {
			input[name], _ = filepath.Abs(path)
		}
	}
	if path, ok := input["storage_state"].(string); ok {
		var state any
		if err := ReadJSON(path, &state); err != nil {
			return err
		}
		input["storage_state"] = state
		if reply, _ := state.(map[string]any); reply["storage_state"] != nil { // the whole reply of --json was saved
			input["storage_state"] = reply["storage_state"]
		}
	}
	steps, _ := input["steps"].([]any)
	for _, step := range steps {
		fields, _ := step.(map[string]any)
		if path, ok := fields["har"].(string); ok {
			var archive map[string]any
			if err := ReadJSON(path, &archive); err != nil {
				return err
			}
			fields["har"] = archive
		}
		files, _ := fields["files"].([]any)
		for i, file := range files {
			if path, ok := file.(string); ok {
				data, err := readBounded(path)
				if err != nil {
					return err
				}
				files[i] = map[string]any{
					"name":           filepath.Base(path),
					"content_base64": base64.StdEncoding.EncodeToString(data),
				}
			}
		}
	}
	return nil
}

// NamesPage reports an input that opens a page of its own.
func NamesPage(input map[string]any) bool {
	return input["url"] != nil || input["file_path"] != nil || input["html"] != nil
}

// isFile tells a path from an address. "/login" is a path on the current site unless such a file exists.
func isFile(typed string) bool {
	if strings.HasPrefix(typed, "./") || strings.HasPrefix(typed, "../") || strings.HasPrefix(typed, `.\`) ||
		strings.HasPrefix(typed, "file://") ||
		typed == "." {
		return true
	}
	info, err := os.Stat(typed)
	if err == nil && info.IsDir() && strings.ContainsAny(typed, `/\`) {
		info, err = os.Stat(filepath.Join(typed, "index.html"))
	}
	return err == nil && info.Mode().IsRegular() && filepath.Ext(info.Name()) != ""
}

func readBounded(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxUploadBytes {
		return nil, fault.New(fault.TooLarge, "%s is over the limit of %d MiB", path, maxUploadBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.New(fault.Invalid, "%v", err)
	}
	return data, nil
}

// ReadJSON reads a JSON file as people save it: with a byte order mark, or as UTF-16 from a PowerShell redirect.
func ReadJSON(path string, into any) error {
	data, err := readBounded(path)
	if err != nil {
		return err
	}
	return DecodeJSON(path, data, into)
}

// DecodeJSON is ReadJSON for bytes that came from elsewhere.
func DecodeJSON(name string, data []byte, into any) error {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fault.New(
			fault.Invalid,
			"%s is not the JSON that was expected: %s",
			name,
			strings.TrimPrefix(fmt.Sprint(err), "jsontext: "),
		)
	}
	return nil
}
