package compare

import (
	"context"
	"errors"
	"net/http"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/inpage"
	"sightline/internal/page/shot"
	"sightline/snapshot"
)

const frameTimeout = 5 * time.Second

// recordRequest asks a document for its elements.
type recordRequest struct {
	// Covered are the refs of what a picture masks or hides. Each is recorded as a bare box.
	Covered []int `json:"covered"`
	// Pictured, when set, is the part of the document that a picture shows.
	Pictured *browser.Box `json:"pictured"`
}

type documentRecord struct {
	Nodes      []recordedNode `json:"nodes"`
	Properties []string       `json:"properties"`
	Styles     []string       `json:"styles"`
	TooMany    bool           `json:"tooMany"`
}

type recordedNode struct {
	Node node `json:"node"`
	// IsFrame marks the owner of a frame, and Frame is that one's id if the browser has told it.
	IsFrame   bool   `json:"isFrame,omitzero"`
	Frame     string `json:"frame,omitzero"`
	Shown     bool   `json:"shown,omitzero"`
	ShownText string `json:"shownText,omitzero"`
}

// rulesRequest says what is wanted beside the rules that are in force.
type rulesRequest struct {
	Dormant bool `json:"dormant"`
	Shown   bool `json:"shown"`
}

var (
	jsRecord         = snapshot.Func1[recordRequest, documentRecord]("render.record")
	jsRules          = inpage.Func1[rulesRequest, []rule]("stylerules.rules")
	jsScrollPosition = inpage.Func1[*browser.Point, browser.Point]("render.scrollPosition")
	jsAwaitDrawing   = inpage.Func[inpage.Nothing]("render.awaitDrawing")
)

// recorder makes one rendering.
type recorder struct {
	observer *snapshot.Observer
	// hide takes secrets out of the page's text.
	hide func(string) string
	// stage is set for a rendering that is to be stored with a picture.
	stage *shot.Stage
	// withDormant also records the rules that cannot apply now.
	withDormant bool
}

// Record notes the tab's elements and rules as they stand, with no picture. hide takes secrets out of the page's text.
func Record(
	ctx context.Context,
	observer *snapshot.Observer,
	tab *browser.Tab,
	hide func(string) string,
) (*Rendering, error) {
	return recorder{observer: observer, hide: hide, withDormant: true}.record(ctx, tab)
}

// RecordStage is Record for a picture that is about to be taken. It notes what that will show, for Cropped,
// and nothing of what is inside the elements that it covers.
func RecordStage(ctx context.Context, o *snapshot.Observer, tab *browser.Tab, stage shot.Stage) (*Rendering, error) {
	return recorder{observer: o, hide: o.Hider(), stage: &stage}.record(ctx, tab)
}

// Take records the tab with a picture of its whole page.
func Take(ctx context.Context, observer *snapshot.Observer, tab *browser.Tab) (*Rendering, error) {
	_, err := snapshot.OnTop(ctx, tab, func(top *browser.Document) (inpage.Nothing, error) {
		return jsAwaitDrawing(ctx, top)
	})
	if err != nil {
		return nil, err
	}

	var r *Rendering
	request := shot.Request{FullPage: true, Format: "png", Steady: true}
	request.OnStage = func(ctx context.Context, _ shot.Stage) (err error) {
		r, err = recorder{observer: observer, hide: observer.Hider(), withDormant: true}.record(ctx, tab)
		return err
	}
	taken, err := shot.Take(ctx, observer, tab, request)
	if err != nil {
		return nil, err
	}

	r.Picture = taken.Data
	r.Area = taken.Area
	r.Notes = append(taken.Notes, shot.MissingStyles(tab)...)
	r.Incomplete.Merge(taken.Incomplete)
	// Two error pages are much alike, whatever the pages that were meant would be.
	if status := tab.Location().Status; status >= http.StatusBadRequest {
		r.Incomplete.Add("the page answered with status %d %s", status, http.StatusText(status))
	}
	return r, nil
}

// ScrollPosition gives the page's, and then moves it to another unless that is nil.
func ScrollPosition(ctx context.Context, tab *browser.Tab, to *browser.Point) (browser.Point, error) {
	return snapshot.OnTop(ctx, tab, func(top *browser.Document) (browser.Point, error) {
		return jsScrollPosition(ctx, top, to)
	})
}

