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
	toAll(b, target.DetachedFromTarget, (*Context).onTabClosed)
	go b.supervise()
	return &Personal{b}
}

// Close disconnects, and with that the browser undoes all that was set for a borrowed tab.
func (p *Personal) Close() { p.browser.Close() }

// IsApp reports an Electron app, whose windows need not have a web address.
func (p *Personal) IsApp() bool { return strings.Contains(p.browser.version.UserAgent, "Electron/") }

// Tabs lists the person's http and https pages, or an app's windows. The isolated contexts of programs are not theirs.
func (p *Personal) Tabs(ctx context.Context) ([]PersonalTab, error) {
	root := p.browser.conn.Root
	isolated, _ := devtools.Call(ctx, root, target.GetBrowserContexts, cdp.Empty{})
	all, err := devtools.Call(
		ctx,
		root,
		target.GetTargets,
		target.GetTargetsParams{Filter: target.Filter{{Type: "page"}}},
	)
	if err != nil {
		return nil, fault.New(fault.NoBrowser, "the browser does not list its tabs: %v", err)
	}
	var tabs []PersonalTab
	for _, info := range all.TargetInfos {
		if (isWeb(info.URL) || p.IsApp() && !strings.HasPrefix(info.URL, "devtools:")) && info.Subtype == "" &&
			!slices.Contains(isolated.BrowserContextIDs, info.BrowserContextID) {
			tabs = append(tabs, PersonalTab{string(info.TargetID), info.Title, info.URL})
		}
	}
	return tabs, nil
}

func isWeb(address string) bool {
	return strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
}
