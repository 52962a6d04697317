package userfile

import (
	"bytes"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sightline/internal/base/fault"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadText reads a text file as people save it: with a byte order mark, as UTF-16, and with any line ends.
// A path of - stands for standard input.
func ReadText(path string) (text string, err error) {
	var data []byte
	if path == "-" {
		data, err = io.ReadAll(os.Stdin)
	} else {
		data, err = readBounded(path)
	}
	if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	for number, line := range bytes.Split(data, []byte("\n")) {
		if err != nil || !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return "", fault.New(
				fault.Invalid,
				"%s is not UTF-8 text (see line %d), and no byte order mark says what it is; save it as UTF-8",
				path,
				number+1,
			)
		}
	}
	return lineEnds.Replace(string(data)), nil
}
