//go:build unix

package faults

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"sightline/internal/base/fault"
)

var (
	everything = flag.Bool("all", false, "inject every fault, and not a sample")
	onlyMode   = flag.String("mode", "", "inject only one kind of fault: refused or delayed")
	onlyNamed  = flag.String("command", "", "inject faults only into the commands whose names hold this")
	repeats    = flag.Int("repeats", 0, "inject faults only into the first so many commands of each name")
	once       = flag.Bool("once", false, "inject each fault only in the first scenario that sends its command")
	seed       = flag.Int("seed", 1, "choose another sample")
	browsers   = flag.Int("browsers", 2, "how many scenarios may run at once, beside -parallel")
)

// The sample is so many scenarios, and in them one in so many of the commands, up to a limit.
const (
	maxSampledFaults = 12
	sampledScenarios = 10
	refuseOneIn      = 5
	delayOneIn       = 24
)

// A difference counts only if it shows this many times in a row, and never without the fault.
const confirmations = 3

// timeLimits are those of a call whose reply is held back.
type timeLimits struct {
	// call is the caller's time, and cleanUp how long after that the reply is still held.
	call, cleanUp time.Duration
	// mustEnd fails a call that waits for all of that.
	mustEnd bool
}

func limits() timeLimits {
	if *everything {
		// The first is longer than a step's own time, and the second than the longest wait for a clean-up.
		return timeLimits{call: 20 * time.Second, cleanUp: time.Minute, mustEnd: true}
	}
	return timeLimits{call: 3 * time.Second, cleanUp: 200 * time.Millisecond}
}

// rank orders names by the seed alone. So whether a fault is in the sample does not depend on what else a run sends.
func rank(name string) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", *seed, name))
	return binary.BigEndian.Uint64(sum[:])
}

func chosenScenarios() []scenario {
	all := allScenarios()
	if *everything {
		return all
	}
	slices.SortFunc(all, func(a, b scenario) int { return cmp.Compare(rank(a.name), rank(b.name)) })
	return all[:sampledScenarios]
}

func isChosen(s scenario, planned injection) bool {
	switch {
	case *onlyMode != "" && planned.mode != mode(*onlyMode):
		return false
	case *repeats > 0 && planned.nth > *repeats:
		return false
	case !strings.Contains(planned.name, *onlyNamed):
		return false
	case *everything:
		return true
	case planned.nth > 1: // how often a command is repeated depends on timing
		return false
	case planned.mode == refused:
		return rank(s.name+planned.String())%refuseOneIn == 0
	default:
		return rank(s.name+planned.String())%delayOneIn == 0
	}
}

func TestAFaultNeverPassesForAResult(t *testing.T) {
	rigs := make(chan *rig, *browsers)
	for range *browsers {
		rigs <- newRig(t)
	}
	for _, s := range chosenScenarios() {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			r := <-rigs
			defer func() { rigs <- r }()
			newSweep(t, r, s).run()
		})
	}
}

// injectedSoFar holds each injection that any scenario has had.
var injectedSoFar sync.Map

// sweep injects faults into one scenario.
type sweep struct {
	t        *testing.T
	rig      *rig
	scenario scenario
	call     request
	// clean has the runs with no fault, and idle those with no call either.
	clean, idle []observation
}

func newSweep(t *testing.T, r *rig, s scenario) *sweep {
	var seen observation
	for _, call := range s.attempts {
		seen = r.observe(t, s, call, injection{})
		if !fault.Is(seen.failure, fault.Invalid) {
			return &sweep{t: t, rig: r, scenario: s, call: call, clean: []observation{seen}}
		}
	}
	t.Fatalf("no input could be made up, so add an example to scenario_test.go: %v", seen.failure)
	return nil
}

func (s *sweep) run() {
	first := s.clean[0]
	if first.trouble != "" {
		s.t.Fatalf("with no fault, %s", first.trouble)
	}

	injected := 0
	for _, planned := range s.chosenFaults() {
		if _, done := injectedSoFar.LoadOrStore(planned, true); done && *once {
			continue
		}
		injected++
		if wrong := s.confirmedWrong(planned); wrong != "" {
			s.t.Errorf("with %s, %s", planned, wrong)
		}
	}
	s.t.Logf("%d faults in %d commands; with none, the error is %v", injected, len(first.sent), first.failure)
}

