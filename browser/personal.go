package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/coder/websocket"

	"sightline/internal/base/fault"
	"sightline/internal/chromium"
	"sightline/internal/chromium/devtools"
)

// Personal is a connection to a browser that a person uses. It touches no tab but the one that Borrow names.
type Personal struct{ browser *Browser }

// PersonalTab is one of a person's open web pages.
type PersonalTab struct {
	ID, Title, URL string
}

// Visit connects to a person's browser, which may first ask them for permission. Close it when done.
func Visit(ctx context.Context, address string) (*Personal, error) {
	b, err := connect(ctx, address)
	if err != nil {
		return nil, err
	}
	return visit(b), nil
}

// VisitOver is Visit for a browser that has called in, as through an extension that relays the protocol.
func VisitOver(ctx context.Context, conn *websocket.Conn) (*Personal, error) {
	b, err := handshake(ctx, chromium.Over(conn))
	if err != nil {
		return nil, err
	}
	return visit(b), nil
}

func visit(b *Browser) *Personal {
	offerToContexts(b, target.DetachedFromTarget, (*Context).onDetached)
	go b.supervise()
	return &Personal{browser: b}
}

// Close disconnects, and with that the browser undoes all that was set for a borrowed tab.
func (p *Personal) Close() { p.browser.Close() }

// IsApp reports an Electron app, whose windows need not have a web address.
func (p *Personal) IsApp() bool { return strings.Contains(p.browser.version.UserAgent, "Electron/") }

// Tabs lists the person's http and https pages, or an app's windows. The isolated contexts of programs are not theirs.
func (p *Personal) Tabs(ctx context.Context) ([]PersonalTab, error) {
	root := p.browser.conn.Root
	isolated, err := devtools.Call(ctx, root, target.GetBrowserContexts, cdp.Empty{})
	// An extension is not allowed to ask, and shows only the one tab that the person chose.
	if err != nil && !devtools.IsRefusal(err) {
		return nil, err
	}
	pages := target.GetTargetsParams{Filter: target.Filter{{Type: "page"}}}
	all, err := devtools.Call(ctx, root, target.GetTargets, pages)
	if err != nil {
		return nil, fault.New(fault.NoBrowser, "the browser does not list its tabs: %v", err)
	}

	var tabs []PersonalTab
	for _, info := range all.TargetInfos {
		if p.isPersonsPage(info) && !slices.Contains(isolated.BrowserContextIDs, info.BrowserContextID) {
			tabs = append(tabs, PersonalTab{ID: string(info.TargetID), Title: info.Title, URL: info.URL})
		}
	}
	return tabs, nil
}

func (p *Personal) isPersonsPage(info *target.Info) bool {
	if info.Subtype != "" { // such as a page that is prerendered
		return false
	}
	if p.IsApp() {
		return !strings.HasPrefix(info.URL, "devtools:")
	}
	return isWeb(info.URL)
}

func isWeb(address string) bool {
	return strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
}
