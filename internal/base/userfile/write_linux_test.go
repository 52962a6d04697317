package userfile

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func wantMode(t *testing.T, path string, want os.FileMode) {
	t.Helper()
	info, err := os.Lstat(path)
	must(t, err)
	if info.Mode() != want {
		t.Errorf("%s has mode %v, want %v", path, info.Mode(), want)
	}
}

func TestWriteKeepsModesAndLinks(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	t.Chdir(t.TempDir())

	must(t, Write("new/shared", []byte("1")))
	wantMode(t, "new/shared", 0o640)
	must(t, WritePrivate("new/secret", []byte("1")))
	wantMode(t, "new/secret", 0o600)

	must(t, os.Chmod("new/shared", 0o755))
	must(t, os.Symlink("shared", "new/link"))
	must(t, Write("new/link", []byte("2")))
	wantFile(t, "new/shared", "2")
	wantMode(t, "new/shared", 0o755)

	must(t, os.Symlink("../missing", "new/dangling"))
	must(t, Write("new/dangling", []byte("3")))
	wantFile(t, "missing", "3")
}

func TestAFailedWriteLeavesTheOldFileAndNothingElse(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("old", []byte("old")))

	// A limit on the size of files fails a write half way, as a full disk does.
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	overOld := Write("old", make([]byte, 2<<20))
	asNew := Write("new", make([]byte, 2<<20))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	if overOld == nil || asNew == nil {
		t.Fatalf("the writes gave %v and %v", overOld, asNew)
	}
	wantFile(t, "old", "old")
	if left, _ := filepath.Glob("*"); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestWriteToAPipe(t *testing.T) {
	reader, writer, err := os.Pipe()
	must(t, err)
	defer reader.Close()

	must(t, Write(fmt.Sprintf("/dev/fd/%d", writer.Fd()), []byte("through")))
	must(t, writer.Close())
	if got, _ := io.ReadAll(reader); string(got) != "through" {
		t.Errorf("the pipe gave %q", got)
	}
}

func TestWriteToRedirectedOutputKeepsWhatWasPrinted(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer log.Close()
	fmt.Fprint(log, "printed, ")

	original := os.Stderr
	os.Stderr = log
	err = Write(fmt.Sprintf("/dev/fd/%d", log.Fd()), []byte("written"))
	os.Stderr = original

	must(t, err)
	wantFile(t, log.Name(), "printed, written")
}
