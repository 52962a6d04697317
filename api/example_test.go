package api_test

import (
	"context"
	"fmt"
	"net/http"

	"sightline/api"
	"sightline/browser"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Open a page, run steps in it, and tell an error by its code.
func ExampleServer_Call() {
	type fields = map[string]any
	ctx := context.Background()
	server := must(api.Start(ctx, api.Options{}))
	defer server.Close()

	must(server.Call(ctx, "open", "mine", fields{"html": `<button onclick="this.after('Saved')">Save</button>`}))
	reply := must(
		server.Call(ctx, "steps", "mine", fields{"steps": []fields{{"action": "click", "target": `button "Save"`}}}),
	)
	fmt.Println(reply.Text)

	_, err := server.Call(
		ctx,
		"steps",
		"mine",
		fields{"steps": []fields{{"action": "click", "target": `button "Delete"`}}},
	)
	fmt.Println(browser.CodeOf(err))
	// Output:
	// click button "Save"
	//   button "Save" [ref=e1]
	// + text "Saved"
	// not_found
}

// The embedded server answers HTTP and MCP clients, and shows the workbench.
func ExampleStart() {
	server := must(api.Start(context.Background(), api.Options{Flags: []string{"--max-sessions=4"}}))
	defer server.Close()

	request := must(http.NewRequest(http.MethodGet, server.URL+"/v1/annotations", nil))
	request.Header.Set("Authorization", "Bearer "+server.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	fmt.Println(response.Status)
	// Output: 200 OK
}
