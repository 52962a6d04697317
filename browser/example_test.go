package browser_test

import (
	"context"
	"fmt"
	"os"

	"sightline/browser"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ExampleAllowHosts() {
	ctx := context.Background()
	chromium := must(browser.Launch(ctx, browser.Options{Path: os.Getenv("SIGHTLINE_BROWSER")}))
	defer chromium.Close()

	policy := must(browser.AllowHosts("localhost:3000"))
	isolated := must(chromium.NewContext(ctx, browser.ContextOptions{Policy: policy}))
	defer isolated.Close()
	_, err := must(isolated.NewTab(ctx)).Navigate(ctx, "http://localhost:4000")
	fmt.Println(browser.CodeOf(err))
	// Output: forbidden
}
