package browser

import (
	"context"

	"sightline/internal/base/geometry"
	"sightline/internal/chromium/devtools"
)

// These types belong to the packages below this one. They are named here because this package's methods use them.
type (
	// Point is a position in CSS pixels.
	Point = geometry.Point
	// Size is a width and height in CSS pixels.
	Size = geometry.Size
	// Box is a rectangle in CSS pixels.
	Box = geometry.Box
	// Placement maps a frame's coordinates to those of the tab's viewport.
	Placement = geometry.Placement
)

// WithReplyLimit sets how many bytes the browser may answer to each command that is sent with the context.
func WithReplyLimit(ctx context.Context, bytes int) context.Context {
	return devtools.WithReplyLimit(ctx, bytes)
}
