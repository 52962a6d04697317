package geometry

import (
	"testing"

	"pgregory.net/rapid"
)

func drawWhole(t *rapid.T, from, to int) float64 {
	return float64(rapid.IntRange(from, to).Draw(t, "number"))
}

func drawPoint(t *rapid.T) Point { return Point{X: drawWhole(t, -9, 9), Y: drawWhole(t, -9, 9)} }

func drawBox(t *rapid.T) Box {
	corner := drawPoint(t)
	return Box{X: corner.X, Y: corner.Y, Width: drawWhole(t, 0, 18), Height: drawWhole(t, 0, 18)}
}

func drawPlacement(t *rapid.T) Placement {
	origin := drawPoint(t)
	scales := rapid.SampledFrom([]float64{0.5, 1, 2})
	return Placement{X: origin.X, Y: origin.Y, ScaleX: scales.Draw(t, "scale"), ScaleY: scales.Draw(t, "scale")}
}

func TestBoxesCombineAsTheirPointsDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b, point := drawBox(t), drawBox(t), drawPoint(t)
		if inBoth := a.Contains(point) && b.Contains(point); a.Intersect(b).Contains(point) != inBoth {
			t.Fatalf("the intersection is %v", a.Intersect(b))
		}
		if inEither := a.Contains(point) || b.Contains(point); inEither && !a.Union(b).Contains(point) {
			t.Fatalf("the union is %v", a.Union(b))
		}
	})
}

func TestPlacementsNestAndInvert(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		outer, inner, point := drawPlacement(t), drawPlacement(t), drawPoint(t)
		if got := outer.Nest(inner).Point(point); got != outer.Point(inner.Point(point)) {
			t.Fatalf("nested, it maps to %v", got)
		}
		if got := outer.Inverse().Point(outer.Point(point)); got != point {
			t.Fatalf("it comes back as %v", got)
		}
	})
}
