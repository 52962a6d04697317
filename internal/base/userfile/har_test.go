package userfile

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func harNaming(file string) []byte {
	return []byte(`{"log": {"entries": [{"response": {"content": {"_file": "` + file + `"}}}]}}`)
}

func TestAHARGetsTheBodiesThatAreBesideItOrInItsZip(t *testing.T) {
	files := fstest.MapFS{"api/a.har": {Data: harNaming("body.txt")}, "api/body.txt": {Data: []byte("hi")}}
	inner, err := files.Sub("api")
	if err != nil {
		t.Fatal(err)
	}
	var zipped bytes.Buffer
	writer := zip.NewWriter(&zipped)
	if err := writer.AddFS(inner); err != nil || writer.Close() != nil {
		t.Fatal(err)
	}
	files["a.zip"] = &fstest.MapFile{Data: zipped.Bytes()}
	files["api/outside.har"] = &fstest.MapFile{Data: harNaming("../a.zip")}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}

	for _, name := range []string{"api/a.har", "a.zip"} {
		archive, err := readHAR(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		entry := objectAt(archive, "log")["entries"].([]any)[0]
		if content := objectAt(entry, "response", "content"); content["text"] != "aGk=" {
			t.Errorf("%s gives %v", name, content)
		}
	}
	if _, err := readHAR(filepath.Join(dir, "api/outside.har")); err == nil {
		t.Error("a file outside the archive's folder was read")
	}
}
