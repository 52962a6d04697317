package browser

import (
	"cmp"
	"sync"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
	"sightline/internal/inpage"
)

const clipboardBinding = "__sightlineClipboard"

var clipboardScript = sync.OnceValue(func() string { return inpage.Private("clipboard") + ";" + ownScriptMark })

// keepClipboard gives the pages of a context a clipboard of their own, since Chromium has one for all.
// In a window, the clipboard stays the person's.
func (t *Tab) keepClipboard(setUp *devtools.Batch) {
	s := setUp.Session
	c := t.context
	if c.browser.headed {
		return
	}
	devtools.On(s, t.state, runtime.BindingCalled, func(e *runtime.EventBindingCalled) {
		switch {
		case e.Name != clipboardBinding:
		case e.Payload != "": // a write
			c.clipboard, c.copies = e.Payload, c.copies+1
		default:
			answer := `dispatchEvent(new CustomEvent("sightline:clipboard", {detail: ` + scrub.Quote(
				cmp.Or(c.clipboard, "{}"),
			) + "}))"
			devtools.Send(
				s,
				runtime.Evaluate,
				runtime.EvaluateParams{Expression: answer, ContextID: e.ExecutionContextID},
			)
		}
	})
	devtools.Add(setUp, runtime.AddBinding, runtime.AddBindingParams{Name: clipboardBinding})
	addScript(setUp, clipboardScript())
}

// Clipboard gives the text that the context's pages copied last, and how many times they have copied.
func (c *Context) Clipboard() (text string, copies int) {
	c.state.Lock()
	content, copies := c.clipboard, c.copies
	c.state.Unlock()
	var byType map[string]string
	_ = jsonv2.Unmarshal([]byte(content), &byType)
	return byType["text/plain"], copies
}

// Copies is Clipboard's count, at no cost.
func (c *Context) Copies() int { return view(&c.state, func() int { return c.copies }) }