func (rec recorder) record(ctx context.Context, tab *browser.Tab) (*Rendering, error) {
	ctx = browser.WithReplyLimit(ctx, maxStoredBytes)
	return snapshot.OnTop(ctx, tab, func(top *browser.Document) (*Rendering, error) {
		r := &Rendering{Viewport: tab.Context().Device().Viewport, Address: tab.Location().URL}
		if err := rec.addDocument(ctx, r, top, noNode); err != nil {
			return nil, err
		}

		rules, err := jsRules(ctx, top, rulesRequest{Dormant: rec.withDormant, Shown: rec.stage != nil})
		if err != nil {
			return nil, err
		}
		r.Rules = rules
		r.hasDormant = rec.withDormant
		if rec.stage != nil {
			r.Area = rec.stage.Area
		}
		rec.hideSecrets(r)
		return r, nil
	})
}

func (rec recorder) hideSecrets(r *Rendering) {
	for i := range r.Nodes {
		n := &r.Nodes[i]
		n.Text = rec.hide(n.Text)
		n.Inline = rec.hide(n.Inline)
		n.live.shownText = rec.hide(n.live.shownText)
		for name, value := range n.Attributes {
			n.Attributes[name] = rec.hide(value)
		}
	}
	// A background's address may hold one.
	for i, style := range r.Styles {
		r.Styles[i] = rec.hide(style)
	}
}

// requestFor says what to record of a document whose frame has a box on the page, or of the top one.
func (rec recorder) requestFor(frame *node) recordRequest {
	request := recordRequest{Covered: []int{}}
	if rec.stage == nil {
		return request
	}
	for _, element := range rec.stage.Covered {
		request.Covered = append(request.Covered, element.Ref)
	}

	pictured := rec.stage.Area
	switch {
	case frame != nil && !frame.live.shown:
		pictured = browser.Box{}
	case frame != nil:
		pictured = pictured.Intersect(frame.box())
		pictured.X -= frame.box().X
		pictured.Y -= frame.box().Y
	}
	request.Pictured = &pictured
	return request
}

// addDocument appends a document's nodes, and then those of its frames. owner is the node of its own frame.
func (rec recorder) addDocument(ctx context.Context, r *Rendering, d *browser.Document, owner int) error {
	var frame *node
	var origin browser.Box
	if owner != noNode {
		frame = &r.Nodes[owner]
		origin = frame.box()
	}
	recorded, err := jsRecord(ctx, rec.observer, d, rec.requestFor(frame))
	if err != nil {
		return err
	}
	if recorded.TooMany {
		return fault.New(fault.TooLarge, "the page has over 100,000 elements, which is too many to compare")
	}

	firstNode := len(r.Nodes)
	firstStyle := len(r.Styles)
	for i, entry := range recorded.Nodes {
		n := entry.Node
		n.live = liveNode{document: d, index: i, shown: entry.Shown, shownText: entry.ShownText}
		n.Style += firstStyle
		n.Parent += firstNode
		if i == 0 {
			n.Parent = owner
		}
		if box := n.box(); !box.Empty() {
			box.X += origin.X
			box.Y += origin.Y
			n.setBox(box)
		}
		r.Nodes = append(r.Nodes, n)
	}
	r.Properties = recorded.Properties
	r.Styles = append(r.Styles, recorded.Styles...)

	for i, entry := range recorded.Nodes {
		if entry.IsFrame && !entry.Node.box().Empty() {
			rec.addFrame(ctx, r, d.Child(entry.Frame), firstNode+i)
		}
	}
	return context.Cause(ctx)
}

// addFrame notes a frame that cannot be read, so that its content is not taken to have gone.
func (rec recorder) addFrame(ctx context.Context, r *Rendering, frame *browser.Document, owner int) {
	ctx, cancel := context.WithTimeout(ctx, frameTimeout)
	defer cancel()

	err := errNoDocument
	if frame != nil {
		err = rec.addDocument(ctx, r, frame, owner)
	}
	if err != nil {
		r.Nodes[owner].Unread = true
		r.Incomplete.Add("the frame %s could not be read", r.Nodes[owner].label())
	}
}

var errNoDocument = errors.New("the frame has no document")
