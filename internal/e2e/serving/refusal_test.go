//go:build unix

package serving

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"sightline/internal/base/config"
	"sightline/internal/e2e/testkit"
)

// The tests that move much data do not run in parallel, since they would starve the others.

const mib = 1 << 20

// refusal is input past one limit of docs/service.md. Its prepare fills the session up, and returns the call that goes past.
type refusal struct {
	name, code, says string
	prepare          func(t testing.TB, service *testkit.Service, p *testkit.Page) func() testkit.Reply
}

// sending is a case that needs no preparing.
func sending(action string, body any) func(testing.TB, *testkit.Service, *testkit.Page) func() testkit.Reply {
	return func(_ testing.TB, _ *testkit.Service, p *testkit.Page) func() testkit.Reply {
		return func() testkit.Reply { return p.Try(action, body) }
	}
}

func list(entry string, count int) string {
	return "[" + strings.Repeat(entry+",", count-1) + entry + "]"
}

func uploadOf(size int) string {
	return `{"steps":[{"action":"upload","target":"input","files":[{"name":"a.bin","content_base64":"` + strings.Repeat(
		"A",
		size/3*4,
	) + `"}]}]}`
}

// spaces is a body of any length that takes no memory.
type spaces struct{}

func (spaces) Read(into []byte) (int, error) {
	for i := range into {
		into[i] = ' '
	}
	return len(into), nil
}

// streaming sends a body of a size. One that is not declared must be read before it can be refused.
func streaming(
	path string,
	size int64,
	declared bool,
) func(testing.TB, *testkit.Service, *testkit.Page) func() testkit.Reply {
	return func(t testing.TB, service *testkit.Service, p *testkit.Page) func() testkit.Reply {
		return func() testkit.Reply {
			request, _ := http.NewRequest(
				"POST",
				service.URL+strings.Replace(path, "ID", p.ID, 1),
				io.LimitReader(spaces{}, size),
			)
			request.Header.Set("Authorization", "Bearer "+testkit.Token)
			if declared {
				request.ContentLength = size
			}
			return testkit.Send(t, request)
		}
	}
}

func aliasedCheck() string {
	return "html: &a " + strings.Repeat(
		"x",
		100_000,
	) + "\nsteps:\n  - action: mock\n    url: /api\n    body: " + list(
		"*a",
		30_000,
	) + "\n"
}

func refusals() []refusal {
	evaluating := func(expression string) func(testing.TB, *testkit.Service, *testkit.Page) func() testkit.Reply {
		return sending("evaluate", fields{"expression": expression})
	}
	return []refusal{
		{"a plain body", "too_large", "1 MiB", streaming("/v1/sessions/ID/snapshot", mib+1, true)},
		{"a body with files", "too_large", "64 MiB", streaming("/v1/sessions/ID/steps", 64*mib+1, true)},
		{"a body of no declared length", "too_large", "64 MiB", streaming("/v1/sessions/ID/steps", 64*mib+1, false)},
		{"a body over MCP", "too_large", "64 MiB", streaming("/mcp", 64*mib+1, true)},
		{
			"a large body that only mentions files",
			"too_large",
			"1 MiB",
			sending(
				"steps",
				fields{"steps": []fields{step("fill", "content_base64", "text", strings.Repeat("x", 2*mib))}},
			),
		},
		{"1 MiB of empty steps", "invalid", "at most 100", sending("steps", `{"steps":`+list("{}", 340_000)+"}")},
		{
			"9 MB of empty steps",
			"invalid",
			"at most 100",
			sending("steps", `{"steps":`+list("{}", 3_000_000)+`,"content_base64":""}`),
		},
		{
			"9 MB of empty files",
			"too_large",
			"too many entries",
			sending("steps", `{"steps":[{"action":"upload","files":`+list("{}", 3_000_000)+"}]}"),
		},
		{
			"a check's steps",
			"invalid",
			"at most 1000",
			func(t testing.TB, service *testkit.Service, _ *testkit.Page) func() testkit.Reply {
				return func() testkit.Reply { return service.Do(t, "POST", "/v1/check", `{"steps":`+list("{}", 340_000)+"}") }
			},
		},
		{"a step's time", "invalid", "timeout_ms", sending("wait", fields{"text": "Hello", "timeout_ms": 15_001})},
		{"a value of 200 MB", "too_large", "4 MiB", evaluating(`"x".repeat(2e8)`)},
		{"a value with 200 MB inside", "too_large", "4 MiB", evaluating(`({list: Array(200).fill("x".repeat(1e6))})`)},
		{"a value from statements", "too_large", "4 MiB", evaluating(`const text = "x".repeat(2e7); text`)},
		{"tabs", "conflict", "20 tabs", func(_ testing.TB, _ *testkit.Service, p *testkit.Page) func() testkit.Reply {
			for range 19 {
				p.Do("tabs", fields{"open": "about:blank"})
			}
			return func() testkit.Reply { return p.Try("tabs", fields{"open": "about:blank"}) }
		}},
		{
			"mocks",
			"too_large",
			"1000 mocks",
			func(_ testing.TB, _ *testkit.Service, p *testkit.Page) func() testkit.Reply {
				for batch := range 10 {
					var mocks []fields
					for i := range 100 {
						mocks = append(
							mocks,
							step("mock", "", "url", fmt.Sprintf("/api/%d/%d", batch, i), "status", 204),
						)
					}
					p.Steps(mocks...).OK()
				}
				return func() testkit.Reply { return p.Steps(step("mock", "", "url", "/one-more", "status", 204)) }
			},
		},
		{
			"captures",
			"not_found",
			"last 8",
			func(_ testing.TB, _ *testkit.Service, p *testkit.Page) func() testkit.Reply {
				first := p.Do("capture", nil).String("capture_id")
				for range 8 {
					p.Do("capture", nil)
				}
				return func() testkit.Reply {
					return p.Try("pick", fields{"capture_id": first, "point": fields{"x": 5, "y": 5}})
				}
			},
		},
		{
			"a download",
			"load_failed",
			"256 MiB",
			func(t testing.TB, service *testkit.Service, p *testkit.Page) func() testkit.Reply {
				p.Do(
					"navigate",
					fields{"url": testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
						w.Header().Set("Content-Disposition", "attachment")
						w.Header().Set("Content-Length", strconv.Itoa(256*mib+1))
						_, _ = io.CopyN(w, spaces{}, 256*mib+1)
					}))},
				)
				var listed testkit.Reply
				testkit.Eventually(t, "the download ended", func() bool {
					listed = service.Do(t, "GET", "/v1/sessions/"+p.ID+"/downloads", nil)
					return listed.Get("downloads.0.state") == "canceled"
				})
				return func() testkit.Reply { return service.Do(t, "GET", listed.String("downloads.0.download_url"), nil) }
			},
		},
		{
			"sessions",
			"busy",
			"--max-sessions",
			func(t testing.TB, service *testkit.Service, _ *testkit.Page) func() testkit.Reply {
				return func() testkit.Reply { return service.Do(t, "POST", "/v1/sessions", nil) }
			},
		},
	}
}

