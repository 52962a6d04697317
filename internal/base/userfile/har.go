package userfile

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"

	"sightline/internal/base/fault"
)

// readHAR reads an HTTP archive, and puts into it the bodies that Playwright keeps in files of their own:
// beside the archive, or with it in a zip.
func readHAR(path string) (map[string]any, error) {
	data, err := Read(path)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return readZippedHAR(path, data)
	}
	// An archive may come from anyone, so it can name no file outside its folder.
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, fault.New(fault.Invalid, "%v", err)
	}
	defer folder.Close()
	return decodeHAR(&attachments{archive: path, files: folder.FS()}, data)
}

func readZippedHAR(path string, data []byte) (map[string]any, error) {
	files, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fault.New(fault.Invalid, "%s is not a whole zip: %v", path, err)
	}
	names, err := fs.Glob(files, "*.har")
	if err != nil || len(names) != 1 {
		return nil, fault.New(fault.Invalid, "%s must hold one .har file, and it holds %d", path, len(names))
	}
	attached := &attachments{archive: path, files: files}
	data, err = attached.read(names[0])
	if err != nil {
		return nil, err
	}
	return decodeHAR(attached, data)
}

func decodeHAR(attached *attachments, data []byte) (map[string]any, error) {
	var archive map[string]any
	if err := DecodeJSON(attached.archive, data, &archive); err != nil {
		return nil, err
	}
	entries, _ := objectAt(archive, "log")["entries"].([]any)
	for _, entry := range entries {
		if err := attached.inline(objectAt(entry, "request", "postData"), false); err != nil {
			return nil, err
		}
		if err := attached.inline(objectAt(entry, "response", "content"), true); err != nil {
			return nil, err
		}
	}
	return archive, nil
}

// objectAt is the JSON object that some names lead to, or nil.
func objectAt(value any, names ...string) map[string]any {
	object, _ := value.(map[string]any)
	for _, name := range names {
		object, _ = object[name].(map[string]any)
	}
	return object
}

// attachments are the files that an archive may name.
type attachments struct {
	archive   string
	files     fs.FS
	bytesRead int
}

func (a *attachments) read(name string) ([]byte, error) {
	file, err := a.files.Open(name)
	if err != nil {
		return nil, fault.New(fault.Invalid, "%s names a body that cannot be read: %v", a.archive, err)
	}
	defer file.Close()
	data, err := readAll(a.archive, file)
	a.bytesRead += len(data)
	if a.bytesRead > maxFileBytes {
		return nil, tooLarge(a.archive + ", with its bodies,")
	}
	return data, err
}

// inline replaces a body's _file by its content. Only a response's can be base64.
func (a *attachments) inline(body map[string]any, asBase64 bool) error {
	name, isAttached := body["_file"].(string)
	if !isAttached {
		return nil
	}
	data, err := a.read(name)
	if err != nil {
		return err
	}
	delete(body, "_file")
	if asBase64 {
		body["text"] = base64.StdEncoding.EncodeToString(data)
		body["encoding"] = "base64"
	} else {
		body["text"] = string(bytes.ToValidUTF8(data, nil))
	}
	return nil
}
