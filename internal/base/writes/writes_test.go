package writes

import (
	"bytes"
	"net/http"
	"testing"
)

func TestWhichRequestsAreWrites(t *testing.T) {
	const both = `query Cart { cart { id } } mutation Pay { pay }`
	cases := []struct {
		method, path, body string
		want               bool
	}{
		{"GET", "/orders?query=mutation+testing", "", false},
		{"HEAD", "/orders", "", false},
		{"OPTIONS", "/orders", "", false},
		{"GET", "/graphql?query=%7Bcart%7D", "", false},
		{"GET", "/graphql?query=mutation%7Bpay%7D", "", true},
		{"POST", "/orders", "", true},
		{"PUT", "/graphql", `{"query": "{ cart }"}`, true},
		{"DELETE", "/orders/1", "", true},
		{"POST", "/graphql", `{"query": "{ cart }", "operationName": null, "variables": {}}`, false},
		{"POST", "/graphql", `{"query": "# mutation\nquery { search(text: \"mutation {\") }"}`, false},
		{"POST", "/graphql", `{"query": "fragment F on Cart { id } mutation { pay { ...F } }"}`, true},
		{"POST", "/graphql", `{"query": "` + both + `", "operationName": "Cart"}`, false},
		{"POST", "/graphql", `{"query": "` + both + `", "operationName": "Pay"}`, true},
		{"POST", "/graphql", `{"query": "` + both + `"}`, true},
		{"POST", "/graphql", ` [{"query": "{ a }"}, {"query": "{ b }"}]`, false},
		{"POST", "/graphql", `[{"query": "{ a }"}, {"query": "mutation { b }"}]`, true},
		{"POST", "/graphql", `[]`, true},
		{"POST", "/graphql", `{"extensions": {"persistedQuery": {"sha256Hash": "ab"}}}`, true},
		{"POST", "/sql", `{"query": "DELETE FROM orders"}`, true},
		{"POST", "/saved-searches", `{"name": "Mine", "query": "{ cart }"}`, true},
		{"POST", "/__nextjs_original-stack-frames", "{}", false},
		{"POST", "/orders?next=/__vite", "", true},
	}
	for _, c := range cases {
		request := Request{Method: c.method, URL: "http://app.test" + c.path, Body: []byte(c.body)}
		if got := IsWrite(request); got != c.want {
			t.Errorf("%s %s %s: got %v", c.method, c.path, c.body, got)
		}
	}
}

func FuzzAPostThatPassesHasAQuery(f *testing.F) {
	f.Add([]byte(`{"query": "{ cart }"}`))
	f.Add([]byte(`{"query": "{ a }"}, {"query": "mutation { b }"}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		passes := !IsWrite(Request{Method: http.MethodPost, URL: "http://app.test/", Body: body})
		hasEscapes := bytes.ContainsRune(body, '\\')
		if passes && !hasEscapes && !bytes.Contains(body, []byte(`"query"`)) {
			t.Errorf("%q passes", body)
		}
	})
}
