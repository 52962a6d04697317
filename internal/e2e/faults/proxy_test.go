//go:build unix

package faults

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"sync"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

type mode string

const (
	// refused answers a command with an error, and keeps it from the browser.
	refused mode = "refused"
	// delayed lets a command through, and holds its reply back.
	delayed mode = "delayed"
)

// command names one of the commands that a call sends.
type command struct {
	// name is the method, with its kind of target and what else tells it from others of that method.
	name string
	// nth counts those of the same name, from 1.
	nth int
}

// injection is one fault. The zero value is none.
type injection struct {
	command
	mode mode
}

func (i injection) String() string { return fmt.Sprintf("%s #%d %s", i.name, i.nth, i.mode) }

// message is as much of a CDP message as the proxy reads.
type message struct {
	ID        int64  `json:"id"`
	SessionID string `json:"sessionId"`
	Method    string `json:"method"`
	Params    struct {
		Type       jsontext.Value `json:"type"`
		Function   string         `json:"functionDeclaration"`
		SessionID  jsontext.Value `json:"sessionId"`
		TargetInfo struct {
			Type string `json:"type"`
		} `json:"targetInfo"`
	} `json:"params"`
}

// proxy relays CDP to a browser. Between begin and end, it notes the commands and injects one fault.
type proxy struct {
	browserSocket string

	mu          sync.Mutex
	targetTypes map[string]string // by session
	watching    bool
	planned     injection
	fired       bool
	sent        []command
	released    chan struct{}
}

func newProxy(browserSocket string) *proxy {
	return &proxy{browserSocket: browserSocket, targetTypes: map[string]string{}}
}

func (p *proxy) begin(planned injection) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.watching = true
	p.planned = planned
	p.fired = false
	p.sent = nil
	p.released = make(chan struct{})
}

// end lets a held reply go, and says what was sent and whether the fault came about.
func (p *proxy) end() (sent []command, fired bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.watching {
		p.watching = false
		close(p.released)
	}
	return slices.Clone(p.sent), p.fired
}

// The call of an in-page function ends the script that defines its modules.
var inPageCall = regexp.MustCompile(`await __sightline\["(?:observed:)?([\w-]+)"\]\.(\w+)\((?:this, )?\.\.\.args\)`)

// nameOf is called with the lock held.
func (p *proxy) nameOf(m message) string {
	name := m.Method
	if found := inPageCall.FindStringSubmatch(m.Params.Function); found != nil {
		name = found[1] + "." + found[2] + "()"
	}
	var inputType string
	if json.Unmarshal(m.Params.Type, &inputType) == nil {
		name += " " + inputType
	}
	if target := p.targetTypes[m.SessionID]; target != "" && target != "page" {
		name += " in " + target
	}
	return name
}

// judge notes a command, and says which fault it is to have, if any.
func (p *proxy) judge(m message) (fault mode, released <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	isHeartbeat := m.Method == "Browser.getVersion"
	if !p.watching || isHeartbeat {
		return "", nil
	}

	next := command{name: p.nameOf(m), nth: 1}
	for _, earlier := range p.sent {
		if earlier.name == next.name {
			next.nth++
		}
	}
	p.sent = append(p.sent, next)
	if next != p.planned.command {
		return "", nil
	}
	p.fired = true
	return p.planned.mode, p.released
}

func (p *proxy) noteAttached(event message) {
	var session string
	if json.Unmarshal(event.Params.SessionID, &session) == nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.targetTypes[session] = event.Params.TargetInfo.Type
	}
}

// link is one connection through the proxy.
type link struct {
	proxy            *proxy
	service, browser *websocket.Conn
	// held has the channel that releases each reply that is to be held, by its id.
	held sync.Map
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	service, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = service.CloseNow() }()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	browser, _, err := websocket.Dial(ctx, p.browserSocket, nil) //nolint:bodyclose // Dial closes it
	if err != nil {
		return
	}
	defer func() { _ = browser.CloseNow() }()

	l := &link{proxy: p, service: service, browser: browser}
	go func() {
		defer cancel()
		relay(ctx, browser, l.toService)
	}()
	relay(ctx, service, l.toBrowser)
}

// relay passes each message on, until either side has gone.
func relay(ctx context.Context, from *websocket.Conn, pass func(context.Context, message, []byte) error) {
	from.SetReadLimit(-1)
	for {
		_, data, err := from.Read(ctx)
		if err != nil {
			return
		}
		var m message
		if err := json.Unmarshal(data, &m, jsontext.AllowInvalidUTF8(true)); err != nil {
			return
		}
		if err := pass(ctx, m, data); err != nil {
			return
		}
	}
}

func (l *link) toBrowser(ctx context.Context, m message, data []byte) error {
	fault, released := l.proxy.judge(m)
	switch fault {
	case refused:
		const format = `{"id":%d,"sessionId":%q,"error":{"code":-32000,"message":"an injected fault"}}`
		return l.service.Write(ctx, websocket.MessageText, fmt.Appendf(nil, format, m.ID, m.SessionID))
	case delayed:
		l.held.Store(m.ID, released)
	}
	return l.browser.Write(ctx, websocket.MessageText, data)
}

func (l *link) toService(ctx context.Context, m message, data []byte) error {
	if m.Method == "Target.attachedToTarget" {
		l.proxy.noteAttached(m)
	}
	released, isHeld := l.held.LoadAndDelete(m.ID)
	if !isHeld {
		return l.service.Write(ctx, websocket.MessageText, data)
	}
	go func() {
		<-released.(<-chan struct{})
		_ = l.service.Write(ctx, websocket.MessageText, data) // the relay notices a connection that has gone
	}()
	return nil
}
