package audit

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"sightline/internal/inpage"
)

var jsBreakpoints = inpage.Func[[]int]("audit.breakpoints")

const (
	// Between media queries, widths are tried this far apart. A failure with a narrower range, and no edge in it, can be missed.
	sweepStep      = 40
	maxBreakpoints = 40
	// A layout that holds for no more than this is taken for a gap or an overlap between two media queries.
	briefLayout = 5
	sheetViews  = 4
)

// sample is what a sweep has found at one width.
type sample struct {
	// groups are those of its issues, sorted.
	groups []string
	layout int
}

// judgements holds the issue of each group that the pixels were asked about, or nil if they did not bear it out.
// Each group is asked about only once, since pictures are most of a width's cost.
type judgements map[string]*Issue

// sweep tries each media query's edges and some widths between, and bisects wherever two neighbours differ.
func (r *run) sweep(ctx context.Context, span Range) error {
	breakpoints, err := jsBreakpoints(ctx, r.top)
	if err != nil {
		return err
	}

	samples := map[int]sample{}
	judged := judgements{}
	for pending := firstWidths(span, breakpoints); len(pending) > 0; pending = midpoints(samples) {
		for _, width := range pending {
			samples[width], err = r.sampleAt(ctx, width, judged)
			if err != nil {
				return err
			}
		}
	}

	for _, width := range slices.Sorted(maps.Keys(samples)) {
		for _, group := range samples[width].groups {
			r.add(*judged[group], Range{From: width, To: width})
		}
	}
	for _, brief := range briefLayouts(samples) {
		message := fmt.Sprintf(
			"a layout of its own holds only from %d to %d px; check the media queries that meet there",
			brief.From, brief.To,
		)
		r.add(pageIssue("layout", "warning", message), brief)
	}
	return nil
}

func firstWidths(span Range, breakpoints []int) []int {
	widths := []int{span.To}
	for width := span.From; width < span.To; width += sweepStep {
		widths = append(widths, width)
	}
	for _, edge := range breakpoints[:min(len(breakpoints), maxBreakpoints)] {
		widths = append(widths, edge-1, edge, edge+1)
	}
	return slices.DeleteFunc(sortedSet(widths), func(width int) bool { return !span.holds(width) })
}

// midpoints lists the widths halfway between neighbours that have different issues.
func midpoints(samples map[int]sample) []int {
	var between []int
	widths := slices.Sorted(maps.Keys(samples))
	for i := 1; i < len(widths); i++ {
		low, high := widths[i-1], widths[i]
		if high-low > 1 && !slices.Equal(samples[low].groups, samples[high].groups) {
			between = append(between, (low+high)/2)
		}
	}
	return between
}

func (r *run) sampleAt(ctx context.Context, width int, judged judgements) (sample, error) {
	s, err := r.look(ctx, width, false)
	if err != nil {
		return sample{}, err
	}
	defects := s.Defects
	fresh := judged.unjudged(defects)
	issues, err := r.confirmed(ctx, newPixels(ctx, r, s), fresh)
	if err != nil {
		return sample{}, err
	}
	// A pane may hide the very part of a defect that would bear it out, so those get their turn below.
	judged.record(slices.DeleteFunc(fresh, defect.isAway), issues)

	if s.HidesContent {
		hidden, err := r.judgeInPanes(ctx, judged)
		if err != nil {
			return sample{}, err
		}
		defects = slices.Concat(defects, hidden)
	}

	var groups []string
	for _, d := range defects {
		if judged[d.Group] != nil {
			groups = append(groups, d.Group)
		}
	}
	return sample{groups: sortedSet(groups), layout: s.Layout}, nil
}

func (d defect) isAway() bool { return d.Away }

// judgeInPanes returns the defects that panes hide, once it has judged the new ones.
func (r *run) judgeInPanes(ctx context.Context, judged judgements) ([]defect, error) {
	unrolled, err := r.inspect(ctx, inspection{Unrolled: true})
	if err != nil {
		return nil, err
	}
	hidden := slices.DeleteFunc(unrolled.Defects, func(d defect) bool { return !d.Away })

	fresh := judged.unjudged(hidden)
	issues, err := r.tour(ctx, r.suspectDefects(fresh, nil), false)
	if err != nil {
		return nil, err
	}
	judged.record(fresh, issues)
	return hidden, nil
}

func (j judgements) unjudged(defects []defect) []defect {
	return slices.DeleteFunc(slices.Clone(defects), func(d defect) bool {
		_, isJudged := j[d.Group]
		return isJudged
	})
}

func (j judgements) record(asked []defect, confirmed []Issue) {
	for _, d := range asked {
		j[d.Group] = nil
	}
	for _, issue := range confirmed {
		j[issue.group] = &issue
	}
}

// briefLayouts finds the layouts that lie between two others, and hold for only a few pixels.
func briefLayouts(samples map[int]sample) []Range {
	var stretches []Range
	for _, width := range slices.Sorted(maps.Keys(samples)) {
		last := len(stretches) - 1
		if last >= 0 && samples[stretches[last].To].layout == samples[width].layout {
			stretches[last].To = width
		} else {
			stretches = append(stretches, Range{From: width, To: width})
		}
	}

	var brief []Range
	for i := 1; i < len(stretches)-1; i++ {
		widest := stretches[i+1].From - stretches[i-1].To - 1
		if widest <= briefLayout {
			brief = append(brief, stretches[i])
		}
	}
	return brief
}

// sheetWidths are the ends of a sweep, and widths at which its issues show.
func sheetWidths(span Range, issues []Issue) []int {
	widths := []int{span.From, span.To}
	for _, issue := range issues {
		if len(widths) < sheetViews && !slices.ContainsFunc(widths, issue.Widths.holds) {
			widths = append(widths, issue.Widths.From)
		}
	}
	if len(widths) == 2 {
		widths = append(widths, (span.From+span.To)/2)
	}
	return sortedSet(widths)
}
