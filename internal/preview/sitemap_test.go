package preview

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
	"sightline/internal/base/userfile"
)

func urlset(addresses ...string) string {
	return "<urlset><url><loc>" + strings.Join(addresses, "</loc></url><url><loc>") + "</loc></url></urlset>"
}

func indexOf(address string) string {
	return "<sitemapindex><sitemap><loc>" + address + "</loc></sitemap></sitemapindex>"
}

func gzipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	fmt.Fprint(writer, text)
	_ = writer.Close()
	return packed.String()
}

// sitemapServer serves files in which SELF stands for its own address, and notes the X-Key of each request.
type sitemapServer struct {
	*httptest.Server
	mu   sync.Mutex
	keys []string
}

func serveSitemaps(t *testing.T, files map[string]string) *sitemapServer {
	s := &sitemapServer{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.keys = append(s.keys, r.Header.Get("X-Key"))
		s.mu.Unlock()

		content, found := files[r.URL.Path]
		if target, moves := strings.CutPrefix(content, "moved to "); moves {
			http.Redirect(w, r, target, http.StatusFound)
			return
		}
		if !found {
			http.NotFound(w, r)
			return
		}
		if strings.Contains(r.URL.Path, "encoded") {
			w.Header().Set("Content-Encoding", "gzip")
		}
		fmt.Fprint(w, strings.ReplaceAll(content, "SELF", "http://"+r.Host))
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *sitemapServer) seenKeys() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.keys)
}

