// Package userfile reads the files that a caller names, as people save them, and writes them without risk to the old.
package userfile

import (
	"bytes"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"sightline/internal/base/fault"
)

// maxFileBytes is what fits in a request as base64.
const maxFileBytes = 47 << 20

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Read reads a file that is small enough to be sent to the service.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.New(fault.Invalid, "%v", err)
	}
	defer file.Close()

	if info, err := file.Stat(); err == nil && info.Size() > maxFileBytes {
		return nil, tooLarge(path)
	}
	return readAll(path, file)
}

// readAll keeps to the limit also for a pipe, which has no size to ask for.
func readAll(name string, source io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(source, maxFileBytes+1))
	if err != nil {
		return nil, fault.New(fault.Invalid, "%v", err)
	}
	if len(data) > maxFileBytes {
		return nil, tooLarge(name)
	}
	return data, nil
}

func tooLarge(name string) error {
	return fault.New(fault.TooLarge, "%s is over the limit of %d MiB", name, maxFileBytes>>20)
}

// ReadOrStdin is Read, but a path of - stands for standard input.
func ReadOrStdin(path string) ([]byte, error) {
	if path == "-" {
		return readAll("standard input", os.Stdin)
	}
	return Read(path)
}

// ReadText reads a text file as people save it: with a byte order mark, as UTF-16, and with any line ends.
// A path of - stands for standard input.
func ReadText(path string) (string, error) {
	data, err := ReadOrStdin(path)
	if err != nil {
		return "", err
	}
	return DecodeText(path, data)
}

// DecodeText is ReadText for bytes that came from elsewhere.
func DecodeText(name string, data []byte) (string, error) {
	text := ToUTF8(data)
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return "", fault.New(
				fault.Invalid,
				"%s is not UTF-8 text (see line %d), and no byte order mark says what it is; save it as UTF-8",
				name, number,
			)
		}
	}
	return lineEnds.Replace(string(text)), nil
}

// ReadJSON reads a JSON file as people save it: with a byte order mark, or as UTF-16 from a PowerShell redirect.
func ReadJSON(path string, into any) error {
	data, err := Read(path)
	if err != nil {
		return err
	}
	return DecodeJSON(path, data, into)
}

// DecodeJSON is ReadJSON for bytes that came from elsewhere.
func DecodeJSON(name string, data []byte, into any) error {
	if err := json.Unmarshal(ToUTF8(data), into); err != nil {
		reason := strings.TrimPrefix(err.Error(), "jsontext: ")
		return fault.New(fault.Invalid, "%s is not the JSON that was expected: %s", name, reason)
	}
	return nil
}
