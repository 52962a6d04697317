package browser

import (
	"cmp"
	"sync"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
)

const clipboardBinding = "__sightlineClipboard"

var clipboardScript = sync.OnceValue(func() string { return inpage.Private("clipboard") + ";" + ownScriptMark })

// keepClipboard gives the pages of a context a clipboard of their own, since Chromium has one for all.
// In a window, the clipboard stays the person's.
func (t *Tab) keepClipboard(s *session) {
	c := t.context
	if c.browser.headed {
		return
	}
	on(s, t.state, runtime.BindingCalled, func(e *runtime.EventBindingCalled) {
		switch {
		case e.Name != clipboardBinding:
		case e.Payload != "": // a write
			c.clipboard = e.Payload
		default:
			answer := `dispatchEvent(new CustomEvent("sightline:clipboard", {detail: ` + scrub.Quote(cmp.Or(c.clipboard, "{}")) + "}))"
			send(s, runtime.Evaluate, runtime.EvaluateParams{Expression: answer, ContextID: e.ExecutionContextID})
		}
	})
	send(s, runtime.AddBinding, runtime.AddBindingParams{Name: clipboardBinding})
	send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: clipboardScript()})
}
