package vision

import (
	"image"
	"strings"
	"testing"
)

func FuzzAnswer(f *testing.F) {
	f.Add(
		`Sure: {"findings": [{"picture": 1, "kind": "Layout", "message": "a\nb", "box": {"x": 10, "y": 20, "width": 900, "height": 40}}]}`,
	)
	f.Add(
		`{"findings": [{"picture": 9, "message": "\ud800"}, {"picture": 2, "message": "a", "box": {"x": 1e308, "y": -5, "width": 1e308, "height": -1}}]}`,
	)
	view := View{320, image.NewGray(image.Rect(0, 0, 320, 240))}
	request := Request{Views: []View{view, view}}
	p := newPrompt(request)
	f.Fuzz(func(t *testing.T, text string) {
		findings, _ := p.findings(text)
		for _, found := range findings {
			if len(findings) > maxFindings || !found.Area.In(request.Views[found.View].Picture.Bounds()) ||
				strings.ContainsAny(found.Message+found.Kind, "\r\n") {
				t.Fatalf("%q gave %v", text, findings)
			}
		}
	})
}
