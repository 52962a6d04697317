package api

import (
	"cmp"
	"context"
	"crypto/rand"
	"net"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/spf13/pflag"
	"go.uber.org/zap"

	"sightline/internal/action"
	"sightline/internal/base/config"
	"sightline/internal/base/fault"
)

// Options configure a Server. The zero value serves a free loopback port, with a random token.
type Options struct {
	// Listen is a host and port.
	Listen string
	// Token is what HTTP clients must send.
	Token string
	// DataDir is the folder for notes. Without one, they last until Close.
	DataDir string
	// Flags are any other flags of `sightline serve`, such as "--max-sessions=4".
	// SIGHTLINE_ variables fill in the rest.
	Flags []string
	// Log gets the service's log.
	Log *zap.Logger
}

// Server is Sightline's service inside another program. It is safe for concurrent use.
type Server struct {
	// URL and Token are what an HTTP client needs.
	URL, Token string

	service *action.Service
	stop    context.CancelFunc
	done    chan struct{}
	failure error
}

// Reply is the answer of an action: its Text for a reader, and its JSON or its File.
type Reply = action.Reply

// Start serves until Close. The browser starts with the first session.
func Start(ctx context.Context, options Options) (*Server, error) {
	settings, err := options.settings()
	if err != nil {
		return nil, err
	}
	if settings.DataDir != "" {
		return start(ctx, options, settings, func() {})
	}

	temporary, err := os.MkdirTemp("", "sightline-notes-")
	if err != nil {
		return nil, err
	}
	settings.DataDir = temporary
	removeTemporary := func() { os.RemoveAll(temporary) }

	started, err := start(ctx, options, settings, removeTemporary)
	if err != nil {
		removeTemporary()
	}
	return started, err
}

func start(ctx context.Context, options Options, settings config.Settings, afterClose func()) (*Server, error) {
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", settings.Listen)
	if err != nil {
		return nil, err
	}
	own := listener.Addr().(*net.TCPAddr).AddrPort()
	settings.Listen = own.String()
	settings.Server = ""

	service, err := action.NewService(ctx, settings, own, cmp.Or(options.Log, zap.NewNop()))
	if err != nil {
		_ = listener.Close()
		return nil, err
	}

	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	s := &Server{
		URL:     settings.URL(),
		Token:   cmp.Or(options.Token, rand.Text()),
		service: service,
		stop:    stop,
		done:    make(chan struct{}),
	}
	go func() {
		defer close(s.done)
		defer afterClose()
		defer service.Close()
		s.failure = serve(serving, listener, service, s.Token, nil)
	}()
	return s, nil
}

func (o Options) settings() (settings config.Settings, _ error) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Usage = func() {}
	settings.Bind(flags)
	if err := flags.Parse(append([]string{"--listen=" + cmp.Or(o.Listen, "127.0.0.1:0")}, o.Flags...)); err != nil {
		return settings, fault.New(fault.Invalid, "%v", err)
	}
	err := settings.Complete(flags)
	if !flags.Changed("data-dir") || o.DataDir != "" {
		settings.DataDir = o.DataDir
	}
	return settings, err
}

// Call runs an action of docs/reference.md without HTTP.
// id names its session or note, if it has one, and input is encoded as JSON.
// browser.CodeOf gives the code of its error.
func (s *Server) Call(ctx context.Context, name, id string, input any) (Reply, error) {
	encoded, err := json.Marshal(input)
	if err != nil {
		return Reply{}, fault.New(fault.Invalid, "the input cannot be encoded as JSON: %v", err)
	}
	return s.service.Call(ctx, action.Call{Action: name, ID: id, Input: encoded})
}

// Close lets running HTTP calls finish, and then ends the browser.
func (s *Server) Close() error {
	s.stop()
	<-s.done
	return s.failure
}
