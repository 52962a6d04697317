package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/input"

	"sightline/internal/base/poll"
	"sightline/internal/chromium/devtools"
)

const (
	dragSteps = 10
	// A list that sorts itself under the pointer settles only at a further move, and ignores one that comes at once.
	movesAtEnd = 2
	pauseAtEnd = 60 * time.Millisecond
	// A drag begins only after the pointer has moved a little, and a finger must move further than a mouse.
	mouseNudge, fingerNudge = 6, 12
)

// Drag describes a press, a move and a release.
type Drag struct {
	From Point
	// Aim gives the end. It is called once the drag has begun, since that may move things.
	Aim func() (Point, error)
	// Pressed, if set, is called between the press and the first move. Some widgets start a drag only after a pause.
	Pressed func() error
	// Touch uses a finger, and not the mouse.
	Touch bool
}

// pointer is the mouse or a finger, in one drag.
type pointer interface {
	press(ctx context.Context, at Point) error
	move(ctx context.Context, to Point) error
	drop(ctx context.Context, at Point) error
	// cancel leaves nothing pressed, at any stage, and drops nothing if it can help it.
	cancel(origin Point)
}

// Drag presses, moves in steps, and releases. It serves pointer-driven widgets and HTML drag and drop alike.
func (t *Tab) Drag(ctx context.Context, drag Drag) error {
	if drag.Touch {
		return drag.run(ctx, finger{t}, fingerNudge)
	}

	t.state.Lock()
	t.mouse.dragged = nil
	t.state.Unlock()
	defer devtools.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{})
	if err := devtools.Do(
		ctx,
		t.session,
		input.SetInterceptDrags,
		input.SetInterceptDragsParams{Enabled: true},
	); err != nil {
		return err
	}
	return drag.run(ctx, &draggingMouse{tab: t}, mouseNudge)
}

func (drag Drag) run(ctx context.Context, p pointer, nudge float64) (err error) {
	from := drag.From
	defer func() {
		if err != nil {
			p.cancel(from)
		}
	}()

	if err := p.press(ctx, from); err != nil {
		return err
	}
	if drag.Pressed != nil {
		if err := drag.Pressed(); err != nil {
			return err
		}
	}
	if err := p.move(ctx, Point{X: from.X + nudge, Y: from.Y + nudge}); err != nil {
		return err
	}
	to, err := drag.Aim()
	if err != nil {
		return err
	}

	for step := 1; step <= dragSteps; step++ {
		share := float64(step) / dragSteps
		next := Point{X: from.X + (to.X-from.X)*share, Y: from.Y + (to.Y-from.Y)*share}
		if err := p.move(ctx, next); err != nil {
			return err
		}
	}

	for range movesAtEnd {
		if err := poll.Sleep(ctx, pauseAtEnd); err != nil {
			return err
		}
		if err := p.move(ctx, to); err != nil {
			return err
		}
	}
	return p.drop(ctx, to)
}

type finger struct{ tab *Tab }

func (f finger) press(ctx context.Context, at Point) error { return f.tab.TouchStart(ctx, at) }
func (f finger) move(ctx context.Context, to Point) error  { return f.tab.TouchMove(ctx, to) }
func (f finger) drop(ctx context.Context, _ Point) error   { return f.tab.TouchEnd(ctx) }
func (f finger) cancel(Point)                              { f.tab.abandonTouch() }

// draggingMouse sends mouse events until the page starts an HTML drag, and drag events from then on.
type draggingMouse struct {
	tab     *Tab
	entered bool
}

func (m *draggingMouse) data() *input.DragData {
	return view(m.tab.state, func() *input.DragData { return m.tab.mouse.dragged })
}

func (m *draggingMouse) press(ctx context.Context, at Point) error {
	return m.tab.HoldButton(ctx, at, "left")
}

func (m *draggingMouse) move(ctx context.Context, to Point) error {
	data := m.data()
	if data == nil {
		return m.tab.Hover(ctx, to, 0)
	}
	event := input.DispatchDragEventParams{Type: "dragOver", X: to.X, Y: to.Y, Data: data}
	if !m.entered {
		m.entered = true
		event.Type = "dragEnter"
	}
	return devtools.Do(ctx, m.tab.session, input.DispatchDragEvent, event)
}

func (m *draggingMouse) drop(ctx context.Context, at Point) error {
	m.tab.takeButton()
	data := m.data()
	if data == nil {
		return m.tab.sendMouse(ctx, releaseAt(at, Click{Button: "left", Count: 1}))
	}
	event := input.DispatchDragEventParams{Type: "drop", X: at.X, Y: at.Y, Data: data}
	return devtools.Do(ctx, m.tab.session, input.DispatchDragEvent, event)
}

// A widget that follows the mouse has no way to cancel, so what it holds is carried back.
func (m *draggingMouse) cancel(origin Point) {
	s := m.tab.session
	m.tab.takeButton()
	if data := m.data(); data != nil {
		event := input.DispatchDragEventParams{Type: "dragCancel", X: origin.X, Y: origin.Y, Data: data}
		devtools.Send(s, input.DispatchDragEvent, event)
		return
	}
	back := pressAt(origin, Click{Button: "left"})
	back.Type = "mouseMoved"
	devtools.Send(s, input.DispatchMouseEvent, back)
	devtools.Send(s, input.DispatchMouseEvent, releaseAt(origin, Click{Button: "left"}))
}