func folderWith(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		if err := userfile.Write(filepath.Join(dir, name), []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// listed gives the addresses of a list with spaces between, or its error.
func listed(t *testing.T, lister Lister, source string) string {
	list, err := lister.Read(t.Context(), source)
	if err != nil {
		return err.Error()
	}
	if list.Site != nil {
		t.Cleanup(list.Site.Close)
	}
	var addresses []string
	for _, entry := range list.Entries {
		addresses = append(addresses, entry.Address)
	}
	return strings.Join(addresses, " ")
}

func TestEveryFormOfSitemapListsPagesAtItsOwnOrigin(t *testing.T) {
	pages := urlset(" https://shop.test/?x=1&amp;y=2 ", "<![CDATA[https://shop.test/städte]]>")
	site := serveSitemaps(t, map[string]string{
		"/sitemap.xml":            pages,
		"/sitemap-index.xml":      indexOf("https://shop.test/sitemap.xml.gz"),
		"/sitemap.xml.gz":         gzipped(pages),
		"/sitemap-encoded.xml.gz": gzipped(pages),
		"/sitemap.txt":            "https://shop.test/?x=1&y=2\r\nhttps://shop.test/städte\r\n",
		"/sitemap-latin.xml": `<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.ReplaceAll(
			pages,
			"ä",
			"\xe4",
		),
	})
	want := site.URL + "/?x=1&y=2 " + site.URL + "/st%C3%A4dte"
	for _, name := range []string{
		"sitemap.xml?page=1", "sitemap-index.xml", "sitemap.xml.gz", "sitemap-encoded.xml.gz", "sitemap.txt",
		"sitemap-latin.xml",
	} {
		source := site.URL + "/" + name
		if got := listed(t, Lister{}, source); got != want || !IsSitemap(source) {
			t.Errorf("%s gives %s", name, got)
		}
	}
	if IsSitemap(site.URL + "/view?file=sitemap.xml") {
		t.Error("a page that names a sitemap in its query was taken for one")
	}
}

func TestWhatIsNoSitemapIsNamed(t *testing.T) {
	site := serveSitemaps(t, map[string]string{
		"/loop.xml": indexOf("SELF/loop.xml"), "/feed.xml": "<rss/>", "/file.xml": urlset("file:///etc/hosts"),
	})
	for name, want := range map[string]string{
		"loop.xml": "is an index", "none.xml": "status 404", "feed.xml": "lists no page", "file.xml": "not a whole http",
	} {
		if got := listed(t, Lister{}, site.URL+"/"+name); !strings.Contains(got, want) {
			t.Errorf("%s gives %s", name, got)
		}
	}
}

func TestHeadersAndThePolicyHoldForEveryFetch(t *testing.T) {
	other := serveSitemaps(t, map[string]string{"/part.xml": urlset("SELF/theirs")})
	site := serveSitemaps(t, map[string]string{
		"/own.xml":   urlset("SELF/ours"),
		"/moved.xml": "moved to " + other.URL + "/part.xml",
		"/sitemap.xml": "<sitemapindex><sitemap><loc>SELF/own.xml</loc></sitemap>" +
			"<sitemap><loc>SELF/moved.xml</loc></sitemap>" +
			"<sitemap><loc>" + other.URL + "/part.xml</loc></sitemap></sitemapindex>",
	})
	lister := Lister{Header: http.Header{"X-Key": {"secret"}}}
	list, err := lister.Read(t.Context(), site.URL+"/sitemap.xml")
	if err != nil || len(list.Entries) != 2 {
		t.Fatal(list, err)
	}
	if !list.MayGetSecrets(site.URL+"/ours") || list.MayGetSecrets(other.URL+"/theirs") {
		t.Error("the pages' headers are not kept to the sitemap's origin")
	}
	if slices.Contains(site.seenKeys(), "") || slices.Contains(other.seenKeys(), "secret") {
		t.Errorf("the sitemap's origin got %q, and the other %q", site.seenKeys(), other.seenKeys())
	}

	asked := len(other.seenKeys())
	if lister.Policy.Hosts, err = netpolicy.ParseHosts(hostOf(site.URL)); err != nil {
		t.Fatal(err)
	}
	if _, err := lister.Read(t.Context(), site.URL+"/sitemap.xml"); !fault.Is(err, fault.Forbidden) {
		t.Errorf("a part on a host that is not allowed gives %v", err)
	}
	if len(other.seenKeys()) != asked {
		t.Error("a host that is not allowed was asked")
	}
}

func TestTheSitemapOfABuildListsThatBuild(t *testing.T) {
	for _, site := range []string{"https://shop.test", "https://pages.test/shop"} {
		dir := folderWith(t, map[string]string{
			"sitemap-index.xml": indexOf(site + "/maps/part.xml"),
			"maps/part.xml":     urlset(site+"/about", site+"/", site+"/blog", site+"/lost", site+"/.env"),
			"index.html":        "home",
			"about.html":        "about",
			"blog/index.html":   "blog",
			".env":              "secret",
		})
		var bodies []string
		for address := range strings.FieldsSeq(listed(t, Lister{}, filepath.Join(dir, "sitemap-index.xml"))) {
			if !isOnThisMachine(address) {
				t.Fatalf("%s is not served from the folder", address)
			}
			bodies = append(bodies, bodyAt(t, address))
		}
		if want := []string{"about", "home", "blog", "404", "404"}; !slices.Equal(bodies, want) {
			t.Errorf("for %s the pages are %q", site, bodies)
		}
	}
}

func bodyAt(t *testing.T, address string) string {
	response, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		return fmt.Sprint(response.StatusCode)
	}
	return string(body)
}

func TestASitemapWithoutItsPagesNeedsABaseURL(t *testing.T) {
	dir := folderWith(t, map[string]string{
		"sitemap.xml": urlset("https://shop.test/a?b=1", "https://shop.test/app/c"),
		"local.xml":   urlset("http://localhost:4321/a"),
		"paths.txt":   "/a?b=1\nhttps://shop.test/app/c",
	})
	if got := listed(t, Lister{}, dir+"/sitemap.xml"); !strings.Contains(got, "--base-url https://shop.test") {
		t.Error(got)
	}
	if got := listed(t, Lister{}, dir+"/local.xml"); got != "http://localhost:4321/a" {
		t.Error(got)
	}
	based := Lister{BaseURL: &url.URL{Scheme: "http", Host: "localhost:3000", Path: "/app/"}}
	for _, name := range []string{"sitemap.xml", "paths.txt"} {
		if got := listed(t, based, dir+"/"+name); got != "http://localhost:3000/app/a?b=1 http://localhost:3000/app/c" {
			t.Errorf("%s gives %s", name, got)
		}
	}
}

func FuzzParseSitemap(f *testing.F) {
	f.Add(urlset("https://shop.test/a"))
	f.Add(indexOf("https://shop.test/a.xml"))
	f.Add("https://shop.test/a\nhttps://shop.test//other.test")
	base := &url.URL{Scheme: "http", Host: "localhost:3000"}
	f.Fuzz(func(t *testing.T, text string) {
		file, _ := parseSitemap("sitemap.xml", []byte(text))
		for _, address := range slices.Concat(file.Pages, file.Parts) {
			if moved := moveTo(base, address); !strings.HasPrefix(moved, "http://localhost:3000/") {
				t.Fatalf("%q moves to %q", address, moved)
			}
		}
	})
}
