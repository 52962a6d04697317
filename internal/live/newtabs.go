package live

import (
	"context"
	"slices"
	"time"

	"sightline/browser"
)

// blankPatience is how long a new tab may be blank, with nothing loading, before it counts as one that a script writes in.
const blankPatience = 500 * time.Millisecond

// newTabs follows the tabs that the person opens, until each has a page or turns out to be only a download.
type newTabs struct {
	context *browser.Context
	known   []*browser.Tab
	opening []openingTab
	// lastDownload is the newest download at the last look.
	lastDownload string
}

type openingTab struct {
	tab *browser.Tab
	// idleSince is when it was first seen, or last seen loading.
	idleSince time.Time
	// downloadBefore is the newest download from before it opened.
	downloadBefore string
}

func watchNewTabs(c *browser.Context) newTabs {
	return newTabs{context: c, known: c.Tabs(), lastDownload: newestDownload(c)}
}

func newestDownload(c *browser.Context) string {
	downloads := c.Downloads()
	if len(downloads) == 0 {
		return ""
	}
	return downloads[len(downloads)-1].ID
}

// readyToShow gives the person's tabs that have got a page since the last call. A tab that an agent opens must not take
// the person's view, so only those count that appear just after a gesture.
func (n *newTabs) readyToShow(ctx context.Context, afterGesture bool) []*browser.Tab {
	download := newestDownload(n.context)
	tabs := n.context.Tabs()
	for _, tab := range tabs {
		if afterGesture && !slices.Contains(n.known, tab) {
			n.opening = append(n.opening, openingTab{tab: tab, idleSince: time.Now(), downloadBefore: n.lastDownload})
		}
	}
	n.known = tabs
	n.lastDownload = download

	var ready []*browser.Tab
	var stillOpening []openingTab
	for _, opening := range n.opening {
		at := opening.tab.Location()
		hasPage := at.URL != "" && at.URL != "about:blank"
		switch {
		case opening.tab.Closed():
		case hasPage:
			ready = append(ready, opening.tab)
		case at.Leaving:
			opening.idleSince = time.Now()
			stillOpening = append(stillOpening, opening)
		case download != opening.downloadBefore:
			closeEmptyTab(ctx, opening.tab)
		case time.Since(opening.idleSince) > blankPatience:
			ready = append(ready, opening.tab)
		default:
			stillOpening = append(stillOpening, opening)
		}
	}
	n.opening = stillOpening
	return ready
}

// closeEmptyTab does what a browser with a window does to a tab that has only started a download.
// Such a tab is never painted, so the last picture would stand in its place.
func closeEmptyTab(ctx context.Context, tab *browser.Tab) {
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	_ = tab.Close(ctx) // if it stays, it is listed with the others, and the person can close it
}
