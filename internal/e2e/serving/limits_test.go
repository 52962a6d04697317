//go:build unix

package serving

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"sightline/internal/base/config"
	"sightline/internal/base/fault"
	"sightline/internal/e2e/testkit"
	"sightline/internal/session"
)

// Each limit is tried at its value and one past it. Those of pictures are with the tests of pictures.

func TestLimitsOfARequest(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(t, fields{"html": "<p>Hello</p><input type=file>"})
	padded := func(size int) string { return "{" + strings.Repeat(" ", size-2) + "}" }
	p.Do("snapshot", padded(1<<20))
	p.Try("snapshot", padded(1<<20+1)).Fails("too_large")
	p.Act("upload", "input", "files", []fields{{"name": "a.bin", "content_base64": strings.Repeat("A", 2<<20)}})
	over, _ := http.NewRequest(
		"POST",
		testkit.Shared.URL+"/v1/sessions/"+p.ID+"/steps",
		io.MultiReader(strings.NewReader(`"content_base64"`), bytes.NewReader(make([]byte, 64<<20))),
	)
	over.Header.Set("Authorization", "Bearer "+testkit.Token)
	testkit.Send(t, over).Fails("too_large")

	look := []fields{step("expect", "", "url", "http")}
	p.Steps(slices.Repeat(look, 100)...).OK()
	p.Steps(slices.Repeat(look, 101)...).Fails("invalid").Has("100")
	testkit.Shared.Do(t, "POST", "/v1/check", fields{"html": "<p>Hello", "steps": slices.Repeat(look, 1001)}).
		Fails("invalid").
		Has("1000")
	p.Do("wait", fields{"text": "Hello", "timeout_ms": 15_000})
	p.Try("wait", fields{"text": "Hello", "timeout_ms": 15_001}).Fails("invalid")
	p.Try("snapshot", fields{"max_nodes": 100_001}).Fails("invalid")
}

func TestLimitsOfPicksAndNotes(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(
		t,
		fields{"html": `<body style="margin: 0; font: 10px/10px monospace"><p style="margin: 0; height: 100px">` +
			strings.Repeat("word ", 400) + "</p>" + strings.Repeat("<b>a</b> ", 400)},
	)
	first := p.Do("capture", nil).String("capture_id")
	at := fields{"x": 5, "y": 5}
	for range 7 {
		p.Do("capture", nil)
	}
	p.Do("pick", fields{"capture_id": first, "points": slices.Repeat([]fields{at}, 24)})
	p.Try("pick", fields{"capture_id": first, "points": slices.Repeat([]fields{at}, 25)}).Fails("invalid").Has("24")
	capture := p.Do("capture", nil).String("capture_id")
	p.Try("pick", fields{"capture_id": first, "point": at}).Fails("not_found").Has("last 8")

	selected := p.Do("pick", fields{"capture_id": capture, "text_range": fields{"from": at, "to": fields{"x": 600, "y": 65}}}).
		String("selected_text")
	crowded := p.Do("pick", fields{"capture_id": capture, "region": fields{"x": 0, "y": 100, "width": 1280, "height": 100}}).
		Is("truncated", true)
	if elements := crowded.Get("elements").([]any); len([]rune(selected)) != 500 || len(elements) > 256 {
		t.Errorf("%d characters are selected, and a region has %d elements", len([]rune(selected)), len(elements))
	}

	note := func(more fields) testkit.Reply {
		more["session"], more["capture_id"], more["point"] = p.ID, capture, at
		return testkit.Shared.Do(t, "POST", "/v1/annotations", more)
	}
	drawn := func(regions, marks, points int) fields {
		mark := fields{"tool": "pen", "color": "#ff0000", "width": 1, "points": slices.Repeat([]fields{at}, points)}
		return fields{
			"regions": slices.Repeat(
				[]fields{
					{
						"region": fields{"x": 0, "y": 0, "width": 20, "height": 9},
						"marks":  slices.Repeat([]fields{mark}, marks),
					},
				},
				regions,
			),
		}
	}
	for _, most := range [][3]int{{8, 1, 1}, {1, 256, 1}, {1, 1, 4096}} {
		note(drawn(most[0], most[1], most[2])).OK()
		limit := slices.Max(most[:])
		most[slices.Index(most[:], limit)]++
		note(drawn(most[0], most[1], most[2])).Fails("invalid").Has(fmt.Sprint(limit))
	}
	note(fields{"comment": strings.Repeat("é", 4001)}).Fails("invalid").Has("4000")
	reply := "/v1/annotations/" + note(fields{"comment": strings.Repeat("é", 4000)}).OK().String("id") + "/reply"
	testkit.Shared.Do(t, "POST", reply, fields{"message": strings.Repeat("é", 8000)}).OK()
	testkit.Shared.Do(t, "POST", reply, fields{"message": strings.Repeat("é", 8001)}).Fails("invalid").Has("8000")
}

func TestEveryCallHasADeadline(t *testing.T) {
	t.Parallel()
	service := testkit.Start(t, func(s *config.Settings) { s.ActionTimeout = time.Second })
	site := testkit.Site(t)
	s, _, err := service.Sessions.Open(
		t.Context(),
		"mine",
		session.Options{Page: session.Page{URL: site + "/status/200"}},
	)
	if err != nil {
		t.Fatal(err)
	}
	for action, input := range map[string]fields{"evaluate": {"expression": "new Promise(() => {})"}, "navigate": {"url": "/slow?ms=600000"}} {
		service.Do(t, "POST", "/v1/sessions/mine/"+action, input).Fails("timeout").Has("limit of 1s")
	}
	service.Do(t, "POST", "/v1/screenshot", fields{"url": site + "/slow?ms=600000"}).Fails("timeout")

	// The time that a call waits for its turn counts too.
	_ = s.Do(t.Context(), func(context.Context, *session.Turn) error {
		service.Do(t, "POST", "/v1/sessions/mine/snapshot", nil).Fails("timeout").Has("another call")
		return nil
	})
	testkit.Eventually(t, "only the named session was left", func() bool { return service.Sessions.Stats().Held == 1 })
}

func TestAFullServiceQueuesBrieflyAndThenIsBusy(t *testing.T) {
	t.Parallel()
	service := testkit.Start(t, func(s *config.Settings) { s.MaxSessions = 1 })
	held, err := service.Sessions.Scratch(t.Context(), session.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if service.Do(t, "POST", "/v1/screenshot", fields{"html": "<p>Hello"}).
		Fails("busy").
		Has("--max-sessions").
		Header.Get(
		"Retry-After",
	) == "" {
		t.Fatal("busy has no Retry-After")
	}
	queued := make(chan error)
	go func() { queued <- callWithin(time.Minute, service, "create", "", nil) }()
	testkit.Eventually(t, "the call queued", func() bool { return service.Sessions.Stats().Waiting == 1 })
	service.Sessions.Remove(held)
	if err := <-queued; err != nil {
		t.Fatal(fault.From(err).Text())
	}
}
