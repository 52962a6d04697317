package live

import (
	"context"
	"slices"

	"sightline/browser"
	"sightline/internal/inpage"
)

const (
	selectKind = "select"
	pickerKind = "picker"

	tabKeyCode = 9
	// A date with a time has seven parts and a button, and Tab stops at each.
	maxTabsInField = 9
)

var (
	jsPrepareDropdown  = inpage.Func1[press, pressTarget]("dropdown.prepare")
	jsRelease          = inpage.Func[inpage.Nothing]("dropdown.release")
	jsTakeOpened       = inpage.Func[*dropdown]("dropdown.takeOpened")
	jsCurrentDropdown  = inpage.Func[*dropdown]("dropdown.current")
	jsDropdownHasFocus = inpage.Func[bool]("dropdown.hasFocus")
	jsChooseOption     = inpage.Func1[int, inpage.Nothing]("dropdown.choose")
	jsFillField        = inpage.Func1[string, filledField]("dropdown.fill")
)

type press struct {
	Point      *browser.Point `json:"point,omitzero"`
	OpensByKey bool           `json:"opensByKey"`
}

type pressTarget struct {
	Frame string `json:"frame,omitzero"`
	Kind  string `json:"kind,omitzero"`
}

type filledField struct {
	Target string `json:"target"`
	Within string `json:"within"`
}

// dropdown is a native select, picker or list of suggestions, for the workbench to stand in for.
type dropdown struct {
	Kind    string       `json:"kind"`
	Box     browser.Box  `json:"box"`
	Options []option     `json:"options"`
	Input   *pickerInput `json:"input,omitzero"`
	// IsUpdate marks new options for the list that shows.
	IsUpdate bool `json:"is_update,omitzero"`
}

type option struct {
	Index int    `json:"index"`
	Label string `json:"label"`
	Value string `json:"value"`
	// Name is what a recording calls it: its label, unless another has that too.
	Name     string `json:"name"`
	Group    string `json:"group"`
	Selected bool   `json:"selected"`
	Disabled bool   `json:"disabled"`
}

type pickerInput struct {
	Type  string `json:"type"`
	Value string `json:"value"`
	Min   string `json:"min"`
	Max   string `json:"max"`
	Step  string `json:"step"`
}

// offer is the dropdown that the person was last shown. It has no document before the first.
type offer struct {
	document *browser.Document
	options  []option
}

// opensByKey reports the keys that open a focused dropdown.
func opensByKey(g browser.Gesture) bool {
	isAltDown := g.Key == "ArrowDown" && g.Modifiers == browser.Alt
	return g.Type == "keydown" && (g.Key == " " || isAltDown)
}

// prepareDropdown has the document that a gesture goes to catch any dropdown that opens.
// It gives the kind of the field that is pressed, or "".
func (in *input) prepareDropdown(ctx context.Context, g browser.Gesture) (kind string, _ error) {
	if g.Type == "mouseup" && in.pressedIn != nil {
		_, err := jsRelease(ctx, in.pressedIn)
		return "", err
	}
	documents := in.tab().Documents()
	isPress := g.Type == "mousedown" || g.Type == "keydown"
	if !isPress || len(documents) == 0 {
		return "", nil
	}

	in.pressedIn = nil
	for document := documents[0]; document != nil; {
		target, err := prepareIn(ctx, document, g)
		if err != nil {
			return "", err
		}
		if target.Frame == "" {
			in.pressedIn = document
			return target.Kind, nil
		}
		document = document.Child(target.Frame)
	}
	return "", nil
}

func prepareIn(ctx context.Context, document *browser.Document, g browser.Gesture) (pressTarget, error) {
	if g.Type == "keydown" {
		return jsPrepareDropdown(ctx, document, press{OpensByKey: opensByKey(g)})
	}
	placement, _, err := document.Placement(ctx)
	if err != nil {
		return pressTarget{}, err
	}
	return jsPrepareDropdown(ctx, document, press{Point: new(placement.Inverse().Point(g.At))})
}

// offerOpenedDropdown shows the person the dropdown that their last press has opened, if it has.
func (in *input) offerOpenedDropdown(ctx context.Context) error {
	if in.pressedIn == nil {
		return nil
	}
	opened, err := jsTakeOpened(ctx, in.pressedIn)
	if err != nil || opened == nil {
		return err
	}
	return in.offerDropdown(ctx, in.pressedIn, *opened)
}

func (in *input) refreshOffer(ctx context.Context) error {
	if in.offer.document == nil {
		return nil
	}
	current, err := jsCurrentDropdown(ctx, in.offer.document)
	if err != nil || current == nil || slices.Equal(current.Options, in.offer.options) {
		return err
	}
	current.IsUpdate = true
	return in.offerDropdown(ctx, in.offer.document, *current)
}

func (in *input) offerDropdown(ctx context.Context, document *browser.Document, offered dropdown) error {
	placement, _, err := document.Placement(ctx)
	if err != nil {
		return err
	}
	offered.Box = placement.Box(offered.Box)
	in.offer = offer{document: document, options: offered.Options}

	// A write that is cut short breaks the link, so this must outlast the page.
	in.tell(context.WithoutCancel(ctx), "dropdown", offered)
	return nil
}

func (in *input) chooseOption(ctx context.Context, index int) error {
	i := slices.IndexFunc(in.offer.options, func(o option) bool { return o.Index == index })
	if i < 0 {
		return nil
	}
	in.recorder.Chose(ctx, in.offer.options[i].Name)
	_, err := jsChooseOption(ctx, in.offer.document, index)
	return err
}

func (in *input) fillField(ctx context.Context, value string) error {
	if in.offer.document == nil {
		return nil
	}
	field, err := jsFillField(ctx, in.offer.document, value)
	if err != nil || field.Target == "" {
		return err
	}
	in.recorder.Set(field.Target, field.Within, value)
	return nil
}

// leaveField presses Tab in the page until the focus has passed every part of the offered field.
func (in *input) leaveField(ctx context.Context, key tabKey) error {
	if in.offer.document == nil {
		return nil
	}
	tab := browser.Gesture{Key: "Tab", Code: "Tab", KeyCode: tabKeyCode}
	if key.Backward {
		tab.Modifiers = browser.Shift
	}

	for range maxTabsInField {
		for _, event := range []string{"keydown", "keyup"} {
			tab.Type = event
			if err := in.viewer.Load().Forward(ctx, tab); err != nil {
				return err
			}
		}
		isStillInside, err := jsDropdownHasFocus(ctx, in.offer.document)
		if err != nil || !isStillInside {
			return err
		}
	}
	return nil
}
