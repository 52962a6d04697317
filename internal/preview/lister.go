package preview

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/match"
	"sightline/internal/base/netpolicy"
	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
	"sightline/internal/session/localsite"
)

// These are the sitemap protocol's limits for one file. That on pages also holds for all that an index names.
const (
	maxListed    = 50_000
	maxListBytes = 50 << 20
)

const fetchTime = time.Minute

// Entry is one page of a list. Its Name may be empty.
type Entry struct{ Address, Name string }

// List is the pages of a list.
type List struct {
	Entries []Entry
	// Site serves the pages, if they were built into a folder. The caller closes it.
	Site *localsite.Site
	// home is an address of the one origin that the user has named. It is empty for a list that the user wrote.
	home string
}

// MayGetSecrets reports a page to which the user's headers, cookies and password may go.
// A sitemap is written by a server, and can name any site.
func (l List) MayGetSecrets(address string) bool {
	return l.home == "" || match.SameOrigin(l.home, address)
}

// Lister reads lists of pages.
type Lister struct {
	// Policy limits where sitemaps are fetched from, as it does for pages.
	Policy netpolicy.Policy
	// Header goes with the requests to the list's own origin, and to BaseURL's.
	Header http.Header
	// BaseURL, when set, is where the listed pages are served, whatever host the list gives them.
	BaseURL *url.URL
}

// Read reads a file, standard input ("-"), a sitemap or a Storybook's index.
func (l Lister) Read(ctx context.Context, source string) (List, error) {
	source = userfile.PathOf(source)
	data, err := l.load(ctx, source, source)
	if err != nil {
		return List{}, err
	}
	if IsStoryIndex(source) {
		return l.storyList(source, data)
	}
	if isWeb(source) || IsSitemap(source) || isXML(data) {
		return l.sitemapList(ctx, source, data)
	}

	text, err := userfile.DecodeText(source, data)
	if err != nil {
		return List{}, err
	}
	entries, err := ParseList(source, text)
	if err != nil || l.BaseURL == nil {
		return List{Entries: entries}, err
	}
	for i, entry := range entries {
		entries[i].Address = moveTo(l.BaseURL, entry.Address)
	}
	return List{Entries: entries}, nil
}

func isWeb(source string) bool {
	lower := strings.ToLower(source)
	return strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://")
}

// moveTo gives a whole address, or a path, the origin of base. It goes below base's path, unless it is there already.
func moveTo(base *url.URL, address string) string {
	moved, err := url.Parse(address)
	isMovable := isWeb(address) || strings.HasPrefix(address, "/")
	if err != nil || !isMovable {
		return address // opening it will say what is wrong with it
	}
	rest := *moved
	rest.Scheme = ""
	rest.User = nil
	rest.Host = ""

	origin := url.URL{Scheme: base.Scheme, User: base.User, Host: base.Host}
	basePath := strings.TrimSuffix(base.EscapedPath(), "/")
	if strings.HasPrefix(rest.EscapedPath()+"/", basePath+"/") {
		basePath = ""
	}
	return origin.String() + basePath + "/" + strings.TrimPrefix(rest.String(), "/")
}

// load reads a file or an address, and unpacks it. named is the list that the user gave, which may have led to it.
func (l Lister) load(ctx context.Context, source, named string) ([]byte, error) {
	var data []byte
	var err error
	if isWeb(source) {
		data, err = l.fetch(ctx, source, named)
	} else {
		data, err = userfile.ReadOrStdin(source)
	}
	if err != nil {
		return nil, err
	}

	// The name does not tell: a server may call a .gz file gzip-encoded, and it then arrives unpacked.
	const gzipMagic = "\x1f\x8b"
	if !bytes.HasPrefix(data, []byte(gzipMagic)) {
		return data, nil
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, invalid("%s cannot be unpacked: %v", scrub.Address(source), err)
	}
	return readBounded(source, unpacked)
}

func readBounded(source string, content io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(content, maxListBytes+1))
	if err != nil {
		return nil, invalid("%s cannot be read: %v", scrub.Address(source), err)
	}
	if len(data) > maxListBytes {
		return nil, invalid("%s is over a sitemap's limit of %d MB", scrub.Address(source), maxListBytes>>20)
	}
	return data, nil
}

func (l Lister) fetch(ctx context.Context, address, named string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, invalid("%s is not an address", scrub.Quote(scrub.Address(address)))
	}
	client := http.Client{Timeout: fetchTime, Transport: listTransport{lister: l, named: named}}
	response, err := client.Do(request)
	if err != nil {
		return nil, errNotFetched(address, err)
	}
	defer response.Body.Close()

	if response.StatusCode != http.StatusOK {
		return nil, invalid("%s answered with status %d", scrub.Address(address), response.StatusCode)
	}
	return readBounded(address, response.Body)
}

func errNotFetched(address string, err error) error {
	if refusal, refused := errors.AsType[*netpolicy.Refusal](err); refused {
		return fault.New(fault.Forbidden, "%s was not fetched: %v", scrub.Address(address), refusal)
	}
	// Its own text has the address with its secrets.
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = withAddress.Err
	}
	return invalid("%s cannot be fetched: %v", scrub.Address(address), err)
}

// listTransport judges each request by itself, so that a redirect escapes neither the policy nor the headers' origin.
type listTransport struct {
	lister Lister
	named  string
}

func (t listTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	address := request.URL.String()
	isBase := t.lister.BaseURL != nil && match.SameOrigin(t.lister.BaseURL.String(), address)
	if isBase || match.SameOrigin(t.named, address) {
		request = request.Clone(request.Context())
		for name, values := range t.lister.Header {
			request.Header[name] = values
		}
	}
	transport := &http.Transport{DialContext: t.dial, DisableKeepAlives: true}
	return transport.RoundTrip(request)
}

func (t listTransport) dial(ctx context.Context, _, hostPort string) (net.Conn, error) {
	host, portText, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	port, err := strconv.Atoi(portText)
	if err != nil {
		return nil, err
	}
	return t.lister.Policy.Dial(ctx, host, port)
}
