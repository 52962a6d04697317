package live

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
)

// message is one thing that the person did.
type message struct {
	Gesture *browser.Gesture `json:"gesture"`
	Dialog  *struct {
		Accept bool   `json:"accept"`
		Text   string `json:"text"`
	} `json:"dialog"`
	// Option answers a dropdown.
	Option *int `json:"option"`
	// Value answers a picker, or a list of suggestions.
	Value *string `json:"value"`
	Stop  bool    `json:"stop"`
}

type dropdown struct {
	Frame   string      `json:"frame,omitzero"`
	Box     browser.Box `json:"box"`
	Options []struct {
		Index    int    `json:"index"`
		Label    string `json:"label"`
		Value    string `json:"value"`
		Name     string `json:"name"`
		Group    string `json:"group,omitzero"`
		Selected bool   `json:"selected"`
		Disabled bool   `json:"disabled"`
	} `json:"options"`
	// Input is set for a picker, or for a field with suggestions.
	Input    map[string]string `json:"input,omitzero"`
	IsPicker bool              `json:"isPicker,omitzero"`
}

func (v *view) listen(ctx context.Context) {
	defer v.cancel()
	for {
		raw, err := v.link.Receive(ctx)
		if err != nil {
			return
		}
		var m message
		if json.Unmarshal(raw, &m, jsontext.AllowInvalidUTF8(true)) == nil {
			v.handle(ctx, m)
		}
	}
}

func (v *view) handle(ctx context.Context, m message) {
	tab := v.session.Tab()
	if m.Dialog != nil {
		if dialog := tab.Dialog(); dialog != nil && m.Dialog.Accept {
			v.witness.Accepted(*dialog, m.Dialog.Text)
		}
		tab.AnswerDialog(m.Dialog.Accept, m.Dialog.Text)
		v.answered.Store(true)
		return
	} else if m.Stop {
		tab.Stop()
		return
	} else if tab.Dialog() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	untilLeaving, stop := tab.UntilLeaving(ctx)
	defer stop()
	switch {
	case m.Option != nil && v.offering != nil:
		v.witness.Chose(untilLeaving, v.offered[*m.Option])
		_ = v.offering.Call(untilLeaving, nil, "dropdown.answer", *m.Option)
	case m.Value != nil && v.offering != nil:
		var field struct {
			Target string `json:"target"`
			Within string `json:"within"`
		}
		if v.offering.Call(untilLeaving, &field, "dropdown.fill", *m.Value) == nil && field.Target != "" {
			v.witness.Set(field.Target, field.Within, *m.Value)
		}
	case m.Gesture != nil:
		if m.Gesture.Type != "mousemove" {
			v.gestured.Store(time.Now().UnixMilli())
		}
		if offer, ok := v.dropdownFor(untilLeaving, tab, *m.Gesture); ok {
			// A field with suggestions still gets its click.
			if v.tell(ctx, "dropdown", offer, nil); offer.Input == nil || offer.IsPicker {
				return
			}
		}
		// What the person has typed must be known as a secret before the page can repeat it or leave.
		if m.Gesture.Type == "mousedown" || m.Gesture.Key == "Enter" {
			v.session.Observer().CollectSecrets(ctx, tab)
		}
		v.witness.Before(untilLeaving, *m.Gesture)
		tab.Forward(ctx, *m.Gesture)
		v.witness.After(untilLeaving)
	}
}

// dropdownFor finds the native dropdown that a gesture would open.
func (v *view) dropdownFor(ctx context.Context, tab *browser.Tab, g browser.Gesture) (dropdown, bool) {
	byKey := g.Type == "keydown" && (g.Key == " " || g.Key == "ArrowDown" && g.Modifiers == browser.Alt)
	documents := tab.Documents()
	if !byKey && (g.Type != "mousedown" || g.Button != "left") || len(documents) == 0 {
		return dropdown{}, false
	}
	for d := documents[0]; d != nil; {
		var found dropdown
		var point *browser.Point
		placement, _, err := d.Placement(ctx)
		if !byKey {
			point = new(placement.Inverse().Point(g.At))
		}
		if err != nil || d.Call(ctx, &found, "dropdown.find", point) != nil {
			break
		} else if len(found.Options) > 0 || found.IsPicker {
			v.offering, v.offered, found.Box = d, map[int]string{}, placement.Box(found.Box)
			for _, option := range found.Options {
				v.offered[option.Index] = option.Name
			}
			return found, true
		}
		d = d.Child(found.Frame)
	}
	return dropdown{}, false
}