func (s *sweep) chosenFaults() []injection {
	var chosen []injection
	for _, sent := range s.clean[0].sent {
		for _, mode := range []mode{refused, delayed} {
			if planned := (injection{command: sent, mode: mode}); isChosen(s.scenario, planned) {
				chosen = append(chosen, planned)
			}
		}
	}
	if *everything {
		return chosen
	}

	slices.SortFunc(chosen, func(a, b injection) int { return cmp.Compare(rank(a.String()), rank(b.String())) })
	return chosen[:min(len(chosen), maxSampledFaults)]
}

// confirmedWrong says what a fault makes wrong each time, or is "".
func (s *sweep) confirmedWrong(planned injection) string {
	var wrong string
	for attempt := range confirmations {
		if attempt > 0 && len(s.clean) < confirmations {
			s.clean = append(s.clean, s.rig.observe(s.t, s.scenario, s.call, injection{}))
		}
		wrong = s.judge(s.rig.observe(s.t, s.scenario, s.call, planned))
		if wrong == "" {
			break
		}
	}
	return wrong
}

// judge says what is wrong with a run, or is "".
func (s *sweep) judge(seen observation) string {
	switch {
	case !seen.fired:
		return ""
	case seen.trouble != "":
		return seen.trouble
	case seen.failure == nil && !seen.admits:
		if changed := difference(s.clean, seen, replyOf); changed != "" {
			return "the reply is another, and does not say so: " + changed
		}
		if changed := difference(s.clean, seen, pageOf); changed != "" {
			return "the reply is the same, but the page is not: " + changed
		}
		return ""
	default:
		return s.leftBehind(seen)
	}
}

// leftBehind judges a run that has failed. What the call leaves alone when it works, it must leave alone now too.
func (s *sweep) leftBehind(seen observation) string {
	changed := difference(s.clean, seen, pageOf)
	if changed == "" {
		return ""
	}
	if s.idle == nil {
		s.idle = []observation{s.rig.observe(s.t, s.scenario, request{}, injection{})}
	}
	if isMeantToChange := difference(s.idle, s.clean[0], pageOf) != ""; isMeantToChange {
		return ""
	}
	return fmt.Sprintf("the call (%v) left something behind: %s", seen.failure, changed)
}

func replyOf(o observation) map[string]string { return o.reply }
func pageOf(o observation) map[string]string  { return o.page }

// difference names a part that all of the references agree on, and that a run has otherwise. It is "" if there is none.
func difference(references []observation, seen observation, partsOf func(observation) map[string]string) string {
	first := partsOf(references[0])
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(first))) {
		varies := slices.ContainsFunc(references, func(o observation) bool { return partsOf(o)[name] != first[name] })
		if got := partsOf(seen)[name]; !varies && got != first[name] {
			return name + " " + firstDifference(first[name], got)
		}
	}
	return ""
}

func firstDifference(want, got string) string {
	const lead = 30
	same := 0
	for same < min(len(want), len(got)) && want[same] == got[same] {
		same++
	}
	from := max(same-lead, 0)
	return fmt.Sprintf("has %.160q, and not %.160q", got[from:], want[from:])
}

func TestExamplesNameWhatExists(t *testing.T) {
	var names []string
	for _, s := range allScenarios() {
		names = append(names, s.name)
	}
	for name := range actionExamples {
		if !slices.Contains(names, name) {
			t.Errorf("there is no action %s", name)
		}
	}
	for name := range stepExamples {
		if !slices.Contains(names, "step_"+name) {
			t.Errorf("there is no step %s", name)
		}
	}
}

func TestAWrongReplyAndALeftoverAreCaught(t *testing.T) {
	observed := func(text, state string, failure error) observation {
		reply := map[string]string{"text": text}
		return observation{fired: true, failure: failure, reply: reply, page: map[string]string{"state": state}}
	}
	right := observed("three rows", "as it was", nil)
	s := &sweep{clean: []observation{right}, idle: []observation{right}}
	refusal := fault.New(fault.Internal, "refused")

	cases := []struct {
		seen observation
		want string
	}{
		{right, ""},
		{observed("", "as it was", refusal), ""},
		{observed("two rows", "as it was", nil), "does not say so"},
		{observed("three rows", "masked", nil), "the page is not"},
		{observed("", "masked", refusal), "left something behind"},
	}
	for _, c := range cases {
		got := s.judge(c.seen)
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%+v is judged %q, want %q", c.seen, got, c.want)
		}
	}
}
