package audit

import (
	"image"
	"image/color"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sightline/browser"
)

var white = colour{Red: 255, Green: 255, Blue: 255, Alpha: 1}

func grey(level, alpha float64) colour {
	return colour{Red: level, Green: level, Blue: level, Alpha: alpha}
}

func wantEqual(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// The figures follow from WCAG 2's definition of the contrast ratio.
func TestContrastRatio(t *testing.T) {
	red := colour{Red: 255, Alpha: 1}
	for front, want := range map[colour]float64{
		grey(0, 1): 21, white: 1, grey(0x76, 1): 4.54, grey(0x77, 1): 4.48, red: 4, grey(0, 0): 1,
	} {
		if got := contrast(front, white); math.Abs(got-want) > 0.005 {
			t.Errorf("%s on white has %.3f, not %g", front, got, want)
		}
	}
}

// Users have these keys in their files of accepted issues.
func TestKeysStayAsTheyWereStored(t *testing.T) {
	element := subject{Ref: 1}
	plain, _ := ink{subject: element, Front: grey(0xaa, 1), Behind: &white}.plainIssue()
	painted := ink{subject: element, Front: grey(0, 0.4)}.paintedIssue(white)
	covered := defect{
		subject: element,
		Other:   subject{Ref: 2},
		Finding: finding{Kind: "overlap", Message: "{it} is covered by {other}"},
	}.asIssue()
	quoting := element.issue("error_text", "error", `uncaught exception "{it}, as in a test"`)

	for want, issue := range map[string]Issue{
		"contrast: #aaaaaa on #ffffff has a contrast of 2.32, and needs 4.5": plain,
		"contrast: #000000 text at 40% opacity has less than the contrast of 4.5 that it needs " +
			"against what is painted behind it": painted,
		"overlap: p.price is covered by #bar":                 covered,
		`error_text: uncaught exception "{it}, as in a test"`: quoting,
	} {
		issue.word(map[int]string{1: "p.price", 2: "#bar"}, func(text string) string { return text })
		wantEqual(t, issue.key, want)
	}
}

func TestAKeyThatWasStoredCutShortStillMatches(t *testing.T) {
	accepted := Issue{key: `error_text: uncaught exception "use a date, as in 2024-01-31"`}
	other := Issue{key: `error_text: uncaught exception "use a date or a time"`}

	_, keys := passOverKnown([]Issue{accepted, other}, []string{`error_text: uncaught exception "use a date`})
	wantEqual(t, strings.Join(keys.Known, "\n"), accepted.key)
	wantEqual(t, strings.Join(keys.New, "\n"), other.key)
}

func TestAnIncompleteAuditIsNoPass(t *testing.T) {
	var report Report
	report.conclude(nil)
	wantEqual(t, report.Verdict, "pass")
	report.conclude([]Issue{{Severity: "error", Confidence: "low"}})
	wantEqual(t, report.Verdict, "warn")

	report.Incomplete.Add("a frame had not loaded")
	report.conclude(nil)
	wantEqual(t, report.Verdict, "fail")
	if !strings.HasSuffix(report.Text(), "\nincomplete: a frame had not loaded") {
		t.Error(report.Text())
	}
}

func TestProofreading(t *testing.T) {
	for text, want := range map[string][]string{
		"Total: $NaN":                                               {"error_text"},
		"Hello, {{ name }}":                                         {"error_text"},
		"It is not undefined behaviour":                             nil,
		"You will rec" + "ieve a letter":                            {"typo"},
		"A letter from Rec" + "ieve and sons":                       nil,
		"Wir rec" + "ieve jeden Tag sehr viele schöne lange Briefe": nil,
	} {
		var kinds []string
		for _, issue := range (Request{}).proofread(prose{Text: text}) {
			kinds = append(kinds, issue.Kind)
		}
		if !slices.Equal(kinds, want) {
			t.Errorf("%q gives %v", text, kinds)
		}
	}
}

func TestASweepFindsBothEndsOfAFailure(t *testing.T) {
	failing := Range{From: 413, To: 598}
	samples := map[int]sample{}
	for pending := firstWidths(Range{From: 320, To: 900}, []int{2000}); len(pending) > 0; pending = midpoints(samples) {
		for _, width := range pending {
			samples[width] = sample{}
			if failing.holds(width) {
				samples[width] = sample{groups: []string{"spill"}}
			}
		}
	}
	for _, width := range []int{412, 413, 598, 599} {
		if _, tried := samples[width]; !tried {
			t.Errorf("%d was not tried", width)
		}
	}
	if _, tried := samples[2000]; tried || len(samples) > 30 {
		t.Errorf("%d widths were tried", len(samples))
	}
}

func TestABriefLayoutIsOneBetweenNearNeighbours(t *testing.T) {
	samples := map[int]sample{}
	for width, layout := range map[int]int{320: 1, 599: 1, 600: 2, 601: 3, 640: 3, 680: 4, 720: 5} {
		samples[width] = sample{layout: layout}
	}
	wantEqual(t, briefLayouts(samples), []Range{{From: 600, To: 600}})
}

func TestCloseBoxesShareAStrip(t *testing.T) {
	page := metrics{Width: 800, Height: 600, PageWidth: 800, PageHeight: 5000}
	at := func(y float64) browser.Box { return browser.Box{Y: y, Width: 50, Height: 20} }
	strips := stripsBelow(
		browser.Box{Width: 800, Height: 600},
		[]browser.Box{at(4970), at(3100), at(100), at(3000)},
		page,
	)
	wantEqual(t, strips, []browser.Box{{Y: 2920, Width: 800, Height: 280}, {Y: 4890, Width: 800, Height: 110}})
}

func TestBoxesOfAFrameMoveToThePage(t *testing.T) {
	window := browser.Box{X: 100, Y: 200, Width: 300, Height: 100}
	holder := frame{
		subject:   subject{Box: window},
		Placement: browser.Placement{X: 100, Y: 200, ScaleX: 1, ScaleY: 1},
		Window:    window,
	}
	textAt := func(y float64) prose {
		return prose{subject: subject{Ref: 1, Box: browser.Box{Y: y, Width: 40, Height: 10}}}
	}
	inner := scene{metrics: metrics{Scroll: browser.Point{Y: 50}}, Texts: []prose{textAt(60), textAt(900)}}
	inner.moveInto(holder)

	shown := inner.Texts[0].issue("typo", "warning", "")
	wantEqual(t, shown.BBox, browser.Box{X: 100, Y: 210, Width: 40, Height: 10})
	wantEqual(t, shown.BBoxPrecise, true)
	hidden := inner.Texts[1].issue("typo", "warning", "")
	wantEqual(t, hidden.BBox, window)
	wantEqual(t, hidden.BBoxPrecise, false)
}

func TestAStraySpeckDecidesNoContrast(t *testing.T) {
	black := color.RGBA{A: 255}
	inked := append(slices.Repeat([]color.RGBA{black}, 90), slices.Repeat([]color.RGBA{{255, 255, 255, 255}}, 10)...)
	behind, known := ink{Front: white}.typicalBehind(sampled{inked: inked}, false)
	wantEqual(t, known, true)
	wantEqual(t, behind, opaque(black))
}

func TestSimilarity(t *testing.T) {
	striped := image.NewGray(image.Rect(0, 0, thumbnailSide, thumbnailSide))
	for i := range striped.Pix {
		striped.Pix[i] = uint8(i % 2 * 255)
	}
	wantEqual(t, similarity(striped, striped), 1.0)
	wantEqual(t, similarity(striped, image.NewGray(striped.Rect)), 0.0)
}

func TestOnlyTheWordsThatTesseractIsSureOfAreRead(t *testing.T) {
	before := strings.Repeat("1\t", certaintyColumn)
	table := before + "conf\ttext\n" + before + "96.5\tSale\n" + before + "41\ttodav\n" + before + "-1\t\n"
	wantEqual(t, sureWords(table), []string{"Sale"})
}
