package testkit

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
)

// Page is an open session.
type Page struct {
	ID string
	// First is the reply that opened it.
	First Reply

	service *Service
	t       testing.TB
}

// Open opens a session, which closes with the test.
func (s *Service) Open(t testing.TB, options Fields) *Page {
	t.Helper()
	first := s.Do(t, "POST", "/v1/sessions", options).OK()
	p := &Page{first.String("id"), first, s, t}
	t.Cleanup(func() { s.Do(t, "DELETE", "/v1/sessions/"+p.ID, nil) })
	return p
}

// Try runs an action.
func (p *Page) Try(action string, body any) Reply {
	p.t.Helper()
	return p.service.Do(p.t, "POST", "/v1/sessions/"+p.ID+"/"+action, body)
}

// Do runs an action that must succeed.
func (p *Page) Do(action string, body any) Reply {
	p.t.Helper()
	return p.Try(action, body).OK()
}

// Step makes a step of an action, a target (which may be empty), and pairs of a field and its value.
func Step(action, target string, pairs ...any) Fields {
	step := Fields{"action": action}
	if target != "" {
		step["target"] = target
	}
	for i := 0; i < len(pairs); i += 2 {
		step[pairs[i].(string)] = pairs[i+1]
	}
	return step
}

// Steps runs a batch.
func (p *Page) Steps(steps ...Fields) Reply {
	p.t.Helper()
	return p.Try("steps", Fields{"steps": steps})
}

// Act runs one step that must succeed.
func (p *Page) Act(action, target string, pairs ...any) Reply {
	p.t.Helper()
	return p.Steps(Step(action, target, pairs...)).OK()
}

// Eval returns the JSON of an expression's value.
func (p *Page) Eval(expression string) string {
	p.t.Helper()
	return p.Do("evaluate", Fields{"expression": expression}).Text
}

// Holds checks the JSON of an expression's value.
func (p *Page) Holds(expression, want string) {
	p.t.Helper()
	if got := p.Eval(expression); got != want {
		p.t.Fatalf("%s is %s, want %s", expression, got, want)
	}
}

var refPattern = regexp.MustCompile(`\[ref=(e\d+)\]`)

// Ref takes a snapshot, and returns the first ref that follows some text on a line of it.
func (p *Page) Ref(text string) string {
	p.t.Helper()
	tree := p.Do("snapshot", Fields{"offset": 0, "max_nodes": 20000}).Text
	for line := range strings.Lines(tree) {
		if _, rest, found := strings.Cut(line, text); found && refPattern.MatchString(rest) {
			return refPattern.FindStringSubmatch(rest)[1]
		}
	}
	p.t.Fatalf("no ref follows %q in:\n%.6000s", text, tree)
	return ""
}

// Serve runs a handler on loopback until the test ends, and returns its address.
func Serve(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}
