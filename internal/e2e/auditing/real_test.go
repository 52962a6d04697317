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

var pictures = flag.String("pictures", "", "folder in which to save each real page's audit, to label its errors")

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
	manual := testkit.Serve(t, mux)
	service := testkit.Start(t, func(s *config.Settings) { s.AllowHosts = strings.ReplaceAll(site+","+manual, "http://", "") })
	return func(t *testing.T, name string) (*testkit.Service, *testkit.Page) {
		address := site + "/node_modules/startbootstrap-" + name + ".html"
		if strings.HasPrefix(name, "python/") {
			address = manual + "/" + name + ".html"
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
func TestErrorsOnRealPagesAreReal(t *testing.T) {
	labels, _ := os.ReadFile(testkit.Path("testdata", "audit", "real-errors.txt"))
	open, errors := openReal(t), nineInTen(t, "errors are labelled real", 1)
	for _, name := range realPages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			service, p := open(t, name)
			reply := p.Do("audit", fields{"kinds": slices.DeleteFunc(slices.Clone(audit.Kinds), func(kind string) bool { return kind == "typo" })})
			if *pictures != "" {
				_ = os.WriteFile(filepath.Join(*pictures, strings.ReplaceAll(name, "/", "_")+".jpg"), service.Do(t, "GET", reply.String("image_url"), nil).Body, 0o600)
			}
			for n, issue := range issuesOf(t, reply) {
				if issue.Severity == "warning" || issue.Confidence == "low" {
					continue
				}
				if !errors.count(strings.Contains(string(labels), fmt.Sprintf("real %s %s\n", name, issue.Message))) {
					t.Logf("not labelled real: %s %s (box %d)", name, issue.Message, n+1)
				}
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
					return sameKind && issue.Selector != "" && p.Eval(fmt.Sprintf(`!!document.querySelector(%q)?.closest("#%s")`, issue.Selector, id)) == "true"
				})) {
					t.Logf("missed: %s %s %s", name, id, kind)
				}
			}
		})
	}
}
