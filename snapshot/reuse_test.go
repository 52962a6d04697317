package snapshot

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"testing"

	"github.com/go-json-experiment/json"

	"sightline/browser"
)

// changingPage is testdata/pages/changing.html in a browser.
type changingPage struct {
	*testing.T
	Observer
	tab *browser.Tab
}

func (p *changingPage) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *changingPage) eval(expression string) []byte {
	d, err := p.tab.Document(p.Context())
	p.must(err)
	value, err := d.Evaluate(p.Context(), expression, nil)
	p.must(err)
	return value
}

func (p *changingPage) take(options Options) *Snapshot {
	taken, err := p.Take(p.Context(), p.tab, options)
	p.must(err)
	return taken
}

// change makes one change, by script or as a person would, and names it.
func (p *changingPage) change(random *rand.Rand) string {
	switch kind := random.IntN(50); {
	case kind == 0:
		p.must(p.tab.Context().Resize(p.Context(), browser.Size{Width: 900 + 380*random.IntN(2), Height: 720}))
		return "resize"
	case kind == 1:
		p.must(
			p.tab.Context().
				SetConditions(p.Context(), browser.Conditions{ColorScheme: []string{"light", "dark"}[random.IntN(2)]}),
		)
		return "colour scheme"
	case kind < 8:
		var at browser.Point
		p.must(json.Unmarshal(p.eval("placeToPointAt()"), &at))
		p.must(p.tab.Hover(p.Context(), at, 0))
		return "hover"
	}
	return string(p.eval("change()"))
}

// disagreement is how a walk that reuses parts differs from a full one, or "".
func (p *changingPage) disagreement(options Options) string {
	fullWalk := Options{afresh: true, Unseen: true}
	if len(diff(p.take(options), p.take(fullWalk))) == 0 {
		return ""
	}
	for {
		// The browser moves :hover by itself some time after a change, so the page must be seen to hold still.
		before := p.take(fullWalk)
		reused := p.take(options)
		after := p.take(fullWalk)
		if len(diff(reused, after)) == 0 {
			return ""
		}
		if len(diff(before, after)) == 0 {
			return fmt.Sprintf("%+v", diff(reused, after))
		}
	}
}

// sent is how many nodes the page sends for a walk.
func (p *changingPage) sent() int {
	d, err := p.tab.Document(p.Context())
	p.must(err)
	w, err := jsCollect(p.Context(), &p.Observer, d, walkRequest{Lines: MostLines, Held: p.editions[d].number})
	p.must(err)
	return len(w.Nodes)
}

// SIGHTLINE_SEEDS tries more pages than the usual two.
func TestAWalkThatReusesPartsEqualsAFullOne(t *testing.T) {
	const rounds = 100
	chromium, err := browser.Launch(t.Context(), browser.Options{Path: os.Getenv("SIGHTLINE_BROWSER")})
	if err != nil {
		t.Fatal(err)
	}
	defer chromium.Close()
	site := httptest.NewServer(http.FileServer(http.Dir("../testdata/pages")))
	defer site.Close()
	seeds, _ := strconv.Atoi(os.Getenv("SIGHTLINE_SEEDS"))
	for seed := range max(seeds, 2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p, random := &changingPage{T: t}, rand.New(rand.NewPCG(uint64(seed), 0))
			isolated, err := chromium.NewContext(t.Context(), browser.ContextOptions{})
			p.must(err)
			defer isolated.Close()
			p.tab, err = isolated.NewTab(t.Context())
			p.must(err)
			_, err = p.tab.Navigate(t.Context(), fmt.Sprint(site.URL, "/changing.html?seed=", seed))
			p.must(err)
			p.eval(
				`document.readyState === "complete" || new Promise((loaded) => addEventListener("load", () => loaded(true)))`,
			)

			first := p.take(Options{})
			if all, sent := len(p.editions[first.Document].nodes), p.sent(); all == 0 || sent > all*3/4 {
				t.Fatalf("a page that has not changed sent %d nodes of %d, so little is reused", sent, all)
			}
			var history []string
			reusing := 0
			for range rounds {
				last := p.editions[first.Document].number
				for range 1 + random.IntN(3) {
					history = append(history, p.change(random))
				}
				if wrong := p.disagreement(Options{Unseen: random.IntN(2) == 0}); wrong != "" {
					t.Fatalf("after %s, a full walk differs by %s", history, wrong)
				}
				if p.editions[first.Document].number != last {
					reusing++
				}
			}
			if reusing < rounds/2 {
				t.Fatalf("only %d rounds of %d reused parts", reusing, rounds)
			}
		})
	}
}
