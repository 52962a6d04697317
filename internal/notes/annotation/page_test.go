package annotation

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"sightline/internal/base/scrub"
	"sightline/internal/page/source/project"
)

func TestWhichAddressesAreOnePage(t *testing.T) {
	groups := [][]string{
		{"", "/", "/index.html", "/#top", "/#/", "/?utm_source=mail"},
		{"/docs", "/docs/", "/docs/index.htm"},
		{"/#/orders/7", "/index.html#!/orders/7/"},
		{"/#/orders/8"},
		{"/?tab=2&sort=up", "/?sort=up&tab=2"},
		{"/?tab=3&token=a", "/?tab=3&token=b"},
	}
	owners := map[string]int{}
	for i, group := range groups {
		for _, rest := range group {
			owners[PageID(project.Site{Origin: "https://shop.test"}, "https://shop.test"+rest)] = i
		}
		if len(owners) != i+1 {
			t.Fatalf("%q are not one new page", group)
		}
	}
}

func TestARouteKeepsNoSecret(t *testing.T) {
	for address, want := range map[string]string{
		"http://u:p@a.test/?tab=2#/orders/7":                    "http://a.test/?tab=2#/orders/7",
		"http://a.test/?code=abc&apiKey=k&q=tea":                "http://a.test/?code=[redacted]&apiKey=[redacted]&q=tea",
		"http://a.test/#access_token=abc&tab=1":                 "http://a.test/#access_token=[redacted]&tab=1",
		"http://a.test/#/reset/0123456789abcdef01234567?pin=12": "http://a.test/#/reset/[redacted]?pin=[redacted]",
		"http://a.test/?next=%2Fin%3Fpassword%3Dx":              "http://a.test/?next=[redacted]",
	} {
		if got := scrub.Route(address); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFormat1MovesToProjects(t *testing.T) {
	dir := t.TempDir()
	sample := filepath.Join("..", "..", "..", "testdata", "promises", "stored-1", "data")
	if err := os.CopyFS(dir, os.DirFS(sample)); err != nil {
		t.Fatal(err)
	}
	old, err := sql.Open("sqlite", filepath.Join(dir, FileName))
	if err == nil {
		_, err = old.Exec("INSERT INTO sites VALUES ('http://localhost:3000', '/srv/blog', 'person', 'codex')")
		_ = old.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	s, err := OpenStore(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	// The file is served on another port now, and as the folder's own page.
	site := project.Site{Origin: "http://127.0.0.1:9", Server: "/srv/shop", Static: true}
	byPlace, _, _ := s.List(t.Context(), OnPage(site, "http://127.0.0.1:9/"))
	byOldID, _, _ := s.List(t.Context(), Filter{PageIDs: []string{"page-c282424c5f"}, Projects: []string{"/srv/shop"}})
	links, _ := s.Links(t.Context())
	consent, _ := s.Consent(t.Context(), "/srv/blog", "http://127.0.0.1:3001/")
	if len(byPlace) != 4 || len(byOldID) != 4 {
		t.Errorf("%d notes by their place, and %d by their id", len(byPlace), len(byOldID))
	}
	if len(links) != 2 || links[0].Root.Dir != "/srv/shop" {
		t.Errorf("the links are %+v", links)
	}
	if consent.Agent != "codex" {
		t.Errorf("the consent is %+v", consent)
	}
}
