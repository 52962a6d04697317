package browser

import (
	"cmp"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
	"sightline/internal/inpage"
)

// What a page sends through the binding is one of these requests, or else content to write.
// Content is a JSON object of texts by their media types.
const (
	clipboardBinding = "__sightlineClipboard"
	// pasteRequest comes from a paste event.
	pasteRequest = "paste"
	// readRequest comes from a script, and is followed by the script's origin.
	readRequest = "read "

	emptyClipboard = "{}"
	plainText      = "text/plain"

	// What a person pastes is withdrawn if no paste event has asked for it within this time.
	pasteLife = 5 * time.Second
)

var clipboardScript = sync.OnceValue(func() string { return inpage.Private("clipboard") + ";" + ownScriptMark })

// personsClipboard is a viewer's way to the clipboard of its person. That content never enters the context's clipboard,
// where any page and any agent could read it later.
type personsClipboard struct {
	// pasting is given to one paste event, until expires.
	pasting string
	expires time.Time
	// reader answers the script that waits for the person, or is nil.
	reader func(content string)
}

func (c *personsClipboard) answerReader(content string) {
	if c.reader != nil {
		c.reader(content)
		c.reader = nil
	}
}

// keepClipboard gives the pages of a context a clipboard of their own, since Chromium has one for all.
// In a window, the clipboard stays the person's.
func (t *Tab) keepClipboard(setUp *devtools.Batch) {
	if t.context.browser.headed {
		return
	}

	devtools.Add(setUp, runtime.AddBinding, runtime.AddBindingParams{Name: clipboardBinding})
	addScript(setUp, clipboardScript())
}

// onClipboard is called with the lock held.
func (t *Tab) onClipboard(s *devtools.Session, e *runtime.EventBindingCalled) {
	t.onClipboardCall(e.Payload, func(content string) {
		event := `dispatchEvent(new CustomEvent("sightline:clipboard", {detail: ` + scrub.Quote(content) + `}))`
		devtools.Send(s, runtime.Evaluate, runtime.EvaluateParams{Expression: event, ContextID: e.ExecutionContextID})
	})
}

// onClipboardCall is called with the lock held.
func (t *Tab) onClipboardCall(payload string, answer func(content string)) {
	if payload == pasteRequest {
		answer(t.takePaste())
		return
	}

	origin, isRead := strings.CutPrefix(payload, readRequest)
	if !isRead {
		t.context.clipboard = payload
		t.context.copies++
		return
	}

	viewer := t.gesturingViewer()
	if viewer == nil {
		answer(t.context.clipboardContent())
		return
	}
	if viewer.clipboard.reader != nil {
		// The person is being asked already, and what they allow one frame must not reach another.
		answer(emptyClipboard)
		return
	}
	viewer.clipboard.reader = answer
	select {
	case viewer.clipboardRequests <- origin:
	default:
	}
}

// takePaste gives what a person is pasting, or else the context's content. It is called with the lock held.
func (t *Tab) takePaste() string {
	for viewer := range t.viewers {
		own := &viewer.clipboard
		content := own.pasting
		own.pasting = ""
		if content != "" && time.Now().Before(own.expires) {
			return content
		}
	}
	return t.context.clipboardContent()
}

// clipboardContent is called with the lock held.
func (c *Context) clipboardContent() string { return cmp.Or(c.clipboard, emptyClipboard) }

// textOfClipboard is empty for content that is not valid, which only a page that fakes it can have written.
func textOfClipboard(content string) string {
	var byType map[string]string
	if json.Unmarshal([]byte(content), &byType, jsontext.AllowInvalidUTF8(true)) != nil {
		return ""
	}
	return byType[plainText]
}

// Clipboard gives the text that the context's pages copied last, and how many times they have copied.
func (c *Context) Clipboard() (text string, copies int) {
	c.state.Lock()
	defer c.state.Unlock()
	return textOfClipboard(c.clipboardContent()), c.copies
}

// Copies is Clipboard's count, at no cost.
func (c *Context) Copies() int { return view(&c.state, func() int { return c.copies }) }

// ClipboardRequests delivers the origin of a script that reads the clipboard just after the person's click or key.
// The script waits for GiveClipboard.
func (v *Viewer) ClipboardRequests() <-chan string { return v.clipboardRequests }

// GiveClipboard gives the person's clipboard, as texts by media type, to the script that waits for it, or else to the
// next paste. Nil stands for the context's own clipboard.
func (v *Viewer) GiveClipboard(byType map[string]string) error {
	encoded, err := json.Marshal(byType, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}

	v.tab.state.Lock()
	defer v.tab.state.Unlock()

	// Of what a page copies, only the text reaches the person. When that comes back, the page gets all of it.
	content := string(encoded)
	pagesOwn := v.tab.context.clipboardContent()
	cameFromPage := byType[plainText] != "" && byType[plainText] == textOfClipboard(pagesOwn)
	if byType == nil || cameFromPage {
		content = pagesOwn
	}

	if v.clipboard.reader != nil {
		v.clipboard.answerReader(content)
		return nil
	}
	v.clipboard.pasting = content
	v.clipboard.expires = time.Now().Add(pasteLife)
	return nil
}
