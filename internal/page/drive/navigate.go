package drive

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

var (
	otherScheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+-]*:(?:[^0-9]|$)`)
	portOnly    = regexp.MustCompile(`^:\d+(?:[/?#]|$)`)
	// No top-level domain is spelt like these, so such a name is not a host.
	pageFile = regexp.MustCompile(`^[^/:?#]+\.(?:html?|php|aspx?)(?:[?#]|$)`)
)

// Address reads an address as people type it: with no scheme, as a bare port, or as a path on the page at base.
func Address(typed, base string) (string, error) {
	typed = strings.TrimSpace(typed)
	switch lower := strings.ToLower(typed); {
	case typed == "about:blank":
		return typed, nil
	case strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://"):
	case otherScheme.MatchString(typed):
		return "", fault.New(fault.Forbidden, "only http and https pages can be opened, not %s; for a local file use file_path", scrub.Quote(scrub.Clip(typed, 40)))
	case portOnly.MatchString(typed):
		typed = "http://localhost" + typed
	case typed != "" && strings.ContainsAny(typed[:1], "/#?.") || pageFile.MatchString(lower):
		from, err := url.Parse(base)
		if err == nil && from.Host != "" {
			from, err = from.Parse(typed)
		}
		if err != nil || from.Host == "" {
			return "", invalid("%s is a path, and there is no page for it to be relative to; give a whole address, or a file_path", scrub.Quote(typed))
		}
		typed = from.String()
	default:
		typed = guessScheme(typed) + "://" + typed
	}
	// Browsers take a stray percent sign in a path as it is, and Go does not.
	scheme, rest, _ := strings.Cut(typed, "://")
	authority := rest[:strings.IndexAny(rest+"/", "/?#")]
	if parsed, err := url.Parse(scheme + "://" + authority); err != nil || parsed.Hostname() == "" || len(parsed.Port()) == 5 && parsed.Port() > "65535" || len(parsed.Port()) > 5 {
		return "", invalid("%s is not an address; try the form localhost:5173 or https://example.com", scrub.Quote(scrub.Clip(typed, 100)))
	}
	return strings.ToLower(scheme) + "://" + rest, nil
}

// guessScheme takes what looks like a development server to be plain http.
func guessScheme(typed string) string {
	authority := typed[:strings.IndexAny(typed+"/", "/?#")]
	host, port, err := net.SplitHostPort(authority)
	if err != nil {
		host = authority
	}
	_, notIP := netip.ParseAddr(strings.Trim(host, "[]"))
	local := notIP == nil || netpolicy.IsLoopbackHost(host) || !strings.Contains(host, ".") || strings.HasSuffix(host, ".test") || strings.HasSuffix(host, ".local")
	if port == "443" || port == "" && !local {
		return "https"
	}
	return "http"
}

// Navigation says where to go.
type Navigation struct {
	URL     string `json:"url,omitzero" jsonschema:"An address, as people type it, or a path on the current site."`
	History string `json:"history,omitzero" jsonschema:"back, forward or reload."`
}

// Page is a page that has just been opened.
type Page struct {
	URL      string       `json:"url"`
	Title    string       `json:"title"`
	Status   int          `json:"status"`
	Viewport browser.Size `json:"viewport"`
	Events

	tree string
}

// Text is what happened on the way, and then the snapshot.
func (p Page) Text() string { return withEvents(p.tree, p.lines) }

// withEvents puts events after a snapshot's header, so that its first and last lines keep their meaning.
func withEvents(tree string, events []string) string {
	header, rest, _ := strings.Cut(tree, "\n")
	return joinLines(slices.Concat([]string{header}, events, []string{rest})...)
}

func checkNavigate(s Step) error {
	if (s.URL == "") == (s.History == "") {
		return invalid("navigate needs either url or history")
	}
	if s.URL == "" && !slices.Contains([]string{"back", "forward", "reload"}, s.History) {
		return invalid("history must be back, forward or reload")
	}
	_, err := Address(cmp.Or(s.URL, "/"), "http://localhost")
	return err
}

func (b *batch) navigate(ctx context.Context, s Step) (StepResult, error) {
	tab := b.Tab()
	var moved bool
	var err error
	if tab.Closed() {
		if tab, err = b.Context.NewTab(ctx); err != nil {
			return StepResult{}, err
		}
		b.tab.Store(tab)
	}
	switch s.History {
	case "back":
		moved, err = tab.Go(ctx, -1)
	case "forward":
		moved, err = tab.Go(ctx, 1)
	case "reload":
		moved, err = tab.Reload(ctx)
	default:
		address, invalid := Address(s.URL, tab.Location().URL)
		if invalid != nil {
			return StepResult{}, invalid
		}
		moved, err = tab.Navigate(ctx, address)
	}
	b.paint = moved && !tab.Location().Since.After(b.since) // a move within the document scrolls
	if !moved {
		return StepResult{Text: "the tab stayed where it was: there was no page to show (a download, a 204, or a refused leave-page prompt)"}, err
	}
	return StepResult{Text: "navigate " + cmp.Or(s.History, b.address(s.URL))}, err
}

// Navigate goes somewhere, and returns the page there.
func (d *Driver) Navigate(ctx context.Context, to Navigation) (Page, error) {
	step := Step{Action: "navigate", URL: to.URL, History: to.History}
	if _, err := step.Validate(); err != nil {
		return Page{}, err
	}
	defer d.rest()
	b := d.newBatch()
	result, err := b.runStep(ctx, step)
	if err != nil {
		return Page{}, err
	}
	page, err := b.page(ctx)
	if !strings.HasPrefix(result.Text, "navigate") {
		page.lines = append([]string{result.Text}, page.lines...)
	}
	return page, err
}

// Page describes the current page as if it had just been opened.
func (d *Driver) Page(ctx context.Context) (Page, error) { return d.newBatch().page(ctx) }

// Load opens an address and lets the page settle, but does not look at it.
func (d *Driver) Load(ctx context.Context, address string) error {
	defer d.rest()
	b := d.newBatch()
	result, err := b.runStep(ctx, Step{Action: "navigate", URL: address})
	if err != nil {
		return err
	} else if !strings.HasPrefix(result.Text, "navigate") {
		return fault.New(fault.LoadFailed, "%s gave no page to show: it is a download, or answered 204", b.address(address))
	}
	ctx, cancel := context.WithTimeout(ctx, StepTimeout)
	defer cancel()
	return cmp.Or(b.land(ctx), b.Tab().Location().Failure)
}

// land settles a page that has just been opened, which may have sent the tab on by script.
func (b *batch) land(ctx context.Context) error {
	b.settle(ctx)
	if !b.Tab().Location().Leaving {
		return nil
	}
	err := b.arrive(ctx)
	b.settle(ctx)
	return err
}

func (b *batch) page(ctx context.Context) (Page, error) {
	ctx, cancel := context.WithTimeout(ctx, StepTimeout)
	defer cancel()
	if err := b.land(ctx); err != nil {
		return Page{}, err
	}
	taken, err := b.take(ctx, snapshot.Options{Lines: snapshot.DefaultLines, OneReply: true, FromViewport: true})
	if err != nil {
		return Page{}, err
	}
	at := b.Tab().Location()
	page := Page{URL: taken.URL, Title: taken.Title, Status: at.Status, Viewport: taken.Viewport, Events: b.events(ctx), tree: taken.Window(-1, 0).Text}
	if at.Status >= 400 {
		page.lines = append([]string{fmt.Sprintf("status %d %s", at.Status, http.StatusText(at.Status))}, page.lines...)
	}
	return page, at.Failure
}

func checkMock(s Step) error {
	switch {
	case s.Abort && (s.Status != 0 || s.Body != ""):
		return invalid("abort cannot go with status or body")
	case s.Status != 0 && http.StatusText(s.Status) == "" || s.Status > 0 && s.Status < 200:
		return invalid("%d is not an HTTP status that an answer can have", s.Status)
	case s.ContentType != scrub.Flatten(s.ContentType):
		return invalid("content_type must be one line")
	}
	return nil
}

func (b *batch) mock(ctx context.Context, s Step) (StepResult, error) {
	kind := http.DetectContentType([]byte(s.Body))
	if jsontext.Value(s.Body).IsValid() {
		kind = "application/json"
	}
	mock := browser.Mock{Pattern: s.URL, Status: cmp.Or(s.Status, 200), Body: string(s.Body), ContentType: cmp.Or(s.ContentType, kind), Abort: s.Abort}
	return StepResult{Text: "mock " + scrub.Quote(s.URL)}, b.Context.AddMock(ctx, mock)
}
