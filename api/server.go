// Package api serves Sightline over HTTP: the catalogue of actions, its OpenAPI description, MCP, and the workbench.
package api

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"
	"golang.org/x/sync/semaphore"

	"sightline/internal/action"
	"sightline/internal/base/config"
	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
	"sightline/internal/mcp"
	"sightline/web"
)

type server struct {
	service     *action.Service
	token       string
	publicHosts []netpolicy.Pattern
	requests    *prometheus.CounterVec
	// streams ends when the service begins to stop, and with it every connection that would otherwise stay open.
	streams   context.Context //nolint:containedctx // see above
	stop      context.CancelFunc
	uploads   *semaphore.Weighted
	collector *collector
	// handling counts the requests whose handlers run.
	handling atomic.Int64
}

// stopGrace is how long a stopping service waits for a client that is slow to send or to read.
const stopGrace = time.Second

// Serve answers on a listener until ctx ends or a client asks it to stop, and then lets running calls finish.
// It takes the process for its own, so another program uses Start.
func Serve(ctx context.Context, listener net.Listener, service *action.Service, token string) error {
	return serve(ctx, listener, service, token, &processCollector)
}

func serve(ctx context.Context, listener net.Listener, service *action.Service, token string, gc *collector) error {
	hosts, err := netpolicy.ParseHosts(service.Settings.PublicHosts)
	if err != nil {
		return err
	}

	service.SignWith(token)
	s := &server{
		service:     service,
		token:       token,
		publicHosts: hosts,
		requests:    newRequestCounter(),
		uploads:     semaphore.NewWeighted(uploadRoom),
		collector:   gc,
	}
	s.streams, s.stop = context.WithCancel(ctx)
	defer s.stop()

	httpServer := &http.Server{
		Handler:           s.routes(),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       2 * time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          zap.NewStdLog(service.Log),
	}
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(pacedListener{listener}) }()
	select {
	case err := <-failed:
		return err
	case <-s.streams.Done():
	}

	service.Log.Info("stopping")
	// No call may take longer than this anyway, but for a check of many steps.
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), service.Settings.ActionTimeout+time.Second)
	defer cancel()
	go s.whenIdle(draining, cancel)
	if httpServer.Shutdown(draining) != nil {
		return httpServer.Close()
	}
	return nil
}

// whenIdle calls done once no handler has run for a while. The connections that are left only wait for their clients.
func (s *server) whenIdle(ctx context.Context, done func()) {
	defer done()
	ticker := time.NewTicker(stopGrace / 20)
	defer ticker.Stop()
	for busy := time.Now(); time.Since(busy) < stopGrace; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if s.handling.Load() > 0 {
			busy = time.Now()
		}
	}
}

func (s *server) routes() http.Handler {
	e := echo.New()
	e.HTTPErrorHandler = s.fail
	e.Use(s.observe, s.guard)

	e.GET("/healthz", health)
	e.GET("/readyz", s.ready)
	e.GET("/metrics", s.metrics())
	e.GET("/openapi.json", func(c echo.Context) error { return c.JSONBlob(http.StatusOK, openAPI()) })

	asEchoRoute := strings.NewReplacer("{", ":", "}", "")
	for _, a := range action.Catalogue() {
		e.Add(a.Method, asEchoRoute.Replace(a.Path), s.handle(a))
	}
	e.GET("/v1/sessions/:id/downloads/:name", s.download) // in place of the action's, which holds the file in memory

	e.GET("/v1/events", s.events)
	e.GET("/v1/presence", s.presence)
	e.GET("/v1/sessions/:id/live", s.live)
	e.GET("/v1/sessions/:id/relay", s.relay)
	e.POST("/v1/stop", func(c echo.Context) error {
		s.stop()
		return c.JSON(http.StatusOK, map[string]string{"text": "stopping"})
	})

	e.Any("/mcp", echo.WrapHandler(mcp.Handler(s.service, maxUploadBytes)), s.bounded)
	for _, path := range []string{"/", "/static/*"} {
		e.Match([]string{http.MethodGet, http.MethodHead}, path, echo.WrapHandler(web.Handler()))
	}
	return e
}

func health(c echo.Context) error {
	return c.JSON(http.StatusOK, map[string]string{"status": "ok", "service": "sightline", "version": config.Version})
}

// failure is the body of an error. That of a batch also has the fields of what did run.
type failure struct {
	Error    *fault.Error   `json:"error"`
	Progress jsontext.Value `json:",inline"`
}

func faultOf(err error, c echo.Context) *fault.Error {
	if _, unrouted := errors.AsType[*echo.HTTPError](err); unrouted {
		return fault.New(
			fault.NotFound,
			"there is no route %s %q; /openapi.json lists them",
			c.Request().Method,
			c.Request().URL.Path,
		)
	}
	return fault.From(err)
}

func (s *server) fail(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	cause := faultOf(err, c)

	// To keep the connection, net/http would first wait for the rest of a refused body.
	isRefused := slices.Contains([]fault.Code{fault.Unauthorized, fault.Forbidden, fault.TooLarge}, cause.Code)
	if isRefused && c.Request().ContentLength != 0 {
		c.Response().Header().Set("Connection", "close")
	}
	switch cause.Code {
	case fault.Busy:
		c.Response().Header().Set("Retry-After", "2")
	case fault.Unauthorized:
		c.Response().Header().Set("WWW-Authenticate", "Bearer")
	}

	body := failure{Error: cause}
	if cause.Progress != nil {
		body.Progress, _ = json.Marshal(cause.Progress, jsontext.AllowInvalidUTF8(true))
	}
	encoded, _ := action.Encode(body, cause.Text())
	_ = c.JSONBlob(cause.Code.Status(), encoded)
}
