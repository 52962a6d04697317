package checking

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestASignedAddressIsRenderedOnce(t *testing.T) {
	t.Parallel()
	var loads atomic.Int32
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fmt.Fprint(w, swatches); r.URL.Path == "/" {
			loads.Add(1)
		}
	}))
	address := testkit.Shared.URL + testkit.Shared.Do(t, "POST", "/v1/screenshot/sign", fields{"url": site}).
		OK().
		String("image_url")
	get := func(tag string) testkit.Reply {
		request, _ := http.NewRequest("GET", address, nil)
		request.Header.Set("If-None-Match", tag)
		return testkit.Send(t, request)
	}
	var all sync.WaitGroup
	for range 5 {
		all.Go(func() { get("") })
	}
	all.Wait()
	if again := get(get("").OK().Header.Get("ETag")); again.Status != http.StatusNotModified || loads.Load() != 1 {
		t.Fatalf("status %d after %d loads", again.Status, loads.Load())
	}
}

func TestRequestsAreBlockedByPatternOrType(t *testing.T) {
	t.Parallel()
	page := `<body style="margin: 0"><img width=50 height=50 src="` + testkit.Site(t) + `/blue.svg?ad=1">`
	for block, blue := range map[string]bool{"font": true, "image": false, "/blue*ad=": false, "/red": true} {
		if got := colourAt(pictureOf(t, fields{"html": page, "block": block}), 35, 35); got == "00f" != blue {
			t.Errorf("with %s blocked, the picture is %s", block, got)
		}
	}
}

func TestAPDFTakesItsPaper(t *testing.T) {
	t.Parallel()
	request := fields{
		"html":      `<style>p {break-after: page}</style><p>a<p>b<p>c<p>d`,
		"format":    "pdf",
		"paper":     "A5",
		"landscape": true,
		"pages":     "2-3",
		"footer":    "{page} <b>",
	}
	pdf := testkit.Shared.Do(t, "POST", "/v1/screenshot", request).OK().Body
	if pages := regexp.MustCompile(`/MediaBox \[0 0 59[456][.\d]* 4[12]\d[.\d]*]`).FindAll(pdf, -1); len(pages) != 2 {
		t.Fatalf("%q", regexp.MustCompile(`/MediaBox.*`).FindAll(pdf, -1))
	}
	for name, value := range map[string]string{"paper": "B12", "pages": "9", "margin": "wide"} {
		testkit.Shared.Do(t, "POST", "/v1/screenshot", fields{"html": "a", "format": "pdf", name: value}).
			Fails("invalid")
	}
}

func TestAnXMLDocumentIsPictured(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/xml")
		fmt.Fprint(w, "<feed><entry>One</entry></feed>")
	}))
	for _, address := range []string{site, testkit.Site(t) + "/blue.svg"} {
		if size := pictureOf(t, fields{"url": address, "full_page": true}).Bounds(); size.Dx() != 1280 {
			t.Error(size)
		}
	}
}

func TestATableNamesItsFiles(t *testing.T) {
	t.Parallel()
	cli, site := testkit.NewCLI(t), serveShop(t).URL
	write(t, cli.Dir, map[string]string{"pages.csv": site + "/login;Order form\n" + site + "/none;Gone"})
	cli.Run("screenshot", "pages.csv", "-o", "out", "--fail", "--server", testkit.Shared.URL).
		Exits(1).
		Has("1 of the pictures", "error status")
	if _, err := os.Stat(filepath.Join(cli.Dir, "out", "order-form.jpg")); err != nil {
		t.Fatal(err)
	}
}