const refusingPage = `<p>Hello</p><input type=file onchange="document.title = files[0].size">`

func TestInputPastEveryLimitIsRefusedAndTheSessionGoesOn(t *testing.T) {
	service := testkit.Start(t, func(s *config.Settings) { s.MaxSessions = 1 })
	for _, c := range refusals() {
		t.Run(c.name, func(t *testing.T) {
			p := service.Open(t, fields{"html": refusingPage})
			c.prepare(t, service, p)().Fails(c.code).Has(c.says)
			p.Holds("1 + 1", "2")
		})
	}
}

func TestACheckFileCannotGrowThroughAliases(t *testing.T) {
	t.Parallel()
	cli := testkit.NewCLI(t)
	if err := os.WriteFile(filepath.Join(cli.Dir, "big.yaml"), []byte(aliasedCheck()), 0o600); err != nil {
		t.Fatal(err)
	}
	cli.Run("check", "big.yaml").Exits(2).Has("once its aliases are unfolded")
}

func TestAnUploadAtTheLimitArrives(t *testing.T) {
	p := testkit.Shared.Open(t, fields{"html": refusingPage})
	p.Do("steps", uploadOf(45*mib))
	p.Holds("document.title", `"47185920"`)
}

// hugePages each put a huge text where a reply would repeat it.
var hugePages = map[string]string{
	"a title":    `document.title = huge`,
	"a label":    `button.ariaLabel = huge`,
	"a text":     `button.append(Object.assign(document.createElement("span"), {hidden: true, textContent: huge}))`,
	"a link":     `link.href = "data:," + huge`,
	"a class":    `button.className = huge`,
	"an error":   `setTimeout(() => { throw new Error(huge) })`,
	"a fragment": `try { location.hash = huge.slice(0, 1e6) } catch {}`,
}

func useHugePage(t testing.TB, service *testkit.Service, size, script string) {
	p := service.Open(
		t,
		fields{
			"html": `<button id=button>Save</button><a id=link>More</a><script>const huge = "x".repeat(` + size + ");" + script + "</script>",
		},
	)
	for _, reply := range []testkit.Reply{p.First, p.Do("snapshot", nil), p.Do("read", nil), p.Do("tabs", nil), p.Do("pick", fields{"target": "#button"})} {
		if len(reply.Body) > 100_000 {
			t.Fatalf("a reply has %d bytes: %.200s", len(reply.Body), reply.Body)
		}
	}
}

func TestHugeTextInAPageStaysThere(t *testing.T) {
	for name, script := range hugePages {
		t.Run(name, func(t *testing.T) { useHugePage(t, testkit.Shared, "2e6", script) })
	}
}

func TestWhateverStorageExportsOpenLoads(t *testing.T) {
	site := strings.Replace(testkit.Site(t), "127.0.0.1", "localhost", 1) + "/status/200"
	p := testkit.Shared.Open(t, fields{"url": site})
	p.Eval(`localStorage.big = "é\n".repeat(1e6); localStorage[""] = "\0";
		for (let i = 0; i < 3000; i++) localStorage["key " + i] = i;
		for (const cookie of ["nameless", "__Host-id=1; Secure; Path=/", "__Secure-id=2; Secure; SameSite=None", "part=3; Secure; Partitioned", "empty=", "é=ü"]) document.cookie = cookie`)
	const digest = `[localStorage.length, localStorage.big.length, localStorage[""], document.cookie.split("; ").sort()]`
	saved := p.Do("storage", nil).Get("storage_state")
	testkit.Shared.Open(t, fields{"url": site, "storage_state": saved}).Holds(digest, p.Eval(digest))
}
