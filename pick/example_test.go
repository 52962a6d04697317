package pick_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"sightline/browser"
	"sightline/pick"
	"sightline/snapshot"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The three packages work without the service: open a page, read it, and name what is at a point of it.
func Example() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><button id="save" style="width: 200px; height: 80px">Save</button>`)
	}))
	defer site.Close()
	ctx := context.Background()

	chromium := must(browser.Launch(ctx, browser.Options{Path: os.Getenv("SIGHTLINE_BROWSER")}))
	defer chromium.Close()
	isolated := must(chromium.NewContext(ctx, browser.ContextOptions{}))
	defer isolated.Close()
	tab := must(isolated.NewTab(ctx))
	must(tab.Navigate(ctx, site.URL))

	var observer snapshot.Observer
	fmt.Println(must(observer.Text(ctx, tab, nil)))

	picker := pick.New(&observer, nil)
	capture := must(picker.Capture(ctx, tab, 80))
	picked := must(picker.Pick(ctx, tab, pick.Request{CaptureID: capture.ID, Point: &browser.Point{X: 50, Y: 40}}))
	fmt.Println(picked.Elements[0].Role, picked.Elements[0].Selector)
	// Output:
	// Save
	// button #save
}

// With a project's folder, a pick also says where its element was written.
func ExampleNewSources() {
	dir := must(os.MkdirTemp("", "site"))
	defer os.RemoveAll(dir)
	page := []byte("<!doctype html>\n<h1>Shop</h1>\n<button>Save</button>")
	if err := os.WriteFile(filepath.Join(dir, "index.html"), page, 0o600); err != nil {
		panic(err)
	}
	site := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer site.Close()
	ctx := context.Background()

	chromium := must(browser.Launch(ctx, browser.Options{Path: os.Getenv("SIGHTLINE_BROWSER")}))
	defer chromium.Close()
	isolated := must(chromium.NewContext(ctx, browser.ContextOptions{Trace: true}))
	defer isolated.Close()
	tab := must(isolated.NewTab(ctx))
	must(tab.Navigate(ctx, site.URL))

	picker := pick.New(&snapshot.Observer{}, must(pick.NewSources(dir)))
	picked := must(picker.Pick(ctx, tab, pick.Request{Target: `button "Save"`}))
	fmt.Println(picked.Elements[0].Source.Lead())
	// Output: index.html:3:1
}
