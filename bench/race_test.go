package main

import (
	"image/color"
	"strings"
	"testing"
	"time"

	"sightline/browser"
)

// TestSightlineDoesTheTasks keeps the race's calls and checks true to the product. It judges no time.
func TestSightlineDoesTheTasks(t *testing.T) {
	installed, err := browser.Find("", false)
	if err != nil {
		t.Fatal(err)
	}
	a, err := newArena(t.Context(), installed)
	if err != nil {
		t.Fatal(err)
	}
	defer a.close()
	binary, err := a.build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	g := a.connect(sightline(binary), installed)
	defer func() { _ = g.leave() }()
	for _, prepare := range []func(*agent) round{smallSnapshot, clickAndSee, fillForm, table, pictureAfterChange} {
		prepare(g)(0, func(name string, spent cost) {
			if g.err != nil || spent.calls != 1 {
				t.Fatalf("%s took %d calls: %v", name, spent.calls, g.err)
			}
		})
	}
	for name, check := range map[string]func(){
		"a picture in another colour": func() { g.expectColour(g.picture(g), color.RGBA{B: 255}) },
		"a table that is cut short":   func() { g.expectOrders(g.open(g, g.URL+"/orders/1000"), 1000) },
	} {
		g.err = nil
		check()
		if g.err == nil {
			t.Errorf("%s passed", name)
		}
	}
}

func TestReportJudgesMediansAgainstTheBestPeer(t *testing.T) {
	times := func(ms ...time.Duration) (costs []cost) {
		for _, each := range ms {
			costs = append(costs, cost{time: each * time.Millisecond})
		}
		return costs
	}
	var out strings.Builder
	r := report{tools: []*tool{{name: "own"}, {name: "a"}, {name: "b"}}, out: &out, results: results{
		"snapshot": {"own": times(900, 2, 3), "a": times(20), "b": times(8, 12)},
		"click":    {"own": times(40), "a": times(50), "b": times(500)},
	}}
	r.write()
	for _, line := range []string{
		"| Snapshot of a small page, ms | 3.0 | 20.0 | 10.0 | 0.300 | 0.3 | met |",
		"| Click and see the result, ms | 40.0 | 50.0 | 500.0 | 0.800 | 0.35 | **missed** |",
	} {
		if !strings.Contains(out.String(), line) || r.missed != 1 {
			t.Errorf("with %d missed, the report lacks %s:\n%s", r.missed, line, &out)
		}
	}
}
