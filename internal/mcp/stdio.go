package mcp

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sightline/internal/base/poll"
	"sightline/internal/client"
	"sightline/internal/notes/agent"
	"sightline/internal/notes/annotation"
)

// Bridge serves one agent on stdio, and passes its calls to the service.
type Bridge struct {
	Service *client.Client
	// Session is the agent's default session. When empty, it gets one of its own.
	Session string
	// Channel pushes each new note of the project that holds Folder, in the form of Claude Code's channels.
	Channel bool
	Folder  string
}

// Serve runs until the agent disconnects.
func (b Bridge) Serve(ctx context.Context, maxMessageBytes int) error {
	name := "mcp-" + strings.ToLower(rand.Text()[:6])
	s := &server{caller: b.Service, session: b.Session, client: name, local: true, folder: b.Folder}
	if s.session == "" {
		s.session = name
	}

	options := sdk.ServerOptions{Capabilities: &sdk.ServerCapabilities{}}
	if b.Channel {
		options.Capabilities.Experimental = map[string]any{"claude/channel": map[string]any{}}
		// From this version on a server cannot push, and Claude Code registers no channel.
		// It falls back when the version is refused.
		options.SupportedProtocolVersions = slices.DeleteFunc(
			sdk.SupportedProtocolVersions(),
			func(version string) bool { return version >= "2026-07-28" },
		)
	}

	transport := &tap{Transport: &sdk.StdioTransport{MaxLineLength: maxMessageBytes}}
	connection, err := s.build(options).Connect(ctx, transport, nil)
	if err != nil {
		return err
	}

	var helpers sync.WaitGroup
	defer helpers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = connection.Close() })()

	helpers.Go(func() { b.Service.Attend(ctx, name) })
	if b.Channel {
		helpers.Go(func() { b.push(ctx, transport.connection) })
	}
	_ = connection.Wait() // however the agent has gone, there is nobody to tell
	return nil
}

// tap keeps the connection, because the SDK has no call for a notification that it does not know.
type tap struct {
	sdk.Transport
	connection sdk.Connection
}

func (t *tap) Connect(ctx context.Context) (connection sdk.Connection, err error) {
	t.connection, err = t.Transport.Connect(ctx)
	return t.connection, err
}

func (b Bridge) push(ctx context.Context, connection sdk.Connection) {
	notify := func(event annotation.Event, note *annotation.Annotation) {
		isNews := event.Kind == annotation.Created || event.Kind == annotation.Renewed
		isOpen := note != nil && note.IsOpen()
		if isNews && isOpen && agent.Owns(b.Folder, note) {
			_ = connection.Write(ctx, notificationOf(note)) // an agent that has gone ends ctx
		}
	}

	cursor := ""
	for ctx.Err() == nil {
		cursor = b.Service.Follow(ctx, cursor, notify)
		_ = poll.Sleep(ctx, 300*time.Millisecond) // the loop ends with ctx
	}
}

func notificationOf(note *annotation.Annotation) *jsonrpc.Request {
	meta := map[string]string{
		"id":       note.ID,
		"number":   fmt.Sprint(note.Number),
		"intent":   note.Intent,
		"severity": note.Severity,
	}
	content := note.Text() + "\n\nget_annotation has its picture. Make the change, then resolve it."
	params, _ := json.Marshal(map[string]any{"content": content, "meta": meta}) // strings always encode
	return &jsonrpc.Request{Method: "notifications/claude/channel", Params: params}
}
