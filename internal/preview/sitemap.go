package preview

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"sightline/internal/base/match"
	"sightline/internal/base/netpolicy"
	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
	"sightline/internal/session/localsite"
)

// A sitemap names the site as it will be deployed. Whoever gives the one of a build, or of a server on their own
// machine, means that build. So its pages are looked for where the sitemap itself is.

var sitemapName = regexp.MustCompile(`(?i)^[^?#]*sitemap[^/\\?#]*\.(xml|txt)(\.gz)?([?#].*)?$`)

// IsSitemap reports a path or an address that is named as sitemaps are.
func IsSitemap(source string) bool { return sitemapName.MatchString(source) }

// isXML tells markup from a list whose addresses stand in angle brackets.
func isXML(data []byte) bool {
	start := bytes.TrimSpace(userfile.ToUTF8(data))
	return bytes.HasPrefix(start, []byte("<")) && !bytes.HasPrefix(start, []byte("<http"))
}

// sitemap is one file: of pages, or an index of other sitemaps.
type sitemap struct {
	Pages []string `xml:"url>loc"`
	Parts []string `xml:"sitemap>loc"`
}

// parseSitemap reads XML, or text with an address on each line.
func parseSitemap(name string, data []byte) (sitemap, error) {
	var file sitemap
	if isXML(data) {
		if err := decodeXML(data, &file); err != nil {
			return sitemap{}, invalid("%s is not a sitemap: %v", name, err)
		}
	} else {
		text, err := userfile.DecodeText(name, data)
		if err != nil {
			return sitemap{}, err
		}
		entries, err := ParseList(name, text)
		if err != nil {
			return sitemap{}, err
		}
		for _, entry := range entries {
			file.Pages = append(file.Pages, entry.Address)
		}
	}

	for _, addresses := range [][]string{file.Pages, file.Parts} {
		for i, written := range addresses {
			addresses[i] = strings.TrimSpace(written)
			if _, err := url.Parse(addresses[i]); err != nil || !isWeb(addresses[i]) {
				shown := scrub.Quote(scrub.Clip(addresses[i], 80))
				return sitemap{}, invalid("%s lists %s, which is not a whole http or https address", name, shown)
			}
		}
	}
	return file, nil
}

func decodeXML(data []byte, into any) error {
	text := bytes.TrimSpace(userfile.ToUTF8(data))
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = charset.NewReaderLabel
	if utf8.Valid(text) {
		// It may have been converted already, and still declare what it was.
		decoder.CharsetReader = func(_ string, converted io.Reader) (io.Reader, error) { return converted, nil }
	}
	return decoder.Decode(into)
}

func (l Lister) sitemapList(ctx context.Context, source string, data []byte) (List, error) {
	pages, err := l.sitemapPages(ctx, source, data)
	if err != nil {
		return List{}, err
	}

	switch {
	case l.BaseURL != nil:
		return listAt(l.BaseURL, pages), nil
	case isWeb(source):
		return newList(source, atOriginOf(source, pages)), nil
	case source == "-":
		return newList(pages[0], pages), nil
	}
	return listInFolder(source, pages)
}

// sitemapPages gives the addresses as a sitemap and its parts have them.
func (l Lister) sitemapPages(ctx context.Context, source string, data []byte) ([]string, error) {
	name := scrub.Address(source)
	index, err := parseSitemap(name, data)
	if err != nil {
		return nil, err
	}
	parts, err := l.locateParts(source, index.Parts)
	if err != nil {
		return nil, err
	}

	pages := index.Pages
	for _, partSource := range parts {
		if len(pages) > maxListed {
			break
		}
		part, err := l.readPart(ctx, partSource, source)
		if err != nil {
			return nil, err
		}
		pages = append(pages, part.Pages...)
	}

	if len(pages) > maxListed {
		return nil, invalid("%s lists over %d pages; give one of its parts", name, maxListed)
	}
	if len(pages) == 0 {
		return nil, invalid("%s lists no page; a sitemap has each in <url><loc>", name)
	}
	return pages, nil
}

func (l Lister) readPart(ctx context.Context, source, index string) (sitemap, error) {
	data, err := l.load(ctx, source, index)
	if err != nil {
		return sitemap{}, err
	}
	part, err := parseSitemap(scrub.Address(source), data)
	if err != nil {
		return sitemap{}, err
	}
	if len(part.Parts) > 0 {
		return sitemap{}, invalid("%s is an index, and an index may name only sitemaps of pages", scrub.Address(source))
	}
	return part, nil
}

// locateParts gives the file or the address to read each part of an index from.
func (l Lister) locateParts(index string, parts []string) ([]string, error) {
	if isWeb(index) {
		return atOriginOf(index, parts), nil
	}

	var sources []string
	for _, part := range parts {
		file, isBeside := fileBeside(index, part)
		switch {
		case isBeside:
			sources = append(sources, file)
		case l.BaseURL != nil:
			sources = append(sources, moveTo(l.BaseURL, part))
		case index == "-" || isOnThisMachine(part):
			sources = append(sources, part)
		default:
			return nil, errNotInFolder(index, part)
		}
	}
	return sources, nil
}

