package browser

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
	gopsutil "github.com/shirou/gopsutil/v4/process"

	"sightline/internal/base/fault"
	"sightline/internal/chromium/devtools"
)

var (
	errNetworkLost = fault.New(
		fault.Crashed,
		"the browser's network process ended, and this session's cookies and connections were lost with it; open a new session",
	)
	errZygoteLost = fault.New(
		fault.Crashed,
		"the process that starts the browser's pages ended, and this session was lost with it; open a new session",
	)
)

// helpers are the helper processes that a browser outlives, but cannot work without.
// Chromium starts a new network process that has no context's cookies or proxy, and never starts a new zygote.
type helpers struct {
	mu         sync.Mutex
	networkPID int64 // 0 until it has been found
	watched    []helper
}

type helper struct {
	process *os.Process
	lost    error
}

// checkHelpers gives the browser up if one of them has ended. It costs a system call for each.
func (b *Browser) checkHelpers() {
	b.helpers.mu.Lock()
	watched := b.helpers.watched
	b.helpers.mu.Unlock()
	for _, helper := range watched {
		if errors.Is(helper.process.Signal(syscall.Signal(0)), os.ErrProcessDone) {
			b.giveUp(helper.lost)
		}
	}
}

// checkNetwork asks the browser for its network process, and gives the browser up if that is not the first one.
// Where its processes cannot be watched, this is how a new one is noticed.
func (b *Browser) checkNetwork(ctx context.Context) error {
	got, err := devtools.Call(ctx, b.conn.Root, systeminfo.GetProcessInfo, cdp.Empty{})
	if err != nil {
		return err
	}
	processes := slices.DeleteFunc(got.ProcessInfo, func(p *systeminfo.ProcessInfo) bool { return p == nil })
	var current int64
	for _, process := range processes {
		if process.Type == "network.mojom.NetworkService" {
			current = process.ID
		}
	}

	b.helpers.mu.Lock()
	first := b.helpers.networkPID
	if first == 0 {
		b.helpers.networkPID = current
	}
	b.helpers.mu.Unlock()

	if first != 0 && first != current {
		b.giveUp(errNetworkLost)
		return errNetworkLost
	}
	if first == 0 && current != 0 && b.process != nil {
		b.watch(int(current), errNetworkLost)
		for _, zygote := range zygotesOf(ctx, processes) {
			b.watch(zygote, errZygoteLost)
		}
	}
	return nil
}

// recheckNetwork is checkNetwork for those who only need its effect. If it fails, the next heartbeat asks again.
func (b *Browser) recheckNetwork() {
	ctx, cancel := context.WithTimeout(context.Background(), heartbeatInterval)
	defer cancel()
	_ = b.checkNetwork(ctx)
}

// giveUp ends the connection for a helper's sake.
func (b *Browser) giveUp(cause error) {
	if b.process == nil {
		b.disposeContexts(cause)
	} else if b.process.HasExited() {
		cause = devtools.ErrBrowserLost // its helpers only followed
	}
	b.conn.Close(cause)
}

// disposeContexts ends our pages in a browser that will run on. Merely disconnecting would let their paused
// requests go first.
func (b *Browser) disposeContexts(cause error) {
	contexts := b.allContexts()
	for _, c := range contexts {
		c.end(cause)
	}
	var disposing sync.WaitGroup
	for _, c := range contexts {
		disposing.Go(func() { c.owner.dispose(c) })
	}
	disposing.Wait()
}

func (b *Browser) knowsNetworkProcess() bool {
	b.helpers.mu.Lock()
	defer b.helpers.mu.Unlock()
	return b.helpers.networkPID != 0
}

func (b *Browser) watch(pid int, lost error) {
	found, err := os.FindProcess(pid)
	if err != nil {
		return // the heartbeat's check remains
	}
	b.helpers.mu.Lock()
	defer b.helpers.mu.Unlock()
	b.helpers.watched = append(slices.Clip(b.helpers.watched), helper{process: found, lost: lost})
}

func (b *Browser) releaseHelpers() {
	b.helpers.mu.Lock()
	defer b.helpers.mu.Unlock()
	for _, helper := range b.helpers.watched {
		_ = helper.process.Release() // it only frees a handle
	}
	b.helpers.watched = nil
}

// zygotesOf finds the parents of the renderers and of the GPU process. Only Linux has zygotes, and CDP does not list them.
func zygotesOf(ctx context.Context, processes []*systeminfo.ProcessInfo) []int {
	var pids []int
	for _, process := range processes {
		child := gopsutil.Process{Pid: int32(process.ID)}
		parentID, err := child.PpidWithContext(ctx)
		if err != nil || slices.Contains(pids, int(parentID)) {
			continue
		}
		parent := gopsutil.Process{Pid: parentID}
		commandLine, err := parent.CmdlineWithContext(ctx)
		if err == nil && strings.Contains(commandLine, "--type=zygote") {
			pids = append(pids, int(parentID))
		}
	}
	return pids
}
