package preview

import (
	"cmp"
	"compress/gzip"
	"context"
	"encoding/xml"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"golang.org/x/net/html/charset"

	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
)

// These are the sitemap protocol's limits for one file, and hold here for all that an index names.
const maxListed, maxSitemapBytes = 50_000, 50 << 20

var sitemapName = regexp.MustCompile(`(?i)sitemap[^/\\]*\.xml(\.gz)?$`)

// IsSitemap reports a path or an address that is named as sitemaps are.
func IsSitemap(source string) bool { return sitemapName.MatchString(source) }

func isWeb(source string) bool {
	return strings.HasPrefix(source, "http://") || strings.HasPrefix(source, "https://")
}

// ReadList reads the pages of a file, of standard input ("-"), or of a sitemap's address.
func ReadList(ctx context.Context, source string) ([]Entry, error) {
	if isWeb(source) || strings.EqualFold(filepath.Ext(source), ".gz") {
		return fetchSitemap(ctx, source, true)
	}
	text, err := userfile.ReadText(source)
	if err != nil {
		return nil, err
	} else if start := strings.TrimSpace(text); strings.HasPrefix(start, "<") && !strings.HasPrefix(start, "<http") {
		decoder := xml.NewDecoder(strings.NewReader(start))
		decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
		return parseSitemap(ctx, source, decoder, true)
	}
	return ParseList(source, text)
}

func fetchSitemap(ctx context.Context, source string, mayIndex bool) ([]Entry, error) {
	body, err := open(ctx, source, "sitemap")
	if err != nil {
		return nil, err
	}
	defer body.Close()
	var content io.Reader = body
	if strings.EqualFold(path.Ext(source), ".gz") {
		if content, err = gzip.NewReader(body); err != nil {
			return nil, invalid("%s is not compressed with gzip, as its name says", scrub.Address(source))
		}
	}
	decoder := xml.NewDecoder(io.LimitReader(content, maxSitemapBytes))
	decoder.CharsetReader = charset.NewReaderLabel
	return parseSitemap(ctx, source, decoder, mayIndex)
}

func open(ctx context.Context, source, what string) (io.ReadCloser, error) {
	if !isWeb(source) {
		file, err := os.Open(source)
		if err != nil {
			return nil, invalid("%v", err)
		}
		return file, nil
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, source, nil)
	if err != nil {
		return nil, invalid("%s is not an address", scrub.Quote(scrub.Address(source)))
	}
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		return nil, invalid("the %s cannot be fetched: %v", what, err)
	} else if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, invalid("the %s %s answered with status %d", what, scrub.Address(source), response.StatusCode)
	}
	return response.Body, nil
}

func parseSitemap(
	ctx context.Context,
	source string,
	decoder *xml.Decoder,
	mayIndex bool,
) (entries []Entry, err error) {
	var sitemap struct {
		Pages    []string `xml:"url>loc"`
		Sitemaps []string `xml:"sitemap>loc"`
	}
	name := scrub.Address(source)
	if err := decoder.Decode(&sitemap); err != nil {
		return nil, invalid("%s is not a sitemap of at most 50 MB: %v", name, err)
	} else if len(sitemap.Sitemaps) > 0 && !mayIndex {
		return nil, invalid("%s is an index, and an index may name only sitemaps of pages", name)
	}
	for _, address := range sitemap.Pages {
		if address = strings.TrimSpace(address); !isWeb(address) {
			return nil, invalid(
				"%s lists %s, which is not a whole http or https address",
				name,
				scrub.Quote(scrub.Clip(address, 80)),
			)
		}
		entries = append(entries, Entry{Address: address})
	}
	for _, inner := range sitemap.Sitemaps {
		if len(entries) > maxListed {
			break
		}
		inner = strings.TrimSpace(inner)
		if !isWeb(inner) {
			return nil, invalid(
				"%s names %s, which is not a whole http or https address",
				name,
				scrub.Quote(scrub.Clip(inner, 80)),
			)
		}
		more, err := fetchSitemap(ctx, cmp.Or(beside(source, inner), inner), false)
		if err != nil {
			return nil, err
		}
		entries = append(entries, more...)
	}
	if len(entries) > maxListed {
		return nil, invalid("%s lists over %d pages; give one of its parts", name, maxListed)
	} else if entries == nil && mayIndex {
		return nil, invalid("%s lists no page; a sitemap has each in <url><loc>", name)
	}
	return entries, nil
}

// beside is the file next to an index that has an address's name, as in a site's build folder.
func beside(index, address string) string {
	parsed, err := url.Parse(address)
	if err != nil || isWeb(index) {
		return ""
	}
	file := filepath.Join(filepath.Dir(index), path.Base(parsed.Path))
	if info, err := os.Stat(file); err != nil || info.IsDir() || file == filepath.Clean(index) {
		return ""
	}
	return file
}
