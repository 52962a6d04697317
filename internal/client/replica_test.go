package client

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"sightline/internal/action"
	"sightline/internal/base/config"
	"sightline/internal/base/fault"
)

// gateway routes on the node header, and otherwise takes turns. Each reply's text is the node that gave it.
type gateway struct {
	turn atomic.Int32
	dead atomic.Value
}

func (g *gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	node := r.Header.Get(nodeHeader)
	if node == g.dead.Load() {
		w.WriteHeader(http.StatusBadGateway)
		return
	} else if node == "" {
		node = fmt.Sprint("node", g.turn.Add(1))
	}
	w.Header().Set(nodeHeader, node)
	w.Header().Set("Sightline-Version", config.Version)
	fmt.Fprintf(w, `{"text": %q}`, node)
}

func TestEachRunReachesTheSameReplica(t *testing.T) {
	g, dir := &gateway{}, t.TempDir()
	server := httptest.NewServer(g)
	defer server.Close()
	run := func(name string) (string, error) {
		c := New(server.URL, "token")
		defer c.Close()
		c.RememberReplica(dir)
		reply, err := c.Call(t.Context(), action.Call{Action: name, ID: "default"})
		return reply.Text, err
	}
	reaches := func(name, want string) {
		if got, err := run(name); got != want {
			t.Errorf("%s reached %q, want %q: %v", name, got, want, err)
		}
	}
	var first sync.WaitGroup
	for range 4 {
		first.Go(func() { reaches("open", "node1") })
	}
	first.Wait()
	reaches("audit_once", "node2")
	reaches("snapshot", "node1")
	g.dead.Store("node1")
	if _, err := run("snapshot"); !fault.Is(err, fault.Crashed) {
		t.Fatalf("the session of a dead replica gave %v", err)
	}
	reaches("open", "node3")
	reaches("snapshot", "node3")
}

func TestAnotherVersionIsToldOnce(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set(nodeHeader, "local")
		w.Header().Set("Sightline-Version", "0.0.1")
		fmt.Fprint(w, `{"text": ""}`)
	}))
	defer server.Close()
	var warnings []string
	c := New(server.URL, "token")
	c.Warn = func(message string) { warnings = append(warnings, message) }
	for range 2 {
		if _, err := c.Call(t.Context(), action.Call{Action: "sessions"}); err != nil {
			t.Fatal(err)
		}
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "version 0.0.1 and this client "+config.Version) {
		t.Fatalf("warned %q", warnings)
	}
}
