package drive

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/scrub"
	"sightline/internal/base/weburl"
)

// TabsRequest changes the tabs, in the order open, select, close. With nothing set, it only lists them.
type TabsRequest struct {
	Select *TabID `json:"select,omitzero" jsonschema:"The id of the tab to make current."`
	Close  *TabID `json:"close,omitzero" jsonschema:"The id of a tab to close."`
	Open   string `json:"open,omitzero" jsonschema:"An address to open in a new tab, which becomes current."`
}

// TabInfo is one open tab.
type TabInfo struct {
	ID      int    `json:"id"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	Current bool   `json:"current"`
}

// TabList is the session's tabs.
type TabList struct {
	Tabs       []TabInfo       `json:"tabs"`
	Incomplete incomplete.List `json:"incomplete,omitempty"`

	page string
	// unanswered is the part of Incomplete that names the writes of a tab that was closed.
	unanswered incomplete.List
}

// Text lists the tabs, and then shows the page if the current tab has changed.
func (l TabList) Text() string {
	var lines []string
	for _, tab := range l.Tabs {
		mark := ""
		if tab.Current {
			mark = " [current]"
		}
		lines = append(lines, fmt.Sprintf("tab %d %s %s%s", tab.ID, scrub.Quote(tab.Title), tab.URL, mark))
	}
	lines = append(lines, l.Incomplete.Lines()...)
	return joinLines(append(lines, l.page)...)
}

// Tabs opens, selects or closes a tab, and lists them.
func (d *Driver) Tabs(ctx context.Context, request TabsRequest) (TabList, error) {
	b := d.newBatch()
	before := d.Tab()
	if err := b.changeTabs(ctx, request); err != nil {
		return TabList{}, err
	}

	list := TabList{Incomplete: b.incomplete, unanswered: b.incomplete}
	b.incomplete = nil
	if d.Tab() != before {
		// The tabs have changed whether or not the page can be shown.
		if page, err := b.page(ctx); err != nil {
			list.Incomplete.Add("the page of the current tab could not be shown: %s", fault.From(err).Text())
		} else {
			list.Incomplete.Merge(page.Incomplete)
			page.Incomplete = nil
			list.page = page.Text()
		}
	}
	list.Tabs = d.ListTabs(ctx)
	return list, d.Context.Err()
}

func (b *batch) changeTabs(ctx context.Context, request TabsRequest) error {
	selected, err := b.findTab(request.Select)
	if err != nil {
		return err
	}
	closing, err := b.findTab(request.Close)
	if err != nil {
		return err
	}
	if closing != nil && len(b.Context.Tabs()) == 1 && request.Open == "" {
		return fault.New(fault.Conflict, "that is the only tab; close the session instead")
	}

	before := b.Tab()
	if request.Open != "" {
		if err := b.openTab(ctx, request.Open); err != nil {
			return err
		}
	}
	if selected != nil {
		b.tab.Store(selected)
	}
	if closing != nil {
		if err := b.closeTab(ctx, closing); err != nil {
			return err
		}
	}
	if b.Tab() == before {
		return nil
	}
	return b.Tab().Activate(ctx)
}

func (b *batch) openTab(ctx context.Context, typed string) error {
	address, err := weburl.Resolve(typed, b.Tab().Location().URL)
	if err != nil {
		return err
	}
	tab, err := b.Context.NewTab(ctx)
	if err != nil {
		return err
	}

	loading, cancel := context.WithTimeout(ctx, StepTimeout)
	defer cancel()
	if _, err := tab.Navigate(loading, address); err != nil {
		// The tab goes also if it was the call's time that ran out. If it stays, the next reply names it.
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		return cmp.Or(err, tab.Close(closing))
	}
	b.tab.Store(tab)
	return nil
}

func (b *batch) closeTab(ctx context.Context, tab *browser.Tab) error {
	unanswered, err := b.finishWritesIn(ctx, tab)
	if err != nil {
		return err
	}
	b.incomplete.Merge(unanswered)
	return tab.Close(ctx)
}

// ListTabs needs nothing of the pages, so it may be called at any time.
func (d *Driver) ListTabs(ctx context.Context) []TabInfo {
	var list []TabInfo
	for _, tab := range d.Context.Tabs() {
		list = append(list, TabInfo{
			ID:      tab.Number(),
			URL:     scrub.Address(tab.Location().URL),
			Title:   scrub.Line(tab.Title(ctx), 200),
			Current: tab == d.Tab(),
		})
	}
	return list
}

// findTab gives nil for no id.
func (d *Driver) findTab(id *TabID) (*browser.Tab, error) {
	if id == nil {
		return nil, d.Context.Err()
	}
	var open []string
	for _, tab := range d.Context.Tabs() {
		if tab.Number() == int(*id) {
			return tab, nil
		}
		open = append(open, strconv.Itoa(tab.Number()))
	}
	return nil, fault.New(fault.NotFound, "there is no tab %d; the open tabs are %s", *id, strings.Join(open, ", "))
}

// TabID is a tab's number, which may be written as text too.
type TabID int

// UnmarshalJSON accepts both forms.
func (id *TabID) UnmarshalJSON(data []byte) error {
	number, err := strconv.Atoi(string(bytes.Trim(data, `"`)))
	*id = TabID(number)
	if err != nil {
		return errors.New("must be a tab's number, as tabs lists it")
	}
	return nil
}
