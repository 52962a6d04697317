package browser

import (
	"context"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/go-json-experiment/json"

	"sightline/internal/base/writes"
	"sightline/internal/chromium/devtools"
	"sightline/internal/inpage"
)

const (
	// withheldBinding is how js/own/withhold.js reports. Where it is missing, that script withholds nothing.
	withheldBinding = "__sightlineWithheld"
	maxWithheld     = 100
)

var withholdScript = sync.OnceValue(func() string { return inpage.Private("withhold") + ";" + ownScriptMark })

// writingPatterns are the types of request that can have another method than GET. A dev server's many scripts need no pause.
var writingPatterns = []*fetch.RequestPattern{
	{ResourceType: "Document"},
	{ResourceType: "XHR"},
	{ResourceType: "Fetch"},
	{ResourceType: "EventSource"},
	{ResourceType: "Ping"},
	{ResourceType: "CSPViolationReport"},
	{ResourceType: "Other"},
}

// Write is something that a page tried to send, and that was withheld.
type Write struct {
	// Method is that of a request, MESSAGE for a socket, or BEACON for a request whose answer no page reads.
	Method string `json:"method"`
	URL    string `json:"url"`
}

const beacon = "BEACON"

// IsBeacon reports a write whose answer no page reads.
func (w Write) IsBeacon() bool { return w.Method == beacon }

// withholding is the state of WithholdWrites. The context's lock guards it.
type withholding struct {
	isOn     bool
	withheld []Write
	// coversLoads is set by WithholdLoads.
	coversLoads bool
}

func (w *withholding) note(write Write) {
	if len(w.withheld) < maxWithheld && !slices.Contains(w.withheld, write) {
		w.withheld = append(w.withheld, write)
	}
}

// WithholdWrites keeps back all that may change something on a server: requests of other methods than GET, HEAD and
// OPTIONS, GraphQL mutations, and the messages of sockets. GraphQL queries and a dev server's own traffic pass, and
// mocks still answer.
func (c *Context) WithholdWrites(ctx context.Context) error {
	var changes []change
	c.state.Lock()
	c.writes = withholding{isOn: true}
	for _, t := range c.tabs {
		for _, p := range t.parts {
			change := t.beginChange(p)
			t.withholdMessages(change)
			changes = append(changes, change)
		}
	}
	c.state.Unlock()

	if err := waitForAll(ctx, changes); err != nil {
		return err
	}
	return c.applyRules(ctx)
}

// WithholdLoads says whether the load of a document counts as a write, while those are withheld.
func (c *Context) WithholdLoads(isOn bool) {
	c.state.Lock()
	defer c.state.Unlock()
	c.writes.coversLoads = isOn
}

// AllowWrites ends WithholdWrites. What was withheld is not sent.
func (c *Context) AllowWrites(ctx context.Context) error {
	const switchOff = "delete globalThis." + withheldBinding

	var changes []change
	c.state.Lock()
	c.writes.isOn = false
	for _, t := range c.tabs {
		for _, p := range t.parts {
			change := t.beginChange(p)
			devtools.Add(change.batch, runtime.RemoveBinding, runtime.RemoveBindingParams{Name: withheldBinding})
			if !p.isFrame() {
				devtools.Add(change.batch, runtime.Evaluate, runtime.EvaluateParams{Expression: switchOff})
			}
			changes = append(changes, change)
		}
	}
	c.state.Unlock()
	if err := waitForAll(ctx, changes); err != nil {
		return err
	}

	for _, t := range c.Tabs() {
		for _, d := range t.Documents() {
			if _, err := d.Evaluate(ctx, switchOff, nil); err != nil && !d.Gone() {
				return err
			}
		}
	}
	return nil
}

// Withheld lists the writes that were kept back since WithholdWrites, each once.
func (c *Context) Withheld() []Write {
	return view(&c.state, func() []Write { return slices.Clone(c.writes.withheld) })
}

// withholdMessages covers, in one part of a tab, what cannot be paused. It is called with the lock held.
func (t *Tab) withholdMessages(setUp change) {
	if !t.context.writes.isOn {
		return
	}
	devtools.Add(setUp.batch, runtime.AddBinding, runtime.AddBindingParams{Name: withheldBinding})
	if setUp.part.isFrame() {
		addScriptNow(setUp.batch, "", withholdScript())
	} else {
		devtools.Add(setUp.batch, runtime.Evaluate, runtime.EvaluateParams{Expression: withholdScript()})
	}
}

// onWithheldInPage is called with the lock held. A page can call the binding too, so it may say anything.
func (c *Context) onWithheldInPage(payload string) {
	const maxPayload = 8 << 10
	var write Write
	if len(payload) <= maxPayload && json.Unmarshal([]byte(payload), &write) == nil {
		c.writes.note(write)
	}
}

// withholds fails a paused request if it is a write that must not leave. It is called with the lock held.
func (c *Context) withholds(s *devtools.Session, paused *fetch.EventRequestPaused) bool {
	if !c.writes.isOn {
		return false
	}
	request := writes.Request{Method: paused.Request.Method, URL: paused.Request.URL}
	for _, entry := range paused.Request.PostDataEntries {
		request.Body = append(request.Body, entry.Bytes...)
	}
	isWithheldLoad := c.writes.coversLoads && paused.ResourceType == "Document"
	if !isWithheldLoad && !writes.IsWrite(request) {
		return false
	}

	write := Write{Method: request.Method, URL: request.URL}
	reason := network.ErrorReasonBlockedByClient
	switch paused.ResourceType {
	case "Document":
		reason = network.ErrorReasonAborted // a form's page then stays, and no error page takes its place
	case "Ping", "CSPViolationReport":
		write.Method = beacon
	}
	c.writes.note(write)
	failRequest(s, paused, reason)
	return true
}
