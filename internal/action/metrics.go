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
	m := &metrics{
		calls: prometheus.NewCounterVec(
			prometheus.CounterOpts{Name: "sightline_actions_total", Help: "Actions run, by their error code or ok."},
			[]string{"action", "outcome"},
		),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "sightline_action_duration_seconds", Help: "Time that actions took.",
			Buckets: []float64{.005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 15, 30, 90},
		}, []string{"action"}),
	}
	m.all = []prometheus.Collector{m.calls, m.durations}
	type stats = session.Stats
	gauge := func(name, help string, labels prometheus.Labels, read func(stats) int) {
		m.all = append(m.all, prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: labels},
			func() float64 { return float64(read(s.Sessions.Stats())) }))
	}
	counter := func(name, help string, labels prometheus.Labels, read func(stats) int) {
		m.all = append(
			m.all,
			prometheus.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help, ConstLabels: labels},
				func() float64 { return float64(read(s.Sessions.Stats())) }),
		)
	}
	gauge(
		"sightline_build_info",
		"Always 1.",
		prometheus.Labels{"version": config.Version, "node_name": s.Settings.NodeName},
		func(stats) int { return 1 },
	)
	gauge(
		"sightline_sessions",
		"Sessions that hold a slot, one-shot calls included.",
		nil,
		func(t stats) int { return t.Held },
	)
	gauge(
		"sightline_sessions_limit",
		"The value of --max-sessions.",
		nil,
		func(stats) int { return s.Settings.MaxSessions },
	)
	gauge("sightline_sessions_waiting", "Calls that queue for a slot.", nil, func(t stats) int { return t.Waiting })
	counter("sightline_sessions_opened_total", "Sessions opened.", nil, func(t stats) int { return t.Opened })
	for _, ending := range []session.Ending{session.Closed, session.Idle, session.Lost} {
		counter(
			"sightline_sessions_ended_total",
			"Sessions ended.",
			prometheus.Labels{"reason": string(ending)},
			func(t stats) int { return t.Ended[ending] },
		)
	}
	gauge(
		"sightline_browsers",
		"Browsers that run: the current one, and any that drain.",
		nil,
		func(t stats) int { return t.Browsers },
	)
	counter(
		"sightline_browser_starts_total",
		"Browsers started or connected to.",
		nil,
		func(t stats) int { return t.BrowserStarts },
	)
	counter(
		"sightline_browser_losses_total",
		"Browsers that died or stopped answering.",
		nil,
		func(t stats) int { return t.BrowserLosses },
	)
	return m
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
