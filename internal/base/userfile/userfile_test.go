package userfile

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	if err != nil || string(got) != want {
		t.Fatalf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestAKindReplacesOnlyItsOwn(t *testing.T) {
	report := Kind{
		Name:   "a report",
		Begins: func(start []byte) bool { return bytes.HasPrefix(start, []byte("report")) },
	}
	for old, replaced := range map[string]bool{"": true, "report 1": true, BOM + "report 1": true, "a check": false} {
		path := filepath.Join(t.TempDir(), "file")
		must(t, os.WriteFile(path, []byte(old), 0o644))

		err := report.Write(path, []byte("report 2"))
		if replaced {
			must(t, err)
			wantFile(t, path, "report 2")
			continue
		}
		if err == nil || !strings.Contains(err.Error(), "is not a report") {
			t.Errorf("over %q: %v", old, err)
		}
		wantFile(t, path, old)
	}
}

func TestTextIsReadAsPeopleSaveIt(t *testing.T) {
	for _, saved := range []string{"é\nb", BOM + "é\r\nb", "\xff\xfe\xe9\x00\r\x00b\x00", "\xfe\xff\x00\xe9\x00\n\x00b"} {
		if got, err := DecodeText("file", []byte(saved)); err != nil || got != "é\nb" {
			t.Errorf("%q is read as %q, %v", saved, got, err)
		}
	}
	if _, err := DecodeText("file", []byte("a\n\xe9")); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("Latin-1: %v", err)
	}
}

func TestAFileAddressIsDecoded(t *testing.T) {
	for typed, want := range map[string]string{
		"file:///my%20site/st%C3%A4dte.html": "/my site/städte.html",
		"file://localhost/site/a.html":       "/site/a.html",
		"file:///site/100%.html":             "/site/100%.html",
		"./a%20b.html":                       "./a%20b.html",
	} {
		if got := filepath.ToSlash(PathOf(typed)); got != want {
			t.Errorf("%s names %s, want %s", typed, got, want)
		}
	}
}
