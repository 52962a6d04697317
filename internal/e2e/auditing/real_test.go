package auditing

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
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

// labelsOf gives the messages of a page's errors in real-errors.txt that have a label.
func labelsOf(t *testing.T, page, label string) []string {
	var messages []string
	for line := range strings.Lines(testdata(t, "audit", "real-errors.txt")) {
		if message, found := strings.CutPrefix(line, label+" "+page+" "); found {
			messages = append(messages, strings.TrimSpace(message))
		}
	}
	return messages
}

func testdata(t *testing.T, folder, name string) string {
	data, err := os.ReadFile(testkit.Path("testdata", folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func evalInto(t *testing.T, p *testkit.Page, expression string, into any) {
	if err := json.Unmarshal([]byte(p.Eval(expression)), into); err != nil {
		t.Fatal(err)
	}
}

func isSureError(issue audit.Issue) bool {
	return issue.Severity != "warning" && issue.Confidence != "low"
}

// Each line of real-errors.txt is an error that a model has looked at and labelled real or false.
// An error with no label fails the test, and so does a real one that is no longer found.
func TestErrorsOnRealPagesAreReal(t *testing.T) {
	open := openReal(t)
	errors := nineInTen(t, "errors are labelled real", 0)
	for _, name := range pagesOr(realPages...) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			service, p := open(t, name)
			reply := p.Do("audit", fields{"ignore": []string{"typo"}})
			if *pictures != "" {
				picture := service.Do(t, "GET", reply.String("image_url"), nil).Body
				write(t, *pictures, strings.ReplaceAll(name, "/", "_")+".jpg", string(picture))
			}

			labelledReal := labelsOf(t, name, "real")
			labelledFalse := labelsOf(t, name, "false")
			var found []string
			for n, issue := range issuesOf(t, reply) {
				if !isSureError(issue) {
					continue
				}
				found = append(found, issue.Message)
				isReal := errors.count(slices.Contains(labelledReal, issue.Message))
				if !isReal && !slices.Contains(labelledFalse, issue.Message) {
					t.Errorf("mend the rule, or look at box %d and label it: %s %s", n+1, name, issue.Message)
				}
			}
			for _, message := range labelledReal {
				if !slices.Contains(found, message) {
					t.Errorf("a real error is no longer found: %s", message)
				}
			}
		})
	}
}

func TestInjectedFaultsAreFound(t *testing.T) {
	script := testdata(t, "clients", "faults.js")
	open := openReal(t)
	faults := nineInTen(t, "faults are found", 60)
	pages := strings.Fields(`clean-blog/dist/post landing-page/dist/index modern-business/dist/index
		modern-business/dist/blog-home modern-business/dist/blog-post modern-business/dist/about
		python/index python/faq/general`)
	for _, name := range pages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, p := open(t, name)
			var kindsByID map[string]string
			evalInto(t, p, script+"; injectFaults()", &kindsByID)
			issues := issuesOf(t, p.Do("audit", nil))

			for id, kind := range kindsByID {
				found := slices.ContainsFunc(issues, func(issue audit.Issue) bool {
					// A box that is cut by what holds it is reported as clipped, and one that is not as overflow.
					sameKind := issue.Kind == kind || (kind == "overflow" && issue.Kind == "clipped")
					return sameKind && holdsOfElement(p, issue, fmt.Sprintf(`!!element.closest("#%s")`, id))
				})
				if !faults.count(found) {
					t.Logf("missed: %s %s %s", name, id, kind)
				}
			}
		})
	}
}

// holdsOfElement evaluates a condition in which element is an issue's.
func holdsOfElement(p *testkit.Page, issue audit.Issue, condition string) bool {
	if issue.Selector == "" {
		return false
	}
	return p.Eval(fmt.Sprintf("((element) => %s)(document.querySelector(%q))", condition, issue.Selector)) == "true"
}

