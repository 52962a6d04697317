package browser

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"
)

// connect starts the browser on a loopback port, because os/exec cannot pass extra pipes on Windows.
func (p *process) connect(ctx context.Context) (chromedp.Transport, error) {
	p.cmd.Args = append(p.cmd.Args, "--remote-debugging-port=0")
	if err := p.start(); err != nil {
		return nil, err
	}
	for {
		written, _ := os.ReadFile(filepath.Join(p.profile.dir, "DevToolsActivePort"))
		if portAndPath := strings.Fields(string(written)); len(portAndPath) == 2 {
			return remote.DialContext(ctx, "ws://127.0.0.1:"+portAndPath[0]+portAndPath[1])
		}
		select {
		case <-p.exited:
			return nil, errors.New("it exited")
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (p *process) kill() { _ = p.cmd.Process.Kill() }
