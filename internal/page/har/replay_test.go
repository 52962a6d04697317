package har

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"sightline/browser"
)

const site = "http://shop.test"

func get(path, answer string) entry {
	return entry{
		Request:  request{Method: "GET", URL: site + path},
		Response: response{Status: 200, Content: content{Text: answer, Size: len(answer)}},
	}
}

func post(path, contentType, body, answer string) entry {
	e := get(path, answer)
	e.Request.Method = "POST"
	e.Request.Posted = &postData{MimeType: contentType, Text: body}
	return e
}

type failer interface{ Fatal(...any) }

func replayOf(t failer, options Options, entries ...entry) *Replay {
	replay, err := NewReplay(&Archive{Log: archiveLog{Entries: entries}}, options)
	if err != nil {
		t.Fatal(err)
	}
	return replay
}

// answerTo sends the request of an entry. It is "" for a miss.
func answerTo(replay *Replay, sent entry) string {
	answer, _ := replay.Answer(asSent(sent))
	return answer.Body
}

func asSent(sent entry) browser.MockedRequest {
	request := browser.MockedRequest{Method: sent.Request.Method, URL: sent.Request.URL}
	if posted := sent.Request.Posted; posted != nil {
		request.ContentType, request.Body = posted.MimeType, posted.Text
	}
	return request
}

const (
	jsonType = "application/json"
	formType = "application/x-www-form-urlencoded"
)

func multipartOf(boundary, value string) (contentType, body string) {
	const format = "--%[1]s\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n%[2]s\r\n--%[1]s--\r\n"
	return "multipart/form-data; boundary=" + boundary, fmt.Sprintf(format, boundary, value)
}

func TestARequestIsMatchedByWhatItMeans(t *testing.T) {
	recordedType, recordedParts := multipartOf("x", "1")
	sentType, sentParts := multipartOf("y", "1")
	_, otherParts := multipartOf("y", "2")
	replay := replayOf(t, Options{Ignored: []string{"ts"}},
		post("/graphql", jsonType, `{"query":"{shop(id: 1) {a, b}}","variables":{"n":1,"ts":5}}`, "shop"),
		post("/graphql", jsonType, `{"query":"{stock}"}`, "stock"),
		post("/in", formType, "user=ada&password=[redacted]", "welcome"),
		post("/upload", recordedType, recordedParts, "uploaded"),
		get("/st%C3%A4dte?a=1&b=x+y&ts=1", "cities"),
		get("/reset/[redacted]", "reset"),
	)
	for _, sent := range []entry{
		post("/graphql", jsonType, `{"variables":{"ts":9,"n":1}, "query":"{ shop(id:1) { a b } # all\n}"}`, "shop"),
		post("/graphql", jsonType, `{"query":"{stock}"}`, "stock"),
		post("/graphql", jsonType, `{"query":"{shop(id: 2) {a, b}}","variables":{"n":1}}`, ""),
		post("/in", formType, "password=any&user=ada", "welcome"),
		post("/in", formType, "password=any&user=bob", ""),
		post("/upload", sentType, sentParts, "uploaded"),
		post("/upload", sentType, otherParts, ""),
		get("/städte?b=x%20y&a=1#top", "cities"),
		get("/städte?b=x%20y&a=1&page=2", ""),
		get("/reset/0123", "reset"),
		get("/reset/0123/again", ""),
	} {
		if got := answerTo(replay, sent); got != sent.Response.Content.Text {
			t.Errorf("%+v is answered %q, want %q", asSent(sent), got, sent.Response.Content.Text)
		}
	}
}

func TestEveryRecordedRequestGetsItsOwnAnswerInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var entries []entry
		for i, value := range rapid.SliceOfN(rapid.StringMatching(`[ab&=*é ]{0,2}`), 1, 12).Draw(t, "values") {
			body, _ := json.Marshal(map[string]string{"q": value})
			entries = append(entries,
				get("/find?q="+url.QueryEscape(value), fmt.Sprint("got ", i)),
				post("/find", jsonType, string(body), fmt.Sprint("posted ", i)))
		}
		replay := replayOf(t, Options{}, entries...)
		last := entries[len(entries)-1]
		for _, sent := range append(entries, last) {
			if got := answerTo(replay, sent); got != sent.Response.Content.Text {
				t.Fatalf("%+v is answered %q, want %q", asSent(sent), got, sent.Response.Content.Text)
			}
		}
	})
}

func TestAnEntryWhoseBodyWasNotKeptIsPassedOver(t *testing.T) {
	cached, revalidated := get("/motto", ""), get("/motto", "")
	cached.Response.Headers = []browser.Header{{Name: "content-length", Value: "6"}}
	revalidated.Response.Status = 304
	replay := replayOf(t, Options{}, get("/motto", "onward"), cached, revalidated)
	for range 3 {
		if got := answerTo(replay, cached); got != "onward" {
			t.Fatalf("got %q", got)
		}
	}
}

func TestHeadersAreReplayedButForHowTheBodyTravelled(t *testing.T) {
	recorded := get("/rows", "Grüße")
	recorded.Response.Headers = []browser.Header{
		{Name: ":status", Value: "200"},
		{Name: "Content-Encoding", Value: "gzip"},
		{Name: "Content-Type", Value: "text/plain; charset=ISO-8859-1"},
		{Name: "Set-Cookie", Value: "a=1\nb=2"},
		{Name: "X-Token", Value: "[redacted]"},
	}
	answer, _ := replayOf(t, Options{}, recorded).Answer(asSent(recorded))
	want := []browser.Header{{Name: "Set-Cookie", Value: "a=1"}, {Name: "Set-Cookie", Value: "b=2"}}
	if !slices.Equal(answer.Headers, want) || answer.ContentType != "text/plain; charset=utf-8" {
		t.Fatalf("got %+v", answer)
	}
}

func TestAMissIsNamedAndOnlyAWriteIsAbortedByDefault(t *testing.T) {
	read, write := asSent(get("/list?page=2", "")), asSent(post("/list", jsonType, "{}", ""))
	for unmatched, want := range map[string][2]bool{"": {false, true}, ToServer: {false, false}, Abort: {true, true}} {
		replay := replayOf(t, Options{Unmatched: unmatched}, get("/list?page=1", "[]"))
		if got := [2]bool{replay.Miss(read), replay.Miss(write)}; got != want {
			t.Errorf("with %q, a read and a write are aborted: %v", unmatched, got)
		}
		misses := replay.TakeMisses()
		if len(misses) != 2 || !strings.HasSuffix(misses[0].String(), "/list?page=1, which differs in page") {
			t.Errorf("the misses are %v", misses)
		}
	}
}

func FuzzReplay(f *testing.F) {
	f.Add(`{"log":{"entries":[{"request":{"method":"POST","url":"http://a/(hidden)?b={\"c\":1}","postData":` +
		`{"mimeType":"multipart/form-data; boundary=x","text":"--x"}},"response":{"status":200,"content":{"text":"a"}}}]}}`)
	f.Fuzz(func(t *testing.T, file string) {
		var archive Archive
		if json.Unmarshal([]byte(file), &archive) != nil {
			return
		}
		replay, err := NewReplay(&archive, Options{})
		if err != nil {
			return
		}
		for _, sent := range archive.Log.Entries {
			if answer, found := replay.Answer(asSent(sent)); found && answer.Status < 200 {
				t.Fatalf("the answer has the status %d", answer.Status)
			}
			replay.Miss(asSent(sent))
		}
	})
}
