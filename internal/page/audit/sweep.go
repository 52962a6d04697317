package audit

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

const (
	// Between media queries, widths are tried this far apart. A failure with a narrower range, and no edge in it, can be missed.
	sweepStep = 40
	// A layout that holds for no more than this is taken for a gap or an overlap between two media queries.
	briefLayout = 5
	sheetViews  = 4
)

type sample struct {
	causes []string
	layout int
}

// sweep tries each media query's edges and some widths between, and bisects wherever two neighbours differ.
func (r *run) sweep(ctx context.Context, span Range) error {
	var edges []int
	if err := r.top.Call(ctx, &edges, "audit.breakpoints"); err != nil {
		return err
	}
	pending := []int{span.To}
	for width := span.From; width < span.To; width += sweepStep {
		pending = append(pending, width)
	}
	for _, edge := range edges[:min(len(edges), 40)] {
		pending = append(pending, edge-1, edge, edge+1)
	}
	samples, judged := map[int]sample{}, map[string]*Issue{}
	for len(pending) > 0 {
		for _, width := range slices.Compact(slices.Sorted(slices.Values(pending))) {
			if width < span.From || width > span.To {
				continue
			}
			var err error
			if samples[width], err = r.sampleAt(ctx, width, judged); err != nil {
				return err
			}
		}
		pending = nil
		for widths, i := slices.Sorted(maps.Keys(samples)), 1; i < len(widths); i++ {
			if low, high := widths[i-1], widths[i]; high-low > 1 &&
				!slices.Equal(samples[low].causes, samples[high].causes) {
				pending = append(pending, (low+high)/2)
			}
		}
	}
	widths := slices.Sorted(maps.Keys(samples))
	for _, width := range widths {
		for _, cause := range samples[width].causes {
			r.add(*judged[cause], Range{width, width})
		}
	}
	r.addBriefLayouts(widths, samples)
	return nil
}

// sampleAt asks the pixels about each cause only once, since pictures are most of a width's cost.
func (r *run) sampleAt(ctx context.Context, width int, judged map[string]*Issue) (sample, error) {
	s, err := r.look(ctx, width, false)
	if err != nil {
		return sample{}, err
	}
	px := newPixels(r, s)
	fresh := slices.DeleteFunc(
		slices.Clone(s.Defects),
		func(d defect) bool { _, known := judged[d.Group]; return known },
	)
	for _, d := range fresh {
		judged[d.Group] = nil
	}
	for _, issue := range r.confirmed(ctx, px, fresh) {
		judged[issue.cause] = &issue
	}
	found := sample{layout: s.Layout}
	for _, d := range s.Defects {
		if judged[d.Group] != nil {
			found.causes = append(found.causes, d.Group)
		}
	}
	found.causes = slices.Compact(slices.Sorted(slices.Values(found.causes)))
	return found, px.err
}

func (r *run) addBriefLayouts(widths []int, samples map[int]sample) {
	var end int
	for start := 1; start < len(widths); start = end + 1 {
		for end = start; end+1 < len(widths) && samples[widths[end+1]].layout == samples[widths[start]].layout; {
			end++
		}
		if end+1 < len(widths) && samples[widths[start-1]].layout != samples[widths[start]].layout &&
			widths[end+1]-widths[start-1] <= briefLayout+1 {
			message := fmt.Sprintf(
				"a layout of its own holds only from %d to %d px; check the media queries that meet there",
				widths[start],
				widths[end],
			)
			r.add(subject{}.issue("layout", "warning", message), Range{widths[start], widths[end]})
		}
	}
}

// sheetWidths are the ends of a sweep, and widths at which its issues show.
func (r *run) sheetWidths(span Range) []int {
	widths := []int{span.From, span.To}
	for _, issue := range r.report.Issues {
		if len(widths) < sheetViews &&
			!slices.ContainsFunc(widths, func(w int) bool { return w >= issue.Widths.From && w <= issue.Widths.To }) {
			widths = append(widths, issue.Widths.From)
		}
	}
	if len(widths) == 2 {
		widths = append(widths, (span.From+span.To)/2)
	}
	return slices.Compact(slices.Sorted(slices.Values(widths)))
}
