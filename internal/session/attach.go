package session

import (
	"context"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/page/drive"
	"sightline/internal/page/explain"
	"sightline/internal/session/pool"
)

// maxGiveBackTime bounds the clearing up in a person's tab, which may be stuck.
const maxGiveBackTime = 2 * time.Second

func (t *Table) mayAttach() error {
	if !t.config.AllowAttach {
		return fault.New(fault.Forbidden, "this service attaches to nobody's own browser; start it with --allow-attach")
	}
	if len(t.config.Policy.Hosts) > 0 {
		return fault.New(
			fault.Forbidden,
			"--allow-hosts cannot hold in a person's own browser; start the service without it",
		)
	}
	return nil
}

// Adopt makes a session of the one tab that an extension offers.
func (t *Table) Adopt(ctx context.Context, name string, offered *browser.Personal) (*Session, error) {
	if err := t.mayAttach(); err != nil {
		return nil, err
	}
	tabs, err := offered.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	if len(tabs) != 1 || t.config.Policy.CheckURL(tabs[0].URL) != nil {
		return nil, fault.New(fault.Forbidden, "notes can be made on http and https pages, other than Sightline's own")
	}

	s, _, err := t.publish(ctx, name, Page{}, func(ctx context.Context) (*Session, error) {
		return t.admit(ctx, Options{}, func() (pool.Lease, error) { return t.borrow(ctx, offered, tabs[0].ID) })
	})
	return s, err
}

// Attach makes a session of one tab of a person's own browser: that with an id, or the only one whose address or title
// holds a text.
func (t *Table) Attach(
	ctx context.Context,
	name string,
	whose Whose,
	wanted, projectRoot string,
) (*Session, drive.Page, error) {
	return t.publish(ctx, name, Page{}, func(ctx context.Context) (*Session, error) {
		visited, err := t.visit(ctx, whose)
		if err != nil {
			return nil, err
		}
		var lender *browser.Personal
		defer func() { visited.closeAllBut(lender) }()

		chosen, err := chooseTab(visited.tabs, wanted)
		if err != nil {
			return nil, err
		}
		return t.admit(ctx, Options{ProjectRoot: projectRoot}, func() (pool.Lease, error) {
			lease, err := t.borrow(ctx, chosen.browser, chosen.target)
			if err == nil {
				lender = chosen.browser
			}
			return lease, err
		})
	})
}

func (t *Table) borrow(ctx context.Context, lender *browser.Personal, target string) (pool.Lease, error) {
	tab, err := lender.Borrow(ctx, target, t.config.Policy)
	if err != nil {
		return pool.Lease{}, err
	}
	return pool.Lease{Tab: tab, Release: func() { giveBack(tab) }}, nil
}

// giveBack takes tried styles and words out of a person's tab, which outlives the session, and lets go of it.
func giveBack(tab *browser.Tab) {
	ctx, cancel := context.WithTimeout(context.Background(), maxGiveBackTime)
	defer cancel()
	for _, document := range tab.Documents() {
		_, _ = explain.Reset(ctx, document, 0) // it fails in a tab that is gone or stuck, and nobody is left to tell
	}
	tab.Context().Close()
}
