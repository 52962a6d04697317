package action

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"sightline/internal/base/config"
	"sightline/internal/base/fault"
	"sightline/internal/session"
)

// metrics are counted here, not at a surface, so that HTTP and MCP add up. No label holds what a caller or a page chose.
type metrics struct {
	all       []prometheus.Collector
	calls     *prometheus.CounterVec
	durations *prometheus.HistogramVec
}

func newMetrics(s *Service) *metrics {
	calls := prometheus.CounterOpts{Name: "sightline_actions_total", Help: "Actions run, by their error code or ok."}
	durations := prometheus.HistogramOpts{
		Name:    "sightline_action_duration_seconds",
		Help:    "Time that actions took.",
		Buckets: []float64{.005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 15, 30, 90},
	}
	m := &metrics{
		calls:     prometheus.NewCounterVec(calls, []string{"action", "outcome"}),
		durations: prometheus.NewHistogramVec(durations, []string{"action"}),
	}

	m.all = []prometheus.Collector{m.calls, m.durations}
	for _, f := range gauges(s.Settings) {
		m.all = append(m.all, prometheus.NewGaugeFunc(prometheus.GaugeOpts(f.options()), f.readerOf(s.Sessions)))
	}
	for _, f := range counters() {
		m.all = append(m.all, prometheus.NewCounterFunc(prometheus.CounterOpts(f.options()), f.readerOf(s.Sessions)))
	}
	return m
}

// figure is a metric that is read from the table of sessions when it is asked for.
type figure struct {
	name, help string
	labels     prometheus.Labels
	read       func(session.Stats) int
}

func (f figure) options() prometheus.Opts {
	return prometheus.Opts{Name: f.name, Help: f.help, ConstLabels: f.labels}
}

func (f figure) readerOf(table *session.Table) func() float64 {
	return func() float64 { return float64(f.read(table.Stats())) }
}

func gauges(settings config.Settings) []figure {
	build := prometheus.Labels{"version": config.Version, "node_name": settings.NodeName}

	return []figure{{
		name:   "sightline_build_info",
		help:   "Always 1.",
		labels: build,
		read:   func(session.Stats) int { return 1 },
	}, {
		name: "sightline_sessions",
		help: "Sessions that hold a slot, one-shot calls included.",
		read: func(s session.Stats) int { return s.Held },
	}, {
		name: "sightline_sessions_limit",
		help: "The value of --max-sessions.",
		read: func(session.Stats) int { return settings.MaxSessions },
	}, {
		name: "sightline_sessions_waiting",
		help: "Calls that queue for a slot.",
		read: func(s session.Stats) int { return s.Waiting },
	}, {
		name: "sightline_browsers",
		help: "Browsers that run: the current one, and any that drain.",
		read: func(s session.Stats) int { return s.Browsers },
	}}
}

func counters() []figure {
	all := []figure{{
		name: "sightline_sessions_opened_total",
		help: "Sessions opened.",
		read: func(s session.Stats) int { return s.Opened },
	}, {
		name: "sightline_browser_starts_total",
		help: "Browsers started or connected to.",
		read: func(s session.Stats) int { return s.BrowserStarts },
	}, {
		name: "sightline_browser_losses_total",
		help: "Browsers that died or stopped answering.",
		read: func(s session.Stats) int { return s.BrowserLosses },
	}}

	for _, ending := range []session.Ending{session.Closed, session.Idle, session.Lost} {
		all = append(all, figure{
			name:   "sightline_sessions_ended_total",
			help:   "Sessions ended.",
			labels: prometheus.Labels{"reason": string(ending)},
			read:   func(s session.Stats) int { return s.Ended[ending] },
		})
	}
	return all
}

func (m *metrics) observe(action string, err error, took time.Duration) {
	outcome := "ok"
	if err != nil {
		outcome = string(fault.From(err).Code)
	}
	m.calls.WithLabelValues(action, outcome).Inc()
	m.durations.WithLabelValues(action).Observe(took.Seconds())
}

// Metrics are the service's figures, for a Prometheus registry.
func (s *Service) Metrics() []prometheus.Collector { return s.metrics.all }
