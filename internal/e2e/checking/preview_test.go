package checking

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"sightline/internal/e2e/testkit"
	"sightline/internal/page/picture"
	"sightline/internal/preview"
)

func pictureOf(t testing.TB, request fields) image.Image {
	t.Helper()
	img, err := picture.Decode(testkit.Shared.Do(t, "POST", "/v1/screenshot", request).OK().Body)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func colourAt(img image.Image, x, y int) string {
	r, g, b, _ := img.At(x, y).RGBA()
	return fmt.Sprintf("%x%x%x", r>>12, g>>12, b>>12)
}

const swatches = `<style>body {margin: 0} p {margin: 0; height: 50px; background: #00f} @media (prefers-color-scheme: dark) {#a {background: #000}}</style>
	<p id=a><p id=b><p id=c onclick="setTimeout(() => { style.background = '#0f0'; id = 'late' }, 900)"><p id=d style="width: 70px">
	<script>if (document.cookie === "seen=1") d.style.background = "#f00"</script>`

func TestAPreviewTakesItsOptions(t *testing.T) {
	t.Parallel()
	img := pictureOf(t, fields{
		"html":         swatches,
		"format":       "png",
		"color_scheme": "dark",
		"hide":         "#b",
		"cookies":      []fields{{"name": "seen", "value": "1"}},
		"steps":        []fields{testkit.Step("click", "#c")},
		"wait":         "#late",
	})
	if got := fmt.Sprint(
		colourAt(img, 9, 25),
		colourAt(img, 9, 75),
		colourAt(img, 9, 125),
		colourAt(img, 9, 175),
	); got != "000fff0f0f00" {
		t.Fatalf("the swatches are %s", got)
	}
	for want, request := range map[string]fields{
		"(70,50)": {"target": "#d", "format": "webp"}, "(320,180)": {"thumbnail": 320}, "(100,100)": {"thumbnail": "100x100", "format": "webp", "mask": "#a"},
	} {
		request["html"] = swatches
		if pictureOf(t, request).Bounds().Max.String() != want {
			t.Errorf("%v is not %s", request, want)
		}
	}
	if status := testkit.Shared.Do(t, "POST", "/v1/screenshot", fields{"url": serveShop(t).URL + "/broken"}).
		OK().
		Header.Get(
		"Sightline-Page-Status",
	); status != "500" {
		t.Fatalf("the status is %q", status)
	}
	testkit.Shared.Do(t, "POST", "/v1/screenshot", fields{"html": swatches, "steps": []fields{testkit.Step("click", "#none")}}).
		Fails("not_found").
		Is("error.step", 0)
}

func TestSeveralSizesComeFromOneLoad(t *testing.T) {
	t.Parallel()
	loads := make(chan string, 9)
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, swatches)
		if r.URL.Path == "/" {
			loads <- r.Header.Get("X-Team")
		}
	}))
	body := testkit.Shared.Do(t, "POST", "/v1/screenshot", fields{"url": site, "viewports": []string{"phone", "500x400"}, "headers": fields{"X-Team": "blue"}}).
		OK().
		Body
	archive, err := zip.NewReader(bytes.NewReader(body), int64(len(body)))
	if err != nil || len(archive.File) != 2 || len(loads) != 1 || <-loads != "blue" {
		t.Fatal(err, len(loads))
	}
	for _, entry := range archive.File {
		file, _ := entry.Open()
		if size, _, err := image.DecodeConfig(
			file,
		); err != nil ||
			entry.Name != fmt.Sprintf("%dx%d.jpg", size.Width, size.Height) {
			t.Fatal(entry.Name, size, err)
		}
	}
}

func TestAPicturePastTheLimitIsRefused(t *testing.T) {
	t.Parallel()
	huge := `<div style="width: 30000px; height: 3000000px; background: linear-gradient(red, blue)">`
	for _, request := range []fields{{"full_page": true}, {"target": "div"}, {"full_page": true, "thumbnail": 100}} {
		request["html"], request["format"] = huge, "png"
		testkit.Shared.Do(t, "POST", "/v1/screenshot", request).Fails("too_large").Has("100 megapixels")
	}
}

func TestASignedAddressNeedsNoTokenUntilItExpires(t *testing.T) {
	t.Parallel()
	get := func(path string) testkit.Reply {
		request, _ := http.NewRequest("GET", testkit.Shared.URL+path, nil)
		return testkit.Send(t, request)
	}
	address := testkit.Shared.Do(t, "POST", "/v1/screenshot/sign", fields{"html": swatches, "thumbnail": 200, "expires_in": "5m"}).
		OK().
		String("image_url")
	// A page of another origin shows it. Its browser is another service's, since no page may reach its own.
	page := testkit.Start(t, nil).Open(t, fields{"html": `<img src="` + testkit.Shared.URL + address + `">`})
	page.Holds("document.images[0].decode().then(() => document.images[0].naturalWidth)", "200")
	get(strings.Replace(address, "200", "201", 1)).Fails("forbidden")
	get(strings.Replace(address, "expires=1", "expires=2", 1)).Fails("forbidden")
	get("/v1/screenshot?request=" + url.QueryEscape(`{"html":"a"}`)).Fails("unauthorized")
	get(
		"/v1/screenshot?" + preview.Sign(testkit.Token, `{"html":"a"}`, time.Now().Add(-time.Second)).Query(),
	).Fails("forbidden").
		Has("expired")
	testkit.Shared.Do(t, "POST", "/v1/screenshot/sign", fields{"html": "a", "headers": fields{"Authorization": "x"}}).
		Fails("invalid")
}

func TestOneFailureDoesNotStopAList(t *testing.T) {
	t.Parallel()
	cli, site := testkit.NewCLI(t), serveShop(t).URL
	list, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).
		NewEncoder().
		String("URL\r\n" + site + "/login\r\n\r\n# dead\r\n" + testkit.FreeAddress(t) + "\r\n " + strings.ToUpper(site) + "/broken?key=1 \r\n")
	write(t, cli.Dir, map[string]string{"urls.txt": list})
	run := cli.Run("screenshot", site+"/login", "--list", "urls.txt", "-o", "out", "--viewports", "phone,tablet", "--json").
		Exits(1).
		Is("results.2.error.code", "load_failed").
		Is("results.3.status", 500).
		Has("3 pictured, 1 failed")
	if saved, _ := os.ReadDir(
		filepath.Join(cli.Dir, "out"),
	); len(saved) != 6 ||
		!strings.HasSuffix(run.String("results.1.paths.0"), "-login-2-375x667.jpg") {
		t.Fatal(saved, run.Text)
	}
	cli.Run("screenshot", site, site, "--quality", "200").Exits(2).Has("quality").Lacks("FAILED")
}
