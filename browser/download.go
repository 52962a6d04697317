package browser

import (
	"cmp"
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
	maxDownloads          = 20
	maxDownloadBytes      = 256 << 20
	maxTotalDownloadBytes = 512 << 20
)

// The states of a download are the protocol's.
const (
	downloadInProgress = "inProgress"
	downloadCanceled   = "canceled"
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

func (c *Context) takeDownloads(ctx context.Context) error {
	params := cdpbrowser.SetDownloadBehaviorParams{Behavior: "deny", BrowserContextID: c.id, EventsEnabled: new(true)}
	if !c.browser.remote {
		params.Behavior = "allowAndName"
		params.DownloadPath = c.downloadDir
	}
	return devtools.Do(ctx, c.browser.conn.Root, cdpbrowser.SetDownloadBehavior, params)
}

func (c *Context) onDownloadBegan(e *cdpbrowser.EventDownloadWillBegin) {
	i := slices.IndexFunc(c.tabs, func(t *Tab) bool { return t.frames[e.FrameID] != nil })
	if i < 0 {
		return
	}
	if len(c.downloads) == maxDownloads {
		c.dropOldestDownload()
	}
	c.downloads = append(
		c.downloads,
		&Download{ID: e.GUID, Name: plainFileName(e.SuggestedFilename), State: downloadInProgress},
	)
	c.notify(Notice{Kind: DownloadBegan, Tab: c.tabs[i], Download: e.GUID})
}

var pathSeparators = strings.NewReplacer("/", "_", `\`, "_", ":", "_")

// plainFileName makes a page's suggestion safe to write in any folder, and not hidden there.
func plainFileName(suggested string) string {
	name := pathSeparators.Replace(scrub.Line(suggested, 200))
	return cmp.Or(strings.TrimLeft(name, "."), "download")
}

func (c *Context) onDownloadProgress(e *cdpbrowser.EventDownloadProgress) {
	d := c.download(e.GUID)
	if d == nil {
		return
	}
	d.Bytes = int64(e.ReceivedBytes)
	d.State = string(e.State)
	if max(e.ReceivedBytes, e.TotalBytes) > maxDownloadBytes {
		c.cancelDownload(d.ID)
	}
	for c.downloadedBytes() > maxTotalDownloadBytes && len(c.downloads) > 1 {
		c.dropOldestDownload()
	}
}

func (c *Context) downloadedBytes() int64 {
	var total int64
	for _, d := range c.downloads {
		if d.State != downloadCanceled {
			total += d.Bytes
		}
	}
	return total
}

func (c *Context) dropOldestDownload() {
	oldest := c.downloads[0]
	c.downloads = c.downloads[1:]
	c.cancelDownload(oldest.ID)
	_ = os.Remove(filepath.Join(c.downloadDir, oldest.ID)) // what stays goes with the context
}

func (c *Context) cancelDownload(id string) {
	params := cdpbrowser.CancelDownloadParams{GUID: id, BrowserContextID: c.id}
	devtools.Insist(c.browser.conn.Root, cdpbrowser.CancelDownload, params)
}

func (c *Context) download(id string) *Download {
	for _, d := range c.downloads {
		if d.ID == id {
			return d
		}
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
	found, err := c.awaitDownload(ctx, id)
	if err != nil {
		return found, nil, err
	}
	if found.State == downloadCanceled {
		return found, nil, c.whyCanceled()
	}
	file, err := os.Open(filepath.Join(c.downloadDir, found.ID))
	if err != nil {
		return found, nil, fault.New(fault.NotFound, "the download's file is gone; download it again")
	}
	return found, file, nil
}

func (c *Context) awaitDownload(ctx context.Context, id string) (Download, error) {
	var found Download
	waitErr := c.state.await(ctx, func() bool {
		found = Download{}
		if d := c.download(id); d != nil {
			found = *d
		}
		return found.State != downloadInProgress || c.ended != nil
	})
	if err := c.Err(); err != nil {
		return found, err
	}
	if waitErr != nil {
		return found, fault.New(
			fault.Timeout,
			"the download is still under way, at %d bytes; ask again later",
			found.Bytes,
		)
	}
	if found.ID == "" {
		return found, fault.New(fault.NotFound, "the session has no download %s", scrub.Quote(id))
	}
	return found, nil
}

func (c *Context) whyCanceled() error {
	if c.browser.remote {
		return fault.New(
			fault.LoadFailed,
			"the browser at --cdp-url is on another machine, and its downloads cannot be fetched",
		)
	}
	return fault.New(fault.LoadFailed, "the download broke off, or passed the limit of %d MiB", maxDownloadBytes>>20)
}
