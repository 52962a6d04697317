//go:build unix

package serving

import (
	"net/http"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

// scrape returns /metrics as a reply's text.
func scrape(t *testing.T, service *testkit.Service) testkit.Reply {
	t.Helper()
	reply := service.Do(t, "GET", "/metrics", nil).OK()
	reply.Text = string(reply.Body)
	return reply
}

func TestMetricsCountWhatHappened(t *testing.T) {
	t.Parallel()
	service := testkit.Start(t, nil)
	scrape(t, service).Has("sightline_browsers 0\n", "sightline_sessions_limit 32\n", "go_goroutines ")
	service.Do(t, "GET", "/readyz", nil).OK().Is("status", "ready")
	p := service.Open(t, fields{"html": "<p>Hello", "name": "chosen-by-a-caller"})
	p.Try("snapshot", fields{"target": "e99"}).Fails("stale_ref")
	service.Do(t, "GET", "/chosen-by-a-caller", nil).Fails("not_found")
	scrape(t, service).Has("sightline_sessions 1\n", "sightline_browsers 1\n",
		`sightline_actions_total{action="create",outcome="ok"} 1`, `sightline_actions_total{action="snapshot",outcome="stale_ref"} 1`,
		`sightline_action_duration_seconds_count{action="create"} 1`, `sightline_http_requests_total{code="201",route="/v1/sessions"} 1`,
	).
		Lacks("chosen-by-a-caller")
	service.Do(t, "DELETE", "/v1/sessions/"+p.ID, nil).OK()
	testkit.Eventually(
		t,
		"the slot was given up",
		func() bool { return strings.Contains(scrape(t, service).Text, "sightline_sessions 0\n") },
	)
	scrape(t, service).Has(`sightline_sessions_ended_total{reason="closed"} 1`)

	anonymous, _ := http.NewRequest("GET", service.URL+"/metrics", nil)
	testkit.Send(t, anonymous).Fails("unauthorized")
}
