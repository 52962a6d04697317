package drive

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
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
	Tabs []TabInfo `json:"tabs"`

	page string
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
	return joinLines(append(lines, l.page)...)
}

// Tabs opens, selects or closes a tab, and lists them.
func (d *Driver) Tabs(ctx context.Context, request TabsRequest) (TabList, error) {
	selected, err := d.findTab(request.Select)
	if err != nil {
		return TabList{}, err
	}
	closing, err := d.findTab(request.Close)
	if err != nil {
		return TabList{}, err
	} else if closing != nil && len(d.Context.Tabs()) == 1 && request.Open == "" {
		return TabList{}, fault.New(fault.Conflict, "that is the only tab; close the session instead")
	}
	b, before := d.newBatch(), d.Tab()
	if request.Open != "" {
		if err := b.openTab(ctx, request.Open); err != nil {
			return TabList{}, err
		}
	}
	if selected != nil {
		d.tab.Store(selected)
	}
	if closing != nil {
		if err := closing.Close(ctx); err != nil {
			return TabList{}, err
		}
	}
	var list TabList
	if d.Tab() != before {
		_ = d.Tab().Activate(ctx)
		page, err := b.page(ctx)
		list.page = page.Text()
		if err != nil {
			list.page = fault.From(err).Text()
		}
	}
	list.Tabs = d.ListTabs(ctx)
	return list, d.Context.Err()
}

// ListTabs needs nothing of the pages, so it may be called at any time.
func (d *Driver) ListTabs(ctx context.Context) []TabInfo {
	var list []TabInfo
	for _, tab := range d.Context.Tabs() {
		list = append(
			list,
			TabInfo{
				tab.Number(),
				d.address(tab.Location().URL),
				scrub.Line(tab.Title(ctx), 200),
				tab == d.Tab(),
			},
		)
	}
	return list
}

func (b *batch) openTab(ctx context.Context, typed string) error {
	address, err := Address(typed, b.Tab().Location().URL)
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
		_ = tab.Close(ctx)
		return err
	}
	b.tab.Store(tab)
	return nil
}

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
