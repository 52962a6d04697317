package trace

import (
	"context"
	"time"

	"sightline/browser"
	"sightline/internal/base/poll"
)

const frameInterval = 100 * time.Millisecond

// film passes on the frames of whichever tab is the current one, until it is stopped or the session ends.
type film struct {
	cancel context.CancelFunc
	done   chan struct{}
}

func startFilm(currentTab func() *browser.Tab, onFrame func(jpeg []byte)) *film {
	ctx, cancel := context.WithCancel(context.Background())
	f := &film{cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(f.done)
		for ctx.Err() == nil && currentTab().Context().Err() == nil {
			filmTab(ctx, currentTab, onFrame)
		}
	}()
	return f
}

// filmTab returns when another tab has become the current one.
func filmTab(ctx context.Context, currentTab func() *browser.Tab, onFrame func(jpeg []byte)) {
	tab := currentTab()
	viewer := tab.Film()
	defer viewer.Close()
	for ctx.Err() == nil && tab.Context().Err() == nil && currentTab() == tab {
		select {
		case jpeg := <-viewer.Frames():
			onFrame(jpeg)
		default:
		}
		viewer.Refresh()
		if poll.Sleep(ctx, frameInterval) != nil {
			return
		}
	}
}

// stop returns once the last frame has been passed on. It may be called again.
func (f *film) stop() {
	f.cancel()
	<-f.done
}
