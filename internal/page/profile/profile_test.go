package profile

import (
	"math"
	"testing"
	"time"

	"sightline/browser"
)

func TestCLSIsTheWorstWindowOfShifts(t *testing.T) {
	var steady []shiftEntry
	for at := 0.0; at < 9000; at += 900 {
		steady = append(steady, shiftEntry{At: at, Score: 0.1})
	}
	for name, c := range map[string]struct {
		shifts []shiftEntry
		want   float64
	}{
		"close together, from two documents": {[]shiftEntry{{At: 1500, Score: 0.1}, {At: 100, Score: 0.1}, {At: 800, Score: 0.1}}, 0.3},
		"over a second apart":                {[]shiftEntry{{At: 100, Score: 0.1}, {At: 1200, Score: 0.2}}, 0.2},
		"after input":                        {[]shiftEntry{{At: 100, Score: 0.1}, {At: 200, Score: 0.5, AfterInput: true}}, 0.1},
		"for over five seconds":              {steady, 0.6},
	} {
		if got := cumulativeShift(c.shifts); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestOnlyLongRunsOfSamplesAreTasks(t *testing.T) {
	var samples []browser.Sample
	for _, busy := range []struct{ from, to time.Duration }{{0, 60}, {100, 140}, {200, 320}} {
		for at := busy.from + 1; at <= busy.to; at++ {
			samples = append(samples, browser.Sample{At: at * time.Millisecond, Took: time.Millisecond})
		}
	}
	runs := longestRuns(samples)
	if len(runs) != 2 || runs[0].length() != 120*time.Millisecond || runs[1].length() != 60*time.Millisecond {
		t.Fatalf("got %d runs: %v", len(runs), runs)
	}
}