// fileBeside finds the file of an address in an index's folder, below whatever base path the site has.
func fileBeside(index, address string) (file string, found bool) {
	path := pathOf(address)
	for _, base := range basePathsOf(path) {
		inFolder := filepath.FromSlash(strings.TrimPrefix(path, base+"/"))
		file = filepath.Join(filepath.Dir(index), inFolder)
		if !filepath.IsLocal(inFolder) || file == filepath.Clean(index) {
			continue
		}
		if info, err := os.Stat(file); err == nil && !info.IsDir() {
			return file, true
		}
	}
	return "", false
}

// atOriginOf moves addresses to the origin of the sitemap that lists them.
// A sitemap that names its own origin knows where it is, so its other addresses are meant as they stand.
func atOriginOf(sitemap string, addresses []string) []string {
	own, err := url.Parse(sitemap)
	namesItself := slices.ContainsFunc(
		addresses,
		func(address string) bool { return match.SameOrigin(sitemap, address) },
	)
	if err != nil || namesItself {
		return addresses
	}
	return moveAll(&url.URL{Scheme: own.Scheme, User: own.User, Host: own.Host}, addresses)
}

func moveAll(base *url.URL, addresses []string) []string {
	var moved []string
	for _, address := range addresses {
		moved = append(moved, moveTo(base, address))
	}
	return moved
}

func listAt(base *url.URL, pages []string) List { return newList(base.String(), moveAll(base, pages)) }

func newList(home string, pages []string) List {
	list := List{home: home}
	listed := map[string]bool{}
	for _, page := range pages {
		if !listed[page] {
			list.Entries = append(list.Entries, Entry{Address: page})
		}
		listed[page] = true
	}
	return list
}

// listInFolder serves the folder that a sitemap lies in.
func listInFolder(sitemap string, pages []string) (List, error) {
	dir, err := realFolderOf(sitemap)
	if err != nil {
		return List{}, err
	}
	basePath, isBuild := basePathIn(dir, pages)
	if !isBuild {
		// Then it is a list of a server's pages, which is the user's own only if it is on this machine.
		if at := slices.IndexFunc(pages, func(page string) bool { return !isOnThisMachine(page) }); at >= 0 {
			return List{}, errNotInFolder(sitemap, pages[at])
		}
		return newList(pages[0], pages), nil
	}

	site, err := localsite.ServeBuild(dir, basePath)
	if err != nil {
		return List{}, err
	}
	list := listAt(&url.URL{Scheme: "http", Host: site.Host}, pages)
	list.Site = site
	// The port differs from run to run, and the files of pictures are named by this.
	for i, entry := range list.Entries {
		list.Entries[i].Name = hostOf(pages[0]) + pathOf(entry.Address)
	}
	return list, nil
}

func realFolderOf(file string) (string, error) {
	dir, err := filepath.Abs(filepath.Dir(file))
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// basePathIn finds the path below which a folder is deployed: the one under which it has the most of the pages.
func basePathIn(dir string, pages []string) (basePath string, hasPages bool) {
	most := 0
	for _, base := range basePathsOf(pathOf(pages[0])) {
		found, isCommon := countPages(dir, base, pages)
		if isCommon && found > most {
			basePath = base
			most = found
		}
	}
	return basePath, most > 0
}

// countPages counts the pages that a folder has, if all lie below a base path.
func countPages(dir, base string, pages []string) (found int, isCommon bool) {
	for _, page := range pages {
		inFolder, isBelow := strings.CutPrefix(pathOf(page)+"/", base+"/")
		if !isBelow {
			return 0, false
		}
		if localsite.HasPage(dir, inFolder) {
			found++
		}
	}
	return found, true
}

// basePathsOf gives "", "/a" and "/a/b" for "/a/b/c".
func basePathsOf(path string) []string {
	bases := []string{""}
	for i := 1; i < len(path); i++ {
		if path[i] == '/' {
			bases = append(bases, path[:i])
		}
	}
	return bases
}

// parsed is for addresses that parseSitemap has let through.
func parsed(address string) *url.URL {
	valid, err := url.Parse(address)
	if err != nil {
		return &url.URL{}
	}
	return valid
}

func pathOf(address string) string { return parsed(address).Path }

func hostOf(address string) string { return parsed(address).Host }

func isOnThisMachine(address string) bool {
	return netpolicy.IsLoopbackHost(parsed(address).Hostname())
}

// ErrNotInFolder is in the error for a sitemap's file that names a site which was not built into its folder.
var ErrNotInFolder = errors.New("not in the sitemap's folder")

func errNotInFolder(sitemap, address string) error {
	problem := invalid(
		"%s lists %s, which is not in its folder; give --base-url with the address that serves this build, "+
			"or --base-url %s://%s for the deployed site",
		sitemap, scrub.Address(address), parsed(address).Scheme, hostOf(address),
	)
	return errors.Join(problem, ErrNotInFolder)
}
