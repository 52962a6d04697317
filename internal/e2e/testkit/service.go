// Package testkit runs a real service, with a real browser and store, for tests and benchmarks.
package testkit

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"go.uber.org/zap"

	"sightline/api"
	"sightline/internal/action"
	"sightline/internal/base/config"
)

// Token is the token of every service that this package starts.
const Token = "test-token"

// Service is a running service on a loopback port.
type Service struct {
	*action.Service
	URL  string
	stop func()
}

// Shared is the service of a test package that uses Main.
var Shared *Service

// Main runs a package's tests around Shared, and fails if a goroutine outlives it.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "sightline-test-")
	if err == nil {
		Shared, err = start(dir, nil)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	Shared.stop()
	_ = os.RemoveAll(dir)
	http.DefaultClient.CloseIdleConnections()
	if err := goleak.Find(); err != nil && code == 0 {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// Start runs a service of the test's own, with changed settings.
func Start(t testing.TB, change func(*config.Settings)) *Service {
	t.Helper()
	s, err := start(t.TempDir(), change)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.stop)
	return s
}

func start(dataDir string, change func(*config.Settings)) (*Service, error) {
	settings := config.Defaults()
	settings.DataDir = dataDir
	settings.Listen = "127.0.0.1:0"
	settings.Browser = os.Getenv("SIGHTLINE_BROWSER")
	// No test may find a real agent on the machine.
	settings.ClaudePath = dataDir + "/no-claude"
	settings.CodexPath = dataDir + "/no-codex"
	settings.CursorPath = dataDir + "/no-cursor"
	if change != nil {
		change(&settings)
	}

	listener, err := net.Listen("tcp", settings.Listen)
	if err != nil {
		return nil, err
	}
	log, err := zap.NewDevelopment(zap.IncreaseLevel(zap.ErrorLevel), zap.AddStacktrace(zap.DPanicLevel))
	if err != nil {
		return nil, err
	}

	ctx, cancel := context.WithCancel(context.Background())
	service, err := action.NewService(ctx, settings, listener.Addr().(*net.TCPAddr).AddrPort(), log)
	if err != nil {
		cancel()
		return nil, err
	}

	served := make(chan error)
	go func() { served <- api.Serve(ctx, listener, service, Token) }()
	return &Service{service, "http://" + listener.Addr().String(), func() {
		cancel()
		<-served
		service.Close()
	}}, nil
}

// Reply is an answer of the service.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
	// Text is the reply's text, and Code its error code, if it is JSON.
	Text, Code string

	t testing.TB
}

// Fields is a JSON object.
type Fields = map[string]any

// Do sends a request with the token. A string body is sent as it is, and any other as JSON.
func (s *Service) Do(t testing.TB, method, path string, body any) Reply {
	t.Helper()
	encoded, _ := json.Marshal(body)
	if text, ok := body.(string); ok || body == nil {
		encoded = []byte(text)
	}
	request, _ := http.NewRequest(method, s.URL+path, bytes.NewReader(encoded))
	request.Header.Set("Authorization", "Bearer "+Token)
	return Send(t, request)
}

// Send makes any request.
func Send(t testing.TB, request *http.Request) Reply {
	t.Helper()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	r := Reply{Status: response.StatusCode, Header: response.Header, t: t}
	r.Body, err = io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	var parsed struct {
		Text  string
		Error struct{ Code string }
	}
	_ = json.Unmarshal(r.Body, &parsed)
	r.Text, r.Code = parsed.Text, parsed.Error.Code
	return r
}

// OK fails the test unless the reply is a success.
func (r Reply) OK() Reply {
	r.t.Helper()
	if r.Status >= 300 {
		r.t.Fatalf("status %d: %s", r.Status, r.Text)
	}
	return r
}

// Fails fails the test unless the reply has an error code.
func (r Reply) Fails(code string) Reply {
	r.t.Helper()
	if r.Code != code {
		r.t.Fatalf("want the error %s, got status %d:\n%s", code, r.Status, r.Text)
	}
	return r
}

// Has checks that the text holds each part.
func (r Reply) Has(parts ...string) Reply {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(r.Text, part) {
			r.t.Fatalf("want %q in:\n%.6000s", part, r.Text)
		}
	}
	return r
}

// Lacks checks that no part is anywhere in the reply.
func (r Reply) Lacks(parts ...string) Reply {
	r.t.Helper()
	for _, part := range parts {
		if strings.Contains(r.Text, part) || bytes.Contains(r.Body, []byte(part)) {
			r.t.Fatalf("do not want %q in:\n%.6000s", part, r.Body)
		}
	}
	return r
}

// Get returns the value at a dotted path such as "elements.0.source.line", or nil.
func (r Reply) Get(path string) any {
	var value any
	_ = json.Unmarshal(r.Body, &value)
	for name := range strings.SplitSeq(path, ".") {
		if list, ok := value.([]any); ok {
			if i, err := strconv.Atoi(name); err == nil && i < len(list) {
				value = list[i]
				continue
			}
		}
		object, _ := value.(Fields)
		value = object[name]
	}
	return value
}

// String is Get, printed.
func (r Reply) String(path string) string { return fmt.Sprint(r.Get(path)) }

// Is checks the value at a path, as it prints.
func (r Reply) Is(path string, want any) Reply {
	r.t.Helper()
	if r.String(path) != fmt.Sprint(want) {
		r.t.Fatalf("%s is %v, want %v, in:\n%.4000s", path, r.Get(path), want, r.Body)
	}
	return r
}
