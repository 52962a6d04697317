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
	networkPID int64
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
	for _, v := range watched {
		if errors.Is(v.process.Signal(syscall.Signal(0)), os.ErrProcessDone) {
			b.giveUp(v.lost)
		}
	}
}

// findHelpers asks the browser for its network process. Where its processes cannot be watched, this is how a new one is noticed.
func (b *Browser) findHelpers() {
	ctx, cancel := context.WithTimeout(context.Background(), heartbeatInterval)
	defer cancel()
	got, err := devtools.Call(ctx, b.conn.Root, systeminfo.GetProcessInfo, cdp.Empty{})
	i := slices.IndexFunc(
		got.ProcessInfo,
		func(p *systeminfo.ProcessInfo) bool { return p != nil && p.Type == "network.mojom.NetworkService" },
	)
	if i < 0 {
		if err == nil && b.hasHelpers() {
			b.giveUp(errNetworkLost)
		}
		return
	}
	pid := got.ProcessInfo[i].ID
	b.helpers.mu.Lock()
	known := b.helpers.networkPID
	if known == 0 {
		b.helpers.networkPID = pid
	}
	b.helpers.mu.Unlock()
	switch {
	case known == 0 && b.process != nil:
		b.watch(int(pid), errNetworkLost)
		for _, zygote := range zygotesOf(ctx, got.ProcessInfo) {
			b.watch(zygote, errZygoteLost)
		}
	case known != 0 && known != pid:
		b.giveUp(errNetworkLost)
	}
}

// giveUp ends the connection for a helper's sake. If the browser itself has gone, its helpers only followed.
func (b *Browser) giveUp(cause error) {
	if b.process != nil && b.process.HasExited() {
		cause = devtools.ErrBrowserLost
	}
	b.conn.Close(cause)
}

func (b *Browser) hasHelpers() bool {
	b.helpers.mu.Lock()
	defer b.helpers.mu.Unlock()
	return b.helpers.networkPID != 0
}

func (b *Browser) watch(pid int, lost error) {
	found, err := os.FindProcess(pid)
	if err != nil {
		return
	}
	b.helpers.mu.Lock()
	defer b.helpers.mu.Unlock()
	b.helpers.watched = append(slices.Clip(b.helpers.watched), helper{found, lost})
}

func (b *Browser) releaseHelpers() {
	b.helpers.mu.Lock()
	defer b.helpers.mu.Unlock()
	for _, v := range b.helpers.watched {
		_ = v.process.Release()
	}
	b.helpers.watched = nil
}

// zygotesOf finds the parents of the renderers and of the GPU process. Only Linux has zygotes, and CDP does not list them.
func zygotesOf(ctx context.Context, helpers []*systeminfo.ProcessInfo) (pids []int) {
	for _, helper := range helpers {
		if helper == nil {
			continue
		}
		parent, err := (&gopsutil.Process{Pid: int32(helper.ID)}).PpidWithContext(ctx)
		if err != nil || slices.Contains(pids, int(parent)) {
			continue
		}
		if line, _ := (&gopsutil.Process{Pid: parent}).CmdlineWithContext(
			ctx,
		); strings.Contains(
			line,
			"--type=zygote",
		) {
			pids = append(pids, int(parent))
		}
	}
	return pids
}
