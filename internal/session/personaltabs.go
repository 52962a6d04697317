package session

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/match"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/debugport"
)

const (
	tabIDLength   = 8
	maxTabsListed = 50
)

// Whose says which of a person's browsers to look at.
type Whose struct {
	UserDataDir string `json:"user_data_dir,omitzero" jsonschema:"The browser's user data folder. Default: the browser at --cdp-url, or else your Chrome, Chromium, Edge and Brave."`
	Port        string `json:"port,omitzero" jsonschema:"Or the --remote-debugging-port of a browser or an Electron app on this machine."`
}

// PersonalTab is a page that is open in a person's own browser.
type PersonalTab struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// URL has no query and no fragment.
	URL string `json:"url"`

	browser *browser.Personal
	target  string
}

// Text is the tab on one line.
func (t PersonalTab) Text() string { return fmt.Sprintf("%s %s %s", t.ID, scrub.Quote(t.Title), t.URL) }

// PersonalTabs lists the tabs that Attach can take.
func (t *Table) PersonalTabs(ctx context.Context, whose Whose) ([]PersonalTab, error) {
	visited, err := t.visit(ctx, whose)
	if err != nil {
		return nil, err
	}
	visited.closeAllBut(nil)
	return visited.tabs, nil
}

// visitedBrowsers are open connections to a person's browsers, with the tabs of them all.
type visitedBrowsers struct {
	browsers []*browser.Personal
	tabs     []PersonalTab
}

func (v visitedBrowsers) closeAllBut(kept *browser.Personal) {
	for _, b := range v.browsers {
		if b != kept {
			b.Close()
		}
	}
}

// visit connects to every browser that answers. Unless it fails, close them when done.
func (t *Table) visit(ctx context.Context, whose Whose) (visitedBrowsers, error) {
	if err := t.mayAttach(); err != nil {
		return visitedBrowsers{}, err
	}
	addresses, err := t.debuggingAddresses(whose)
	if err != nil {
		return visitedBrowsers{}, err
	}

	var visited visitedBrowsers
	cause := "none has a DevToolsActivePort file"
	for _, address := range addresses {
		b, err := browser.Visit(ctx, address)
		if err != nil {
			cause, _, _ = strings.Cut(err.Error(), ";") // the advice that follows is for --cdp-url
			continue
		}
		visited.browsers = append(visited.browsers, b)

		tabs, err := t.tabsOf(ctx, b)
		if err != nil {
			visited.closeAllBut(nil)
			return visitedBrowsers{}, err
		}
		visited.tabs = append(visited.tabs, tabs...)
	}

	if len(visited.browsers) == 0 {
		return visited, fault.New(
			fault.NoBrowser,
			"no browser of yours can be attached to: %s. Switch remote debugging on at "+
				"chrome://inspect/#remote-debugging, and allow the connection when the browser asks",
			cause,
		)
	}
	return visited, nil
}

func (t *Table) debuggingAddresses(whose Whose) ([]string, error) {
	switch {
	case whose.Port != "":
		port, err := strconv.ParseUint(whose.Port, 10, 16)
		if err != nil {
			return nil, invalid("port must be a number, such as 9222")
		}
		return []string{fmt.Sprint("http://127.0.0.1:", port)}, nil
	case whose.UserDataDir != "":
		return debugport.Addresses(whose.UserDataDir), nil
	case t.config.Browser.URL != "":
		return []string{t.config.Browser.URL}, nil
	default:
		return debugport.Addresses(), nil
	}
}

func (t *Table) tabsOf(ctx context.Context, b *browser.Personal) ([]PersonalTab, error) {
	open, err := b.Tabs(ctx)
	if err != nil {
		return nil, err
	}

	var tabs []PersonalTab
	for _, tab := range open {
		// The policy leaves out the workbench's own tab, which holds the token.
		isAllowed := t.config.Policy.CheckURL(tab.URL) == nil
		isAppWindow := b.IsApp() && !strings.HasPrefix(tab.URL, "http")
		if !isAllowed && !isAppWindow {
			continue
		}
		tabs = append(tabs, PersonalTab{
			ID:      strings.ToLower(tab.ID[:min(tabIDLength, len(tab.ID))]),
			Title:   scrub.Untrusted(tab.Title, 100),
			URL:     scrub.Line(scrub.URL(tab.URL), 200),
			browser: b,
			target:  tab.ID,
		})
	}
	return tabs, nil
}

func chooseTab(tabs []PersonalTab, wanted string) (PersonalTab, error) {
	var matching []PersonalTab
	for _, tab := range tabs {
		if tab.ID == wanted {
			return tab, nil
		}
		if match.Filter(wanted, tab.URL+" "+tab.Title) {
			matching = append(matching, tab)
		}
	}

	quoted := scrub.Quote(scrub.Clip(wanted, 80))
	switch len(matching) {
	case 0:
		return PersonalTab{}, fault.New(fault.NotFound, "no tab matches %s; name one of these:%s", quoted, listOf(tabs))
	case 1:
		return matching[0], nil
	default:
		return PersonalTab{}, fault.New(
			fault.Ambiguous,
			"%d tabs match %s; name one by its id:%s",
			len(matching), quoted, listOf(matching),
		)
	}
}

// listOf continues a message with a line for each tab.
func listOf(tabs []PersonalTab) string {
	if len(tabs) == 0 {
		return " none is open"
	}
	var lines strings.Builder
	for _, tab := range tabs[:min(len(tabs), maxTabsListed)] {
		lines.WriteString("\n" + tab.Text())
	}
	return lines.String()
}
