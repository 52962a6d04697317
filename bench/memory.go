package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

const maxSessions = 32

// memory notes, as bytes, what Sightline and its browser hold with one session and with all that it allows.
func memory(lane *agent) round {
	return func(_ int, note func(string, cost)) {
		for _, build := range []struct{ name, browser string }{{"memory", lane.browser}, {"shell memory", headlessShell}} {
			g := lane.connect(lane.tool, build.browser)
			for n := 1; n <= maxSessions && g.err == nil; n++ {
				g.expect(
					g.call("browser_open", args{"url": g.URL + "/app", "session": fmt.Sprint("user", n)}),
					appPhrases...)
				if n == 1 || n == maxSessions {
					time.Sleep(time.Second) // the browser goes on starting things after a page has loaded
					held, err := heldBy(int32(g.server.Process.Pid))
					g.adopt(err)
					note(fmt.Sprint(build.name, " ", n), cost{bytes: held})
				}
			}
			lane.adopt(g.leave())
		}
	}
}

// heldBy sums the proportional set sizes of a process and its descendants, so that shared pages count once.
func heldBy(pid int32) (int, error) {
	rollup, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	if err != nil {
		return 0, fmt.Errorf("memory is read from Linux's /proc: %w", err)
	}
	var kilobytes int
	_, rest, _ := strings.Cut(string(rollup), "\nPss:")
	if _, err := fmt.Sscan(rest, &kilobytes); err != nil {
		return 0, err
	}
	total := kilobytes << 10
	children, _ := (&process.Process{Pid: pid}).Children()
	for _, child := range children {
		held, _ := heldBy(child.Pid) // one that has just ended holds nothing
		total += held
	}
	return total, nil
}