// regression is a mistake of regressions.js, and the kind of issue that names it rightly.
type regression struct{ name, kind string }

// Each mistake is planted on one page. But for the last, the rules were not written against these pages.
var regressionsByPage = map[string][]regression{
	"modern-business/dist/contact": {
		{"faded text", "contrast"},
		{"value in its field's colour", "contrast"},
		{"value missing", "error_text"},
	},
	"sb-admin-2/forgot-password": {
		{"label in its button's colour", "contrast"},
		{"field too flat", "clipped"},
		{"backdrop left behind", "overlap"},
		{"lines too close", "overlap"},
	},
	"clean-blog/dist/about": {
		{"text of a fixed height", "clipped"},
		{"text that does not wrap", "overflow"},
		{"block too wide", "overflow"},
	},
	"sb-admin-2/utilities-border": {
		{"text pulled onto its heading", "overlap"},
		{"bar over the first heading", "overlap"},
		{"icon font lost", "broken_image"},
	},
	"landing-page/dist/index": {
		{"picture stretched", "layout"},
		{"picture lost", "broken_image"},
		{"button too narrow", "clipped"},
	},
}

// nursery is a page in which regressions are planted, one at a time.
type nursery struct {
	page   *testkit.Page
	script string
	// known are the keys of the issues that the page has anyway.
	known []string
}

func newNursery(t *testing.T, p *testkit.Page) nursery {
	var before audit.Report
	if err := json.Unmarshal(
		p.Do("audit", fields{"known": []string{}, "ignore": []string{"typo"}}).Body,
		&before,
	); err != nil {
		t.Fatal(err)
	}
	return nursery{page: p, script: testdata(t, "clients", "regressions.js"), known: before.Keys.New}
}

// plant gives the kinds of the new errors on the element of a regression, in it or around it.
func (n nursery) plant(t *testing.T, name string) (kinds []string, planted bool) {
	defer n.page.Do("navigate", fields{"history": "reload"})
	if n.page.Eval(fmt.Sprintf("%s; (window.planted = regressions()[%q]()) !== undefined", n.script, name)) != "true" {
		return nil, false
	}
	n.page.Eval("planted.decode?.().catch(() => 0) ?? 0")

	const isRelated = "element.contains(planted) || planted.contains(element) || element === planted.previousElementSibling"
	for _, issue := range issuesOf(t, n.page.Do("audit", fields{"known": n.known, "ignore": []string{"typo"}})) {
		if isSureError(issue) && holdsOfElement(n.page, issue, isRelated) {
			kinds = append(kinds, issue.Kind)
		}
	}
	return kinds, true
}

func TestPlantedRegressionsAreCaught(t *testing.T) {
	open := openReal(t)
	if *otherPages != "" {
		measureRegressions(t, open)
		return
	}
	for name, regressions := range regressionsByPage {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, p := open(t, name)
			n := newNursery(t, p)
			for _, r := range regressions {
				kinds, planted := n.plant(t, r.name)
				if !planted {
					t.Errorf("the page has no element for %q", r.name)
				} else if !slices.Contains(kinds, r.kind) {
					t.Errorf("%q should be an error of %s, and gives %v", r.name, r.kind, kinds)
				}
			}
		})
	}
}

// measureRegressions plants every regression on each page that the flags name, wherever there is an element for it.
func measureRegressions(t *testing.T, open func(*testing.T, string) (*testkit.Service, *testkit.Page)) {
	caught := nineInTen(t, "regressions are caught", 10)
	for _, name := range pagesOr() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, p := open(t, name)
			n := newNursery(t, p)
			var names []string
			evalInto(t, p, n.script+"; Object.keys(regressions())", &names)
			for _, regression := range names {
				if kinds, planted := n.plant(t, regression); planted && !caught.count(len(kinds) > 0) {
					t.Logf("missed: %s, %s", name, regression)
				}
			}
		})
	}
}
