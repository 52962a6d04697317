package browser

import (
	"context"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	cdpio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/tracing"

	"sightline/internal/base/fault"
	"sightline/internal/chromium/devtools"
)

const maxTraceBytes = 30 << 20

var traceCategories = []string{
	"devtools.timeline",
	"disabled-by-default-devtools.timeline",
	"disabled-by-default-devtools.timeline.frame",
	"disabled-by-default-v8.cpu_profiler",
	"v8.execute",
	"blink.user_timing",
	"loading",
	"latencyInfo",
}

// ChromeTrace records what the Performance panel of Chrome's DevTools shows, until stop is called or ctx ends.
// The browser runs one trace at a time for all sessions, so no way out of here leaves one running.
func (t *Tab) ChromeTrace(ctx context.Context) (stop func(context.Context) ([]byte, error), err error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	s := t.session
	completed := make(chan cdpio.StreamHandle, 1)
	devtools.On(s, t.state, tracing.TracingComplete, func(e *tracing.EventTracingComplete) {
		select {
		case completed <- e.Stream:
		default:
		}
	})

	// A trace cannot be ended while it is still starting, so the start is awaited whatever the caller does.
	starting, cancel := context.WithTimeout(context.WithoutCancel(ctx), launchTimeout)
	defer cancel()
	config := &tracing.TraceConfig{IncludedCategories: traceCategories, ExcludedCategories: []string{"*"}}
	err = devtools.Do(
		starting,
		s,
		tracing.Start,
		tracing.StartParams{TransferMode: "ReturnAsStream", TraceConfig: config},
	)
	if devtools.IsRefusal(err) {
		const format = "the browser cannot start a trace, as when another session is taking one: %v"
		return nil, fault.New(fault.Conflict, format, err)
	}

	end := sync.OnceFunc(func() { devtools.Insist(s, tracing.End, cdp.Empty{}) })
	if err != nil {
		end()
		return nil, err
	}
	stopWatching := context.AfterFunc(ctx, end)

	return func(ctx context.Context) ([]byte, error) {
		stopWatching()
		end()
		select {
		case stream := <-completed:
			return readTrace(ctx, s, stream)
		case <-t.context.done:
			return nil, t.context.Err()
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}, nil
}

func readTrace(ctx context.Context, s *devtools.Session, stream cdpio.StreamHandle) ([]byte, error) {
	defer devtools.Send(s, cdpio.Close, cdpio.CloseParams{Handle: stream})
	var data []byte
	for len(data) <= maxTraceBytes {
		part, err := devtools.Call(ctx, s, cdpio.Read, cdpio.ReadParams{Handle: stream, Size: 1 << 20})
		if err != nil {
			return nil, err
		}
		data = append(data, part.Data...)
		if part.EOF {
			return data, nil
		}
	}
	return nil, fault.New(fault.TooLarge, "the trace is over %d MiB; profile fewer steps", maxTraceBytes>>20)
}
