package mcp

import (
	"encoding/json"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestTextIsCutOnlyWhenTheReplyWouldPass4MB(t *testing.T) {
	row, photo := `row "1001" | button "Edit"`+"\n", &sdk.ImageContent{Data: make([]byte, maxPictureBytes)}
	for name, c := range map[string]struct {
		content []sdk.Content
		cut     bool
	}{
		"a long table":            {text(strings.Repeat(row, 100_000)), false},
		"the same with a picture": {append([]sdk.Content{photo}, text(strings.Repeat(row, 100_000))...), true},
		"text that is escaped":    {text(strings.Repeat("<\x01", 400_000)), true},
	} {
		sent, err := json.Marshal(bounded(c.content))
		if cut := strings.Contains(string(sent), "is cut here"); err != nil || cut != c.cut || len(sent) > 4_000_000 {
			t.Errorf("%s: cut %v, %d bytes, %v", name, cut, len(sent), err)
		}
	}
}
