package console

import (
	"strconv"
	"testing"

	"github.com/chromedp/cdproto/runtime"
)

func TestArgumentsAreFormattedAsTheConsoleDoes(t *testing.T) {
	text := func(value string) *runtime.RemoteObject {
		return &runtime.RemoteObject{Type: "string", Value: []byte(strconv.Quote(value))}
	}
	three := &runtime.RemoteObject{Type: "number", Description: "3"}
	thrown := &runtime.RemoteObject{Type: "object", Subtype: "error", Description: "Error: no\n    at f (a.js:1:1)"}
	user := &runtime.RemoteObject{Type: "object", Preview: &runtime.ObjectPreview{
		Overflow:   true,
		Properties: []*runtime.PropertyPreview{{Name: "name", Type: "string", Value: "Ada"}},
	}}

	cases := map[string][]*runtime.RemoteObject{
		"100%s":                      {text("100%s")},
		"3 rows, 5% and %s":          {text("%d rows, 5%% and %s"), three},
		"bold 3":                     {text("%cbold"), text("font-weight: bold"), three},
		`Error: no {name: "Ada", …}`: {thrown, user},
	}
	for want, args := range cases {
		if got := format(args, Describe); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
