package browser_test

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/e2e/testkit"
	"sightline/internal/inpage"
	"sightline/snapshot"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func openTab(t testing.TB, address, ready string) (*browser.Tab, *snapshot.Observer) {
	p := testkit.Shared.Open(t, testkit.Fields{"url": address, "source": false})
	p.Do("wait", testkit.Fields{"target": ready})
	s, _ := testkit.Shared.Sessions.Find(p.ID)
	return s.Tab(), s.Observer()
}

func longPage(t testing.TB) string {
	return testkit.Serve(t, http.FileServer(http.Dir(testkit.PythonDocs(t)))) + "/library/stdtypes.html"
}

// Chromium's names for roles that WAI-ARIA calls otherwise.
var chromiumRoles = map[string]string{
	"DisclosureTriangle": "button",
	"ToggleButton":       "button",
	"ComboBoxSelect":     "combobox",
	"doc-noteref":        "link",
	"doc-backlink":       "link",
}

var comparedRoles = strings.Fields(`heading link button textbox searchbox combobox listbox option checkbox radio
	switch slider spinbutton tab menuitem`)

var jsElement = inpage.Func1[int, browser.Element]("refs.element")

// control is a role and a name, as a snapshot gives them.
type control struct{ role, name string }

// ourControls gives what the snapshot lists, by the number that Chromium has for each node.
func ourControls(t *testing.T, tab *browser.Tab, observer *snapshot.Observer, roles ...string) map[int64]control {
	controls := map[int64]control{}
	for _, role := range roles {
		target, err := snapshot.ParseTarget(role, "")
		if err != nil {
			t.Fatal(err)
		}
		target.Listed = 5000
		found, err := observer.Match(t.Context(), tab, target)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range found.Elements {
			// With no such role, the word is taken for a tag.
			if found.Hidden || e.Role != role {
				continue
			}
			handle, err := jsElement(t.Context(), e.Document, e.Ref)
			if err != nil {
				t.Fatal(err)
			}
			controls[handle.NodeNumber()] = control{role, e.Name}
		}
	}
	return controls
}

// chromiumControls gives the same from Chromium's accessibility tree.
func chromiumControls(t *testing.T, tab *browser.Tab) map[int64]control {
	nodes, err := tab.AccessibleNodes(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	controls := map[int64]control{}
	for _, node := range nodes {
		role := cmp.Or(chromiumRoles[node.Role], node.Role)
		// The snapshot drops zero-width spaces, which nobody could type into a target.
		name := scrub.Line(strings.ReplaceAll(node.Name, "\u200b", ""), 80)
		if slices.Contains(comparedRoles, role) {
			controls[node.Number] = control{role, name}
		}
	}
	return controls
}

func TestRolesAndNamesAgreeWithChromium(t *testing.T) {
	site := testkit.Site(t)
	for name, page := range map[string]struct{ address, ready string }{
		"stdtypes":  {longPage(t), "h1"},
		"swagger":   {site + "/swagger.html", ".execute"},
		"jquery-ui": {site + "/jquery-ui.html?all", ".ui-dialog"},
	} {
		t.Run(name, func(t *testing.T) {
			tab, observer := openTab(t, page.address, page.ready)
			ours := ourControls(t, tab, observer, comparedRoles...)
			theirs := chromiumControls(t, tab)

			agreed := 0
			for node, our := range ours {
				if theirs[node] == our {
					agreed++
				} else {
					t.Logf("ours %q, Chromium's %q", our, theirs[node])
				}
			}
			if len(ours) < 40 || agreed*100 < len(ours)*98 {
				t.Errorf("%d of %d agree, and 98%% must", agreed, len(ours))
			}

			// Chromium also lists what only a screen reader can reach. A click tells that from a control that we missed.
			// To Chromium, an anchor with a handler and no address is a link.
			maps.Copy(ours, ourControls(t, tab, observer, "clickable"))
			for node, their := range theirs {
				if _, listed := ours[node]; listed {
					continue
				}
				reached, err := tab.TakesClicks(t.Context(), node)
				if err != nil {
					t.Fatal(err)
				}
				if reached {
					t.Errorf("the snapshot lacks %q", their)
				}
			}
		})
	}
}

// BenchmarkSnapshot reports the time of a snapshot, through the HTTP API, as a share of that of Chromium's own tree.
func BenchmarkSnapshot(b *testing.B) {
	p := testkit.Shared.Open(b, testkit.Fields{"url": longPage(b)})
	s, _ := testkit.Shared.Sessions.Find(p.ID)
	// The accessibility tree gets a tab of its own, because keeping that tree up slows all else on a page.
	other, _ := openTab(b, s.URL(), "h1")
	var whole, window, tree []time.Duration
	timed := func(times *[]time.Duration, work func()) {
		start := time.Now()
		work()
		*times = append(*times, time.Since(start))
	}
	bytes := 0
	for b.Loop() {
		timed(&whole, func() { bytes = len(p.Do("snapshot", testkit.Fields{"max_nodes": 100000}).Text) })
		timed(&window, func() { p.Do("snapshot", nil) })
		timed(&tree, func() {
			if err := other.FullAXTree(b.Context()); err != nil {
				b.Fatal(err)
			}
		})
	}
	median := func(times []time.Duration) float64 { return float64(slices.Sorted(slices.Values(times))[len(times)/2]) }
	b.ReportMetric(median(whole)/median(tree), "whole/axtree")
	b.ReportMetric(median(window)/median(tree), "default/axtree")
	b.ReportMetric(median(tree)/1e6, "axtree-ms")
	b.ReportMetric(float64(bytes), "whole-bytes")
	b.ReportMetric(0, "ns/op")
}
