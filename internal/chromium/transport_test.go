package chromium

import (
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/chromedp/cdproto"
)

func TestOnlyWhatAPageWroteIsClipped(t *testing.T) {
	long := `"` + strings.Repeat(`\"é\u2028`, plainMessage) + `"`
	stream := strings.Join([]string{
		`{"method":"Runtime.consoleAPICalled","params":{"value":` + long + `,"after":1}}`,
		`{"method":"Runtime.consoleAPICalled","params":[` + strings.Repeat("1,", maxEventBytes) + `1]}`,
		`{"id":7,"result":` + long + `}`, "",
	}, "\x00")
	transport := newTransport(io.NopCloser(strings.NewReader(stream)), os.Stdout)
	var event, reply cdproto.Message
	if err := transport.Read(
		t.Context(),
		&event,
	); err != nil || len(event.Params) > 2*maxEventStringBytes ||
		!strings.HasSuffix(string(event.Params), `","after":1}`) {
		t.Fatalf("the event has %d bytes: %v", len(event.Params), err)
	}
	if err := transport.Read(t.Context(), &reply); err != nil || reply.ID != 7 || string(reply.Result) != long {
		t.Fatalf("the reply is message %d, with %d bytes: %v", reply.ID, len(reply.Result), err)
	}
}

func FuzzStringCutter(f *testing.F) {
	f.Add("plain text", uint8(3), uint8(5))
	f.Add("\\\"\u2028é😀<", uint8(2), uint8(9))
	f.Fuzz(func(t *testing.T, text string, longest, split uint8) {
		text = strings.ToValidUTF8(text, "")
		whole, _ := json.Marshal([]any{text, 1})
		at := min(int(split), len(whole))
		var cutter stringCutter
		cut := cutter.append(cutter.append(nil, whole[:at], int(longest)), whole[at:], int(longest))
		var got []any
		if err := json.Unmarshal(
			cut,
			&got,
		); err != nil || !utf8.Valid(cut) || len(got) != 2 || !strings.HasPrefix(text, got[0].(string)) ||
			len(cut) > int(longest)+12 {
			t.Fatalf("%s became %s: %v", whole, cut, err)
		}
	})
}
