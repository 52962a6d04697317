package profile

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
	"sightline/internal/page/logs"
	"sightline/snapshot"
)

const (
	maxShifts = 5
	// A smaller shift would be shown as 0.000.
	smallestShift = 0.001
	// A frame that takes longer is left out, so that one stuck advertisement cannot hide the page.
	frameTime = 3 * time.Second
)

var (
	jsWatch = inpage.Func[inpage.Nothing]("vitals.watch")
	jsRead  = snapshot.Func1[float64, documentVitals]("vitals.read")
)

// documentVitals is what one document has measured. Its moments are in milliseconds since 1970, and 0 if absent.
type documentVitals struct {
	// Began is when its navigation did.
	Began      float64 `json:"began"`
	FirstByte  float64 `json:"firstByte"`
	FirstPaint float64 `json:"firstPaint"`
	// Area is that of its viewport.
	Area         float64      `json:"area"`
	LargestPaint *paint       `json:"largestPaint"`
	SlowestInput *interaction `json:"slowestInput"`
	Shifts       []shiftEntry `json:"shifts"`
	LongTasks    []taskEntry  `json:"longTasks"`
}

type taskEntry struct {
	At float64 `json:"at"`
	MS float64 `json:"ms"`
}

type paint struct {
	At      float64  `json:"at"`
	Size    float64  `json:"size"`
	Element *element `json:"element"`
}

type interaction struct {
	MS      float64  `json:"ms"`
	Element *element `json:"element"`
}

type shiftEntry struct {
	At         float64  `json:"at"`
	Score      float64  `json:"score"`
	AfterInput bool     `json:"afterInput"`
	Moved      *element `json:"moved"`
	By         *element `json:"by"`
}

type element struct {
	Ref   int    `json:"ref"`
	Label string `json:"label"`
}

// watchVitals has each document collect its quicker interactions too. It gives those that did not answer.
func (p Profiler) watchVitals(ctx context.Context) (unwatched []*browser.Document) {
	ctx, cancel := context.WithTimeout(ctx, frameTime)
	defer cancel()
	for _, document := range p.Tab.Documents() {
		if _, err := jsWatch(ctx, document); err != nil {
			unwatched = append(unwatched, document)
		}
	}
	return unwatched
}

// readVitals gives the vitals of the page with its frames, as a person who sees them all has them.
func (p Profiler) readVitals(ctx context.Context, since time.Time, unwatched []*browser.Document) (Speed, error) {
	return snapshot.OnTop(ctx, p.Tab, func(top *browser.Document) (Speed, error) {
		sinceMS := float64(since.UnixMilli())
		topVitals, err := jsRead(ctx, p.Observer, top, sinceMS)
		if err != nil {
			return Speed{}, err
		}
		page := pageVitals{since: sinceMS, top: topVitals, documents: map[*element]*browser.Document{}}
		page.add(top, topVitals, 1)

		var speed Speed
		for _, document := range p.Tab.Documents() {
			if slices.Contains(unwatched, document) {
				speed.Incomplete.Add("%s did not answer at the start, so INP may be too low", nameOf(document))
			}
			if document == top {
				continue
			}
			if err := p.addFrame(ctx, &page, document); err != nil && !errors.Is(err, browser.ErrGone) {
				speed.Incomplete.Add("%s is not measured: %s", nameOf(document), fault.From(err).Message)
			}
		}
		page.fill(&speed, func(e *element) *Culprit { return p.culprit(ctx, e, page.documents[e]) })
		return speed, nil
	})
}

func nameOf(document *browser.Document) string {
	if document.IsTop() {
		return "the page"
	}
	return "the frame " + scrub.Line(scrub.URL(document.URL()), 100)
}

// addFrame passes over a frame that is out of sight, which can neither shift nor be painted.
func (p Profiler) addFrame(ctx context.Context, page *pageVitals, frame *browser.Document) error {
	ctx, cancel := context.WithTimeout(ctx, frameTime)
	defer cancel()
	_, window, err := frame.Placement(ctx)
	if err != nil {
		return err
	}
	viewport := p.Tab.Context().Device().Viewport
	inSight := window.Intersect(browser.Box{Width: float64(viewport.Width), Height: float64(viewport.Height)})
	if inSight.Width <= 0 || inSight.Height <= 0 {
		return nil
	}
	vitals, err := jsRead(ctx, p.Observer, frame, page.since)
	if err != nil {
		return err
	}
	// A frame scores a shift against its own viewport. The page counts it by the share that the frame has of its own.
	page.add(frame, vitals, min(1, inSight.Width*inSight.Height/page.top.Area))
	if !frame.IsSampled() {
		page.addUnsampledTasks(nameOf(frame), vitals.LongTasks)
	}
	return nil
}

