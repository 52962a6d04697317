package userfile

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// BOM is the byte order mark, which editors on Windows put at the start of a file.
const BOM = "\ufeff"

// CutBOM returns UTF-8 text without its byte order mark, and whether it had one. It copies nothing.
func CutBOM(data []byte) (text []byte, marked bool) {
	return bytes.CutPrefix(data, []byte(BOM))
}

// ToUTF8 drops a byte order mark, and converts the text if the mark says UTF-16. Other bytes stay as they are.
func ToUTF8(data []byte) []byte {
	// The decoders replace what they cannot read, so there is never an error.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text
}
