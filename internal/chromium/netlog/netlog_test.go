package netlog

import (
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
)

func TestALongPollIsNotAwaitedButANewRequestIs(t *testing.T) {
	since := time.Now()
	at := func(ms int) time.Time { return since.Add(time.Duration(ms) * time.Millisecond) }
	answered := func(url string, from, to int) *Request {
		return &Request{Method: "GET", URL: url, Status: 200, started: at(from), ended: at(to)}
	}

	cases := []struct {
		name    string
		earlier []*Request
		awaited bool
	}{
		{"the first", nil, true},
		{"a renewal", []*Request{answered("/poll?1", -900, 490)}, false},
		{"a chain of renewals", []*Request{answered("/poll?1", -900, 100), answered("/poll?2", 110, 490)}, false},
		{"a chain that the step began", []*Request{answered("/poll?1", 10, 490)}, true},
		{"one after a pause", []*Request{answered("/poll?1", -900, 100)}, true},
		{"one after another address", []*Request{answered("/save", -900, 490)}, true},
	}
	for _, c := range cases {
		recorder := NewRecorder(&Log{}, nil, nil)
		newest := &Request{Method: "GET", URL: "/poll?3", Type: "xhr", Pending: true, started: at(500)}
		for i, request := range append(c.earlier, newest) {
			request.Seq = i + 1
			recorder.log.requests.Add(request)
		}
		recorder.inFlight["newest"] = newest
		if got := len(recorder.Unanswered(since)) == 1; got != c.awaited {
			t.Errorf("%s is awaited: %t", c.name, got)
		}
	}
}

func TestACORSRefusalNamesTheOriginAndThePreflight(t *testing.T) {
	status := &network.CorsErrorStatus{CorsError: "PreflightAllowOriginMismatch", FailedParameter: "https://b.test"}
	got := corsReason(status, []Header{{Name: "origin", Value: "https://a.test"}})
	want := `the answer to its OPTIONS preflight allows the origin "https://b.test", and not https://a.test`
	if got != want {
		t.Fatal(got)
	}
}

func TestWhatIsKeptOfARequestIsBounded(t *testing.T) {
	long := strings.Repeat("x", maxKeptBody)
	d := newDetail(&network.Request{
		Headers:         map[string]any{"a": long, "b": long, "c": long, "d": long},
		PostDataEntries: []*network.PostDataEntry{{Bytes: []byte("ab")}, {Bytes: []byte(long)}, {Bytes: []byte(long)}},
	}, nil)
	if len(d.posted) != maxKeptBody || len(d.sent) != 3 {
		t.Fatalf("it keeps %d bytes and %d headers", len(d.posted), len(d.sent))
	}
}
