package browser

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
)

const (
	maxDownloads = 20
	// Of one download, and of all that a context keeps.
	maxDownloadBytes, maxTotalDownloadBytes = 256 << 20, 512 << 20
)

// Download is a file that a page sent to the browser. A context keeps its last 20, up to 512 MiB in all.
type Download struct {
	ID string `json:"id"`
	// Name is the page's suggestion, reduced to a plain file name.
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
	// State is "inProgress", "completed" or "canceled".
	State string `json:"state"`
}

func (c *Context) takeDownloads() {
	params := cdpbrowser.SetDownloadBehaviorParams{
		Behavior:         "allowAndName",
		BrowserContextID: c.id,
		DownloadPath:     c.downloadDir,
		EventsEnabled:    new(true),
	}
	if c.browser.remote {
		params.Behavior, params.DownloadPath = "deny", ""
	}
	devtools.Send(c.browser.conn.Root, cdpbrowser.SetDownloadBehavior, params)
}

func (c *Context) onDownloadBegan(e *cdpbrowser.EventDownloadWillBegin) {
	i := slices.IndexFunc(c.tabs, func(t *Tab) bool { return t.frames[e.FrameID] != nil })
	if i < 0 {
		return
	}
	if len(c.downloads) == maxDownloads {
		c.dropOldestDownload()
	}
	name := strings.TrimLeft(
		strings.NewReplacer("/", "_", `\`, "_", ":", "_").Replace(scrub.Line(e.SuggestedFilename, 200)),
		".",
	)
	if name == "" {
		name = "download"
	}
	c.downloads = append(c.downloads, &Download{ID: e.GUID, Name: name, State: "inProgress"})
	c.notify(Notice{Kind: DownloadBegan, Tab: c.tabs[i], Download: e.GUID})
}

func (c *Context) onDownloadProgress(e *cdpbrowser.EventDownloadProgress) {
	if d := c.download(e.GUID); d != nil {
		d.Bytes, d.State = int64(e.ReceivedBytes), string(e.State)
		if max(e.ReceivedBytes, e.TotalBytes) > maxDownloadBytes {
			c.cancelDownload(d.ID)
		}
		for c.downloadedBytes() > maxTotalDownloadBytes && len(c.downloads) > 1 {
			c.dropOldestDownload()
		}
	}
}

func (c *Context) downloadedBytes() (total int64) {
	for _, d := range c.downloads {
		if d.State != "canceled" {
			total += d.Bytes
		}
	}
	return total
}

func (c *Context) dropOldestDownload() {
	c.cancelDownload(c.downloads[0].ID)
	_ = os.Remove(filepath.Join(c.downloadDir, c.downloads[0].ID))
	c.downloads = c.downloads[1:]
}

func (c *Context) cancelDownload(id string) {
	devtools.Send(
		c.browser.conn.Root,
		cdpbrowser.CancelDownload,
		cdpbrowser.CancelDownloadParams{GUID: id, BrowserContextID: c.id},
	)
}

func (c *Context) download(id string) *Download {
	if i := slices.IndexFunc(c.downloads, func(d *Download) bool { return d.ID == id }); i >= 0 {
		return c.downloads[i]
	}
	return nil
}

// Downloads lists the context's downloads, oldest first.
func (c *Context) Downloads() []Download {
	return view(&c.state, func() (list []Download) {
		for _, d := range c.downloads {
			list = append(list, *d)
		}
		return list
	})
}

// OpenDownload waits for a download to end, and opens its file.
func (c *Context) OpenDownload(ctx context.Context, id string) (Download, *os.File, error) {
	var found Download
	if err := c.Err(); err != nil {
		return found, nil, err
	}
	if err := c.state.await(ctx, func() bool {
		found = Download{}
		if d := c.download(id); d != nil && c.ended == nil {
			found = *d
		}
		return found.State != "inProgress"
	}); err != nil {
		return found, nil, fault.New(
			fault.Timeout,
			"the download is still under way, at %d bytes; ask again later",
			found.Bytes,
		)
	}
	switch found.State {
	case "":
		return found, nil, fault.New(fault.NotFound, "the session has no download %s", scrub.Quote(id))
	case "canceled":
		if c.browser.remote {
			return found, nil, fault.New(
				fault.LoadFailed,
				"the browser at --cdp-url is on another machine, and its downloads cannot be fetched",
			)
		}
		return found, nil, fault.New(
			fault.LoadFailed,
			"the download broke off, or passed the limit of %d MiB",
			maxDownloadBytes>>20,
		)
	}
	file, err := os.Open(filepath.Join(c.downloadDir, found.ID))
	if err != nil {
		return found, nil, fault.New(fault.NotFound, "the download's file is gone; download it again")
	}
	return found, file, nil
}
