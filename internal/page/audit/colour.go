package audit

import (
	"fmt"
	"image/color"
	"math"
)

// colour has red, green and blue from 0 to 255, and alpha from 0 to 1.
type colour struct {
	Red   float64 `json:"red"`
	Green float64 `json:"green"`
	Blue  float64 `json:"blue"`
	Alpha float64 `json:"alpha"`
}

func opaque(pixel color.RGBA) colour {
	return colour{Red: float64(pixel.R), Green: float64(pixel.G), Blue: float64(pixel.B), Alpha: 1}
}

// over is the colour that c gives on an opaque one.
func (c colour) over(under colour) colour {
	mix := func(top, bottom float64) float64 { return top*c.Alpha + bottom*(1-c.Alpha) }
	return colour{Red: mix(c.Red, under.Red), Green: mix(c.Green, under.Green), Blue: mix(c.Blue, under.Blue), Alpha: 1}
}

// luminance is WCAG 2's relative luminance.
func (c colour) luminance() float64 {
	return 0.2126*linear(c.Red) + 0.7152*linear(c.Green) + 0.0722*linear(c.Blue)
}

// linear undoes the gamma of an sRGB channel.
func linear(channel float64) float64 {
	share := channel / 255
	if share <= 0.04045 {
		return share / 12.92
	}
	return math.Pow((share+0.055)/1.055, 2.4)
}

func (c colour) String() string {
	return fmt.Sprintf("#%02x%02x%02x", int(math.Round(c.Red)), int(math.Round(c.Green)), int(math.Round(c.Blue)))
}

// contrast is WCAG 2's ratio, from 1 to 21.
func contrast(front, behind colour) float64 {
	a := front.over(behind).luminance() + 0.05
	b := behind.luminance() + 0.05
	return max(a, b) / min(a, b)
}
