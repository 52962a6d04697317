package browser_test

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/e2e/testkit"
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

func TestRolesAndNamesAgreeWithChromium(t *testing.T) {
	site := testkit.Site(t)
	for page, at := range map[string][2]string{
		"stdtypes": {longPage(t), "h1"}, "swagger": {site + "/swagger.html", ".execute"}, "jquery-ui": {site + "/jquery-ui.html?all", ".ui-dialog"},
	} {
		tab, observer := openTab(t, at[0], at[1])
		agreed, total := 0, 0
		for role := range strings.FieldsSeq("heading link button textbox searchbox combobox listbox option checkbox radio switch slider spinbutton tab menuitem") {
			target, _ := snapshot.ParseTarget(role, "")
			target.Listed = 5000
			found, err := observer.Match(t.Context(), tab, target)
			if err != nil {
				t.Fatal(err)
			}
			// With no such role, the word is taken for a tag.
			for _, ours := range slices.DeleteFunc(found.Elements, func(e snapshot.Element) bool { return found.Hidden || e.Role != role }) {
				handle, err := ours.Document.Element(t.Context(), "refs.element", ours.Ref)
				theirRole, theirName, axErr := handle.Accessibility(t.Context())
				if err = cmp.Or(err, axErr); err != nil {
					t.Fatal(err)
				}
				// The snapshot drops zero-width spaces, which nobody could type into a target.
				total++
				if cmp.Or(chromiumRoles[theirRole], theirRole) == role &&
					scrub.Line(strings.ReplaceAll(theirName, "\u200b", ""), 80) == ours.Name {
					agreed++
				} else {
					t.Logf("%s: ours %s, Chromium's %s %q", page, ours.Label(), theirRole, theirName)
				}
			}
		}
		t.Logf("%s: %d of %d agree", page, agreed, total)
		if total < 40 || agreed*100 < total*98 {
			t.Errorf("%s: %d of %d agree, and 98%% must", page, agreed, total)
		}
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
