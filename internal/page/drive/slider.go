package drive

import (
	"context"
	"math"
	"strconv"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/snapshot"
)

const (
	// With more presses than this to go, the thumb is dragged near first.
	maxSliderPresses = 60
	maxSliderRounds  = 8
)

type sliderState struct {
	verdict
	Now   string  `json:"now"`
	Least float64 `json:"least"`
	Most  float64 `json:"most"`
	// Travel is how far the thumb would go from Least to Most. It is zero if no track was found.
	Travel browser.Point `json:"travel"`
}

var jsReadSlider = snapshot.Func1[onElement, sliderState]("slider.readSlider")

// slider moves one that a page draws itself. Its step is not declared, so one press measures that.
type slider struct {
	*batch
	thumb  snapshot.Element
	wanted float64

	state sliderState
	now   float64
}

func (b *batch) slide(ctx context.Context, thumb snapshot.Element, text string) (remark string, err error) {
	wanted, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(wanted) || math.IsInf(wanted, 0) {
		return "", fault.New(fault.NotActionable, "%s takes a number, not %s", thumb, quoteLabel(text))
	}
	s := slider{batch: b, thumb: thumb, wanted: wanted}
	if err := s.read(ctx); err != nil {
		return "", err
	}

	start := s.now
	b.unsettled = true
	if err := s.approach(ctx); err != nil {
		return "", err
	}
	b.settle(ctx)
	if err := s.read(ctx); err != nil {
		return "", err
	}

	switch {
	case s.hasArrived():
		return "", nil
	case s.now == start:
		return "", fault.New(fault.NotActionable, "%s did not move to %g, and holds %g", thumb, wanted, s.now)
	}
	return ": it now holds " + quoteLabel(s.state.Now) + ", not exactly what was typed", nil
}

func (s *slider) hasArrived() bool { return math.Abs(s.now-s.wanted) < 1e-9 }

func (s *slider) read(ctx context.Context) (err error) {
	s.state, err = ask(ctx, s.batch, s.thumb, jsReadSlider, onElement{Ref: s.thumb.Ref})
	if err != nil {
		return err
	}
	if err := s.obstacleOf(ctx, s.thumb.Document, s.thumb, s.state.verdict); err != nil {
		return err
	}
	s.now, err = strconv.ParseFloat(s.state.Now, 64)
	if err != nil {
		return fault.New(fault.NotActionable, "%s does not tell its value; drag it instead", s.thumb)
	}
	return nil
}

func (s *slider) approach(ctx context.Context) error {
	if s.hasArrived() {
		return nil
	}
	up, down, step, err := s.measureKeys(ctx)
	if err != nil {
		return err
	}
	if step == 0 || math.Abs(s.wanted-s.now)/step > maxSliderPresses {
		if err := s.dragNear(ctx); err != nil {
			return err
		}
	}
	if step == 0 {
		return nil
	}

	// Steps may be uneven, so each round measures the distance again.
	for range maxSliderRounds {
		presses := int(math.Min(math.Round(math.Abs(s.wanted-s.now)/step), 4*maxSliderPresses))
		arrow := up
		if s.wanted < s.now {
			arrow = down
		}
		moved, err := s.press(ctx, arrow, presses)
		if err != nil || moved == 0 {
			return err
		}
		step = math.Abs(moved) / float64(presses)
	}
	return nil
}

// measureKeys finds the keys that raise and lower the value, and by how much. The step is 0 if no key does.
func (s *slider) measureKeys(ctx context.Context) (up, down string, step float64, err error) {
	if _, err := s.focus(ctx, s.thumb, ""); fault.Is(err, fault.NotActionable) {
		return "", "", 0, nil
	}

	for _, pair := range []struct{ up, down string }{{"ArrowRight", "ArrowLeft"}, {"ArrowUp", "ArrowDown"}} {
		// A slider may run the other way, and does not move past its end.
		toward, away := pair.up, pair.down
		if s.wanted < s.now {
			toward, away = away, toward
		}
		for _, arrow := range []string{toward, away} {
			moved, err := s.press(ctx, arrow, 1)
			if err != nil {
				return "", "", 0, err
			}
			if moved == 0 {
				continue
			}
			if (moved > 0) == (arrow == pair.up) {
				return pair.up, pair.down, math.Abs(moved), nil
			}
			return pair.down, pair.up, math.Abs(moved), nil
		}
	}
	return "", "", 0, nil
}

// press says how far the value moved.
func (s *slider) press(ctx context.Context, arrow string, times int) (float64, error) {
	if times == 0 {
		return 0, nil
	}
	before := s.now
	if _, err := s.focus(ctx, s.thumb, ""); err != nil {
		return 0, err
	}
	if err := s.pressTimes(ctx, key(arrow), times); err != nil {
		return 0, err
	}
	if err := s.read(ctx); err != nil || s.now != before {
		return s.now - before, err
	}

	// The page may move it a little later.
	s.settle(ctx)
	err := s.read(ctx)
	return s.now - before, err
}

func (s *slider) dragNear(ctx context.Context) error {
	span := s.state.Most - s.state.Least
	if span <= 0 || s.state.Travel == (browser.Point{}) {
		return nil
	}
	from, err := s.aim(ctx, s.thumb, intent{enabled: true})
	if err != nil {
		return err
	}

	reachable := min(max(s.wanted, s.state.Least), s.state.Most)
	share := (reachable - s.now) / span
	to := browser.Point{X: from.X + share*s.state.Travel.X, Y: from.Y + share*s.state.Travel.Y}
	if err := s.drag(ctx, s.thumb, from, func() (browser.Point, error) { return to, nil }); err != nil {
		return err
	}
	s.settle(ctx)
	return s.read(ctx)
}
