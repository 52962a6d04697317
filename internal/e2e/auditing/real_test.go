package auditing

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"sightline/internal/base/config"
	"sightline/internal/e2e/testkit"
	"sightline/internal/page/audit"
)

var (
	pictures   = flag.String("pictures", "", "folder in which to save each real page's audit, to label its errors")
	otherRoot  = flag.String("root", "", "folder with other pages to measure on")
	otherPages = flag.String("pages", "", "those pages, as paths in the folder with commas between")
)

// pagesOr gives the pages that the flags name, or else the usual ones.
func pagesOr(usual ...string) []string {
	if *otherPages == "" {
		return usual
	}
	return strings.Split(*otherPages, ",")
}

var realPages = strings.Fields(`
	clean-blog/dist/index clean-blog/dist/post clean-blog/dist/contact landing-page/dist/index
	modern-business/dist/index modern-business/dist/pricing modern-business/dist/blog-home modern-business/dist/faq modern-business/dist/blog-post modern-business/dist/about
	sb-admin-2/index sb-admin-2/cards sb-admin-2/tables sb-admin-2/login sb-admin-2/utilities-other
	python/index python/tutorial/classes python/library/json python/faq/general swagger`)

// openReal opens pages with no way out of this machine, since the themes link to CDNs.
func openReal(t *testing.T) func(t *testing.T, name string) (*testkit.Service, *testkit.Page) {
	site := testkit.Site(t)
	mux := http.NewServeMux()
	mux.Handle("/python/", http.StripPrefix("/python/", http.FileServer(http.Dir(testkit.PythonDocs(t)))))
	if *otherRoot != "" {
		mux.Handle("/", http.FileServer(http.Dir(*otherRoot)))
	}
	manual := testkit.Serve(t, mux)
	service := testkit.Start(
		t,
		func(s *config.Settings) { s.AllowHosts = strings.ReplaceAll(site+","+manual, "http://", "") },
	)
	return func(t *testing.T, name string) (*testkit.Service, *testkit.Page) {
		address := site + "/node_modules/startbootstrap-" + name + ".html"
		if strings.HasPrefix(name, "python/") {
			address = manual + "/" + name + ".html"
		} else if strings.HasSuffix(name, ".html") {
			address = manual + "/" + name
		} else if name == "swagger" {
			address = site + "/swagger.html"
		}
		p := service.Open(t, fields{"url": address, "source": false})
		p.Do("wait", fields{"target": "h1,h2"})
		return service, p
	}
}

type tally struct{ right, total atomic.Int32 }

// nineInTen fails a test unless, once its subtests are over, they have counted enough cases and nine in ten were right.
func nineInTen(t *testing.T, what string, fewest int32) *tally {
	var cases tally
	t.Cleanup(func() {
		right, total := cases.right.Load(), cases.total.Load()
		t.Logf("%d of %d %s", right, total, what)
		if total < fewest || right*10 < total*9 {
			t.Fail()
		}
	})
	return &cases
}

func (c *tally) count(right bool) bool {
	c.total.Add(1)
	if right {
		c.right.Add(1)
	}
	return right
}

// Each line of real-errors.txt is an error that a model has looked at and labelled real or false.
// An error that has no label fails the test, so a new false alarm cannot hide among the real ones.
func TestErrorsOnRealPagesAreReal(t *testing.T) {
	labels, _ := os.ReadFile(testkit.Path("testdata", "audit", "real-errors.txt"))
	open, errors := openReal(t), nineInTen(t, "errors are labelled real", 0)
	for _, name := range pagesOr(realPages...) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			service, p := open(t, name)
			reply := p.Do(
				"audit",
				fields{
					"kinds": slices.DeleteFunc(
						slices.Clone(audit.Kinds),
						func(kind string) bool { return kind == "typo" || kind == "accessibility" },
					),
				},
			)
			if *pictures != "" {
				_ = os.WriteFile(
					filepath.Join(*pictures, strings.ReplaceAll(name, "/", "_")+".jpg"),
					service.Do(t, "GET", reply.String("image_url"), nil).Body,
					0o600,
				)
			}
			found := 0
			for n, issue := range issuesOf(t, reply) {
				if issue.Severity == "warning" || issue.Confidence == "low" {
					continue
				}
				labelled := func(label string) bool {
					return strings.Contains(string(labels), fmt.Sprintf("\n%s %s %s\n", label, name, issue.Message))
				}
				if errors.count(labelled("real")) {
					found++
				} else if !labelled("false") {
					t.Errorf("mend the rule, or look at box %d and label it: %s %s", n+1, name, issue.Message)
				}
			}
			if known := strings.Count(string(labels), "\nreal "+name+" "); found*2 < known {
				t.Errorf("only %d of the page's %d real errors are still found", found, known)
			}
		})
	}
}

func TestInjectedFaultsAreFound(t *testing.T) {
	script, _ := os.ReadFile(testkit.Path("testdata", "clients", "faults.js"))
	open, faults := openReal(t), nineInTen(t, "faults are found", 60)
	for _, name := range []string{realPages[1], realPages[3], realPages[4], realPages[6], realPages[8], realPages[9], realPages[15], realPages[18]} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, p := open(t, name)
			var injected map[string]string
			_ = json.Unmarshal([]byte(p.Eval(string(script)+"; injectFaults()")), &injected)
			issues := issuesOf(t, p.Do("audit", nil))
			for id, kind := range injected {
				if !faults.count(slices.ContainsFunc(issues, func(issue audit.Issue) bool {
					// A box that is cut by what holds it is reported as clipped, and one that is not as overflow.
					sameKind := issue.Kind == kind || kind == "overflow" && issue.Kind == "clipped"
					return sameKind && issue.Selector != "" &&
						p.Eval(
							fmt.Sprintf(`!!document.querySelector(%q)?.closest("#%s")`, issue.Selector, id),
						) == "true"
				})) {
					t.Logf("missed: %s %s %s", name, id, kind)
				}
			}
		})
	}
}

// A regression counts as caught if the audit has a new error on its element, in it or around it.
func TestPlantedRegressionsAreCaught(t *testing.T) {
	script, _ := os.ReadFile(testkit.Path("testdata", "clients", "regressions.js"))
	open, caught := openReal(t), nineInTen(t, "regressions are caught", 10)
	for _, name := range pagesOr(realPages[3]) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, p := open(t, name)
			var before audit.Report
			var kinds []string
			_ = json.Unmarshal(p.Do("audit", fields{"known": []string{}, "ignore": []string{"typo"}}).Body, &before)
			_ = json.Unmarshal([]byte(p.Eval(string(script)+"; Object.keys(regressions())")), &kinds)
			for _, kind := range kinds {
				if p.Eval(
					fmt.Sprintf("%s; (window.planted = regressions()[%q]()) !== undefined", script, kind),
				) != "true" {
					continue
				}
				if kind == "picture lost" {
					p.Eval("planted.decode().catch(() => 0)")
				}
				reply := p.Do("audit", fields{"known": before.Keys.New, "ignore": []string{"typo"}})
				if !caught.count(slices.ContainsFunc(issuesOf(t, reply), func(issue audit.Issue) bool {
					related := fmt.Sprintf(
						"((at) => at.contains(planted) || planted.contains(at) || at === planted.previousElementSibling)(document.querySelector(%q))",
						issue.Selector,
					)
					return issue.Severity != "warning" && issue.Selector != "" && p.Eval(related) == "true"
				})) {
					t.Logf("missed: %s, %s: %s", name, kind, reply.String("summary"))
				}
				p.Do("navigate", fields{"history": "reload"})
			}
		})
	}
}
