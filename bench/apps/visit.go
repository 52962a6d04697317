package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"sightline/api"
)

type fields = map[string]any

// visit is one job's session. After its first error, every method does nothing.
type visit struct {
	ctx              context.Context //nolint:containedctx // a visit lives for one job
	server           *api.Server
	session, address string
	calls, bytes     int
	err              error
}

func (v *visit) call(action string, input fields) string {
	if v.err != nil {
		return ""
	}
	reply, err := v.server.Call(v.ctx, action, v.session, input)
	if err != nil {
		v.err = fmt.Errorf("%s %v: %w", action, input, err)
	}
	v.calls++
	v.bytes += len(reply.Text)
	return reply.Text
}

func (v *visit) step(step fields) { v.call("steps", fields{"steps": []fields{step}}) }

func (v *visit) click(label string) { v.step(fields{"action": "click", "target": v.ref(label)}) }

var refInLine = regexp.MustCompile(`\[ref=(e\d+)\]`)

// ref waits for a line of the snapshot that holds a label, and gives the ref of the last such line.
func (v *visit) ref(label string) (ref string) {
	v.until("a line with "+label, func() bool {
		for line := range strings.Lines(v.call("snapshot", fields{"find": label})) {
			if found := refInLine.FindStringSubmatch(line); found != nil && strings.Contains(line, label) {
				ref = found[1]
			}
		}
		return ref != ""
	})
	return ref
}

func (v *visit) until(what string, holds func() bool) {
	for deadline := time.Now().Add(30 * time.Second); v.err == nil && !holds(); time.Sleep(500 * time.Millisecond) {
		if time.Now().After(deadline) {
			v.err = fmt.Errorf("gave up waiting for %s", what)
		}
	}
}

// request calls the app's own API, and keeps the query of its address.
func (v *visit) request(method, path, body string) string {
	address, err := url.Parse(v.address)
	if err != nil {
		v.err = err
		return ""
	}
	address.Path = path
	request, _ := http.NewRequestWithContext(v.ctx, method, address.String(), strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		v.err = err
		return ""
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return string(answer)
}

func (v *visit) confirm(path, wanted string) {
	v.until(
		path+" to hold "+wanted,
		func() bool { return strings.Contains(v.request(http.MethodGet, path, ""), wanted) },
	)
}
