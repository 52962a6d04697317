package api

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.uber.org/zap"

	"sightline/internal/base/config"
	"sightline/internal/base/fault"
)

// A browser that is up, and takes longer than this to say so, should get no new work.
const readyTimeout = 3 * time.Second

var plainID = regexp.MustCompile(`^[\w.:-]{1,128}$`)

// observe names the replica and the request, counts and logs the call, and turns a panic into an error.
func (s *server) observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		s.handling.Add(1)
		defer s.handling.Add(-1)
		start := time.Now()

		id := c.Request().Header.Get("X-Request-Id")
		if !plainID.MatchString(id) {
			id = strings.ToLower(rand.Text()[:12])
		}
		header := c.Response().Header()
		header.Set("Sightline-Node", s.service.Settings.NodeName)
		header.Set("Sightline-Version", config.Version)
		header.Set("X-Request-Id", id)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")

		defer func() {
			if cause := recover(); cause != nil {
				s.service.Log.Error("panic", zap.String("request_id", id), zap.Any("cause", cause), zap.Stack("stack"))
				err = fault.New(fault.Internal, "Sightline failed; its log has the details under request %s", id)
			}
			if err != nil {
				c.Error(err)
			}
			s.record(c, id, time.Since(start), err)
		}()
		return next(c)
	}
}

// record keeps the route and an error's code, never an address, a body or a message, which may hold secrets.
func (s *server) record(c echo.Context, id string, took time.Duration, err error) {
	route := cmp.Or(c.Path(), "unknown")
	status := c.Response().Status
	s.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()

	level := zap.InfoLevel
	if err == nil && slices.Contains([]string{"/healthz", "/readyz", "/metrics", "/static/*"}, route) {
		level = zap.DebugLevel
	}
	entry := s.service.Log.Check(level, "request")
	if entry == nil {
		return
	}

	fields := []zap.Field{
		zap.String("request_id", id),
		zap.String("method", c.Request().Method),
		zap.String("route", route),
		zap.Int("status", status),
		zap.Duration("took", took),
	}
	if session := c.Param("id"); strings.HasPrefix(route, "/v1/sessions/") && plainID.MatchString(session) {
		fields = append(fields, zap.String("session", session))
	}
	if err != nil {
		fields = append(fields, zap.String("error", string(faultOf(err, c).Code)))
	}
	entry.Write(fields...)
}

func newRequestCounter() *prometheus.CounterVec {
	return prometheus.NewCounterVec(
		prometheus.CounterOpts{Name: "sightline_http_requests_total", Help: "HTTP requests answered."},
		[]string{"route", "code"},
	)
}

func (s *server) metrics() echo.HandlerFunc {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		s.requests,
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	registry.MustRegister(s.service.Metrics()...)
	return echo.WrapHandler(promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
}

// ready starts a browser that has died, so a probe is all that a replica needs to recover.
// The route needs no token, so it never repeats the browser's own words, which may name paths.
func (s *server) ready(c echo.Context) error {
	b, err := s.service.Sessions.Browser(c.Request().Context())
	if err != nil {
		return fault.New(
			fault.NoBrowser,
			"the browser cannot be started; the service's log says why, and so does `sightline doctor`",
		)
	}
	ctx, cancel := context.WithTimeout(c.Request().Context(), readyTimeout)
	defer cancel()
	if b.Ping(ctx) != nil {
		return fault.New(fault.NoBrowser, "the browser does not answer; it will be replaced if that lasts")
	}
	return c.JSON(http.StatusOK, map[string]string{"status": "ready", "browser": b.Version()})
}
