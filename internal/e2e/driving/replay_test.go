package driving

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestAnExportedHARIsReplayedWithoutItsServer(t *testing.T) {
	var served atomic.Int32
	api := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "content-type")
		w.Header().Set("Access-Control-Expose-Headers", "X-Count")
		w.Header().Set("Content-Type", "text/plain; charset=ISO-8859-1")
		if r.Method != http.MethodOptions {
			w.Header().Set("X-Count", fmt.Sprint(served.Add(1)))
			posted, _ := io.ReadAll(r.Body)
			fmt.Fprintf(w, "\xe4%d", len(posted))
		}
	}))
	p := testkit.Shared.Open(t, fields{"html": `<script>
		async function ask(path, query) {
			const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ query, token: "a1" }) };
			const answer = await fetch("` + api + `" + path, query ? post : {});
			const charset = answer.headers.get("Content-Type").split("charset=")[1];
			return answer.headers.get("X-Count") + new TextDecoder(charset).decode(await answer.arrayBuffer());
		}
		const all = async () => [await ask("/städte"), await ask("/gql", "{a}"), await ask("/gql", "{bc}"), await ask("/städte")].join(" ");
	</script>`})
	const answers = `"1ä0 2ä28 3ä29 4ä0"`
	p.Holds("all()", answers)

	var archive fields
	if err := json.Unmarshal(p.Do("har", fields{"filter": api}).Body, &archive); err != nil {
		t.Fatal(err)
	}
	p.Act("mock", "", "har", archive).Has("4 request(s)")
	p.Holds("all()", answers)
	p.Act("evaluate", "", "expression", `ask("/gql", "{other}").catch(() => "failed")`).
		Has(`"failed"`, "no answer to POST "+api+"/gql, so it was aborted", "differs in query")
	p.Act("evaluate", "", "expression", `ask("/new")`).
		Has(`"5ä0"`, "no answer to GET "+api+"/new, so it went to the server")

	p.Act("mock", "", "url", "/städte", "body", "mocked")
	p.Holds(`ask("/städte")`, `"nullmocked"`)
	p.Act("mock", "", "url", "/st%C3%A4dte", "reset", true).Has("removed 1")
}