func (p Profiler) culprit(ctx context.Context, e *element, document *browser.Document) *Culprit {
	if e == nil {
		return nil
	}
	culprit := &Culprit{Ref: e.Ref, Element: scrub.Names(e.Label, 80)}
	// An element whose line is not found is still named.
	found, err := p.Sources.Locate(ctx, snapshot.Element{Ref: e.Ref, Document: document})
	if err == nil && found.Location.Line > 0 {
		lead := found.Location.Lead()
		culprit.Place = logs.Place{File: lead.File, Line: lead.Line}
	}
	return culprit
}

// pageVitals gathers the vitals of a page's documents.
type pageVitals struct {
	since float64
	top   documentVitals

	firstPaint     float64
	largestPaint   paint
	slowestInput   interaction
	shifts         []shiftEntry
	unsampledTasks []Task
	// documents says where each element is.
	documents map[*element]*browser.Document
}

func (v *pageVitals) add(document *browser.Document, vitals documentVitals, shareOfViewport float64) {
	if vitals.FirstPaint > 0 && (v.firstPaint == 0 || vitals.FirstPaint < v.firstPaint) {
		v.firstPaint = vitals.FirstPaint
	}
	if largest := vitals.LargestPaint; largest != nil && largest.Size > v.largestPaint.Size {
		v.largestPaint = *largest
		v.documents[largest.Element] = document
	}
	if slowest := vitals.SlowestInput; slowest != nil && slowest.MS > v.slowestInput.MS {
		v.slowestInput = *slowest
		v.documents[slowest.Element] = document
	}
	for _, shift := range vitals.Shifts {
		shift.Score *= shareOfViewport
		v.shifts = append(v.shifts, shift)
		v.documents[shift.Moved] = document
		v.documents[shift.By] = document
	}
}

// addUnsampledTasks takes a frame's own word for its long tasks. That names no function.
func (v *pageVitals) addUnsampledTasks(frameName string, tasks []taskEntry) {
	for _, task := range tasks {
		whole := Heavy{Function: frameName, MS: int64(task.MS)}
		v.unsampledTasks = append(
			v.unsampledTasks,
			Task{MS: whole.MS, AtMS: int64(task.At - v.since), Functions: []Heavy{whole}},
		)
	}
}

func (v *pageVitals) fill(speed *Speed, culpritOf func(*element) *Culprit) {
	start := max(v.since, v.top.Began)
	if hasLoaded := v.top.Began >= v.since; hasLoaded {
		speed.TTFB = max(0, v.top.FirstByte-start)
		speed.FCP = max(0, v.firstPaint-start)
		speed.LCP = max(0, v.largestPaint.At-start)
		speed.LCPElement = culpritOf(v.largestPaint.Element)
	}
	speed.INP = v.slowestInput.MS
	speed.INPElement = culpritOf(v.slowestInput.Element)
	speed.LongTasks = v.unsampledTasks
	speed.CLS = cumulativeShift(v.shifts)

	slices.SortStableFunc(v.shifts, func(a, b shiftEntry) int { return cmp.Compare(b.Score, a.Score) })
	for _, shift := range v.shifts {
		if len(speed.Shifts) == maxShifts || shift.Score < smallestShift {
			break
		}
		speed.Shifts = append(speed.Shifts, Shift{
			Score:      shift.Score,
			AtMS:       shift.At - start,
			AfterInput: shift.AfterInput,
			Moved:      culpritOf(shift.Moved),
			By:         culpritOf(shift.By),
		})
	}
}

// cumulativeShift is the largest sum of shifts that come within a second of each other, and within five in all.
func cumulativeShift(shifts []shiftEntry) float64 {
	const longestGapMS, longestWindowMS = 1000, 5000
	inOrder := slices.SortedFunc(slices.Values(shifts), func(a, b shiftEntry) int { return cmp.Compare(a.At, b.At) })

	var worst, sum, first, last float64
	for _, shift := range inOrder {
		if shift.AfterInput {
			continue
		}
		if sum == 0 || shift.At-last > longestGapMS || shift.At-first > longestWindowMS {
			sum, first = 0, shift.At
		}
		sum += shift.Score
		last = shift.At
		worst = max(worst, sum)
	}
	return worst
}
