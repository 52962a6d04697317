package mcp

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sightline/internal/action"
	"sightline/internal/base/scrub"
)

const (
	sessionHeader = "Mcp-Session-Id"
	clientHeader  = "Sightline-Client"
	// anonymous is the client of a request that names none. Many may share it, so no cursor is kept for it.
	anonymous = "mcp-http"
)

// Handler serves Streamable HTTP. It keeps no state, so any request may come on any connection.
func Handler(caller action.Caller, maxBodyBytes int64) http.Handler {
	// Most services get no such client, and start sooner without its tools.
	built := sync.OnceValue(func() *sdk.Server {
		return (&server{caller: caller, session: "default", client: anonymous}).build(sdk.ServerOptions{})
	})
	handler := sdk.NewStreamableHTTPHandler(
		func(*http.Request) *sdk.Server { return built() },
		&sdk.StreamableHTTPOptions{
			Stateless: true, MaxRequestBodyBytes: maxBodyBytes, PropagateRequestCancellation: true,
			DisableLocalhostProtection: true, // the service's own guard does this, and knows the names of proxies
		},
	)
	// A client sends back the session id that it is given, which tells it from the others. Nothing is stored under the id.
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given := r.Header.Get(sessionHeader)
		if given == "" && r.Header.Get("Mcp-Protocol-Version") == "" { // only the first request has no version
			w.Header().Set(sessionHeader, rand.Text())
		}
		r.Header.Del(sessionHeader)
		r.Header.Set(clientHeader, cmp.Or(r.Header.Get(clientHeader), given))
		handler.ServeHTTP(w, r)
	})
}

// of is the server as one request's client sees it.
func (s *server) of(request *sdk.CallToolRequest) *server {
	if request.Extra == nil || request.Extra.Header.Get(clientHeader) == "" {
		return s
	}
	own := *s
	own.client = anonymous + "-" + scrub.Clip(request.Extra.Header.Get(clientHeader), 64)
	return &own
}
