package snapshot

import (
	"context"

	"sightline/browser"
	"sightline/internal/inpage"
)

// Identity describes an element so that it can be found in a later rendering of its page. It may be stored as JSON.
// It holds the page's texts only as digests. js/dom/lookup.js makes and reads it, and says what each field means.
type Identity struct {
	Tag      string     `json:"tag"`
	Role     string     `json:"role,omitempty"`
	Classes  string     `json:"classes,omitempty"`
	Hook     int        `json:"hook,omitzero"`
	Text     int        `json:"text,omitzero"`
	Context  int        `json:"context,omitzero"`
	Heading  int        `json:"heading,omitzero"`
	Path     []int      `json:"path,omitempty"`
	Siblings []int      `json:"siblings,omitempty"`
	Family   int        `json:"family,omitzero"`
	Twins    int        `json:"twins,omitzero"`
	Kin      int        `json:"kin,omitzero"`
	Record   *recordKey `json:"record,omitzero"`
	// Clue is set in place of all else by IdentityFromClue.
	Clue *Clue `json:"clue,omitzero"`
}

// recordKey tells the row or card around an element from the others of its list. See js/dom/rows.js.
type recordKey struct {
	Tag        string         `json:"tag"`
	Shape      int            `json:"shape"`
	IsRow      bool           `json:"isRow"`
	Whole      int            `json:"whole"`
	Copies     int            `json:"copies"`
	Count      int            `json:"count"`
	Position   int            `json:"position"`
	Keys       []weightedText `json:"keys"`
	Neighbours []int          `json:"neighbours"`
	Foreign    []int          `json:"foreign"`
}

type weightedText struct {
	Text   int `json:"text"`
	Weight int `json:"weight"`
}

// Clue is what a note holds of an element when it has no Identity.
type Clue struct {
	Selector string `json:"selector"`
	Tag      string `json:"tag"`
	Text     string `json:"text"`
	// Nearby is the text of the closest ancestor that has more text.
	Nearby string `json:"nearby"`
}

// IdentityFromClue makes the best Identity that a clue allows.
func IdentityFromClue(clue Clue) Identity { return Identity{Tag: clue.Tag, Clue: &clue} }

// Answer says whether a page still shows an element.
type Answer string

// The answers of a search.
const (
	Found Answer = "found"
	Gone  Answer = "gone"
	// Unsure means that something may be the element, and nothing shows that it is.
	Unsure Answer = "unsure"
)

// Finding is the result of a search for an Identity.
type Finding struct {
	Answer Answer `json:"answer"`
	// Element is set when the answer is Found.
	Element Element `json:"element,omitzero"`
	// Reason says why the answer is another.
	Reason string `json:"reason,omitempty"`
}

var (
	jsIdentify = inpage.Func1[int, *Identity]("identity.ofRef")
	jsFindSame = Func1[Identity, Finding]("target.findSame")
)

// Identify describes an element that its page shows.
func Identify(ctx context.Context, e Element) (Identity, error) {
	identity, err := jsIdentify(ctx, e.Document, e.Ref)
	if err != nil {
		return Identity{}, err
	}
	if identity == nil {
		return Identity{}, errStale(e.Ref)
	}
	return *identity, nil
}

// Find looks in one document for the element that an Identity describes. An element that is not shown is Gone.
func (o *Observer) Find(ctx context.Context, d *browser.Document, identity Identity) (Finding, error) {
	finding, err := jsFindSame(ctx, o, d, identity)
	if err != nil {
		return Finding{}, err
	}
	if finding.Answer == Found {
		finding.Element = o.Adopt(d, finding.Element)
	}
	return finding, nil
}
