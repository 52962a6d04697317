package auditing

import (
	"encoding/json"
	"testing"

	"sightline/internal/e2e/testkit"
	"sightline/internal/page/audit"
)

func TestDefectsThatNoLineOfTextShows(t *testing.T) {
	t.Parallel()
	p := open(t, "audit-hidden.html")
	wantExactly(
		t,
		p.Do("audit", nil),
		"overlap #bar",
		"contrast #white",
		"contrast #grey",
		"clipped #narrow",
		"clipped #flat",
		"overlap #cramped",
		"overlap #caption",
		"clipped #panes",
		"layout #avatar",
		"broken_image #icon",
		"broken_image #spelt",
		"overflow #prices",
		"overlap #faded",
		"overlap #clear",
	)
	p.Holds("scrollY", "0")
	p.Eval("scrollTo(0, 600)")
	p.Do("audit", fields{"kinds": []string{"overlap"}}).Has("covered by #bar")
}

func TestDesignsThatLookLikeThoseDefects(t *testing.T) {
	t.Parallel()
	p := open(t, "audit-meant.html")
	wantExactly(t, p.Do("audit", nil))
	p.Eval("scrollTo(0, 150)")
	wantExactly(t, p.Do("audit", nil))
	p.Eval("document.querySelector('[rel=stylesheet]').remove()")
	p.Do("audit", nil).Has(`the style sheet for "fa-" classes is missing`)
}

func TestASweepWaitsForAChartToBeDrawnAgain(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(t, fields{"html": `<p>Loaves sold<div id=chart></div><script>let timer;
		const draw = () => chart.innerHTML = '<div style="height:80px;background:teal;width:' + chart.offsetWidth + 'px"></div>';
		draw(); onresize = () => { clearTimeout(timer); timer = setTimeout(draw, 200) }</script>`})
	wantExactly(t, p.Do("audit", fields{"widths": "400..600"}))
}

func TestAWideTableIsOneIssueOfASweep(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(
		t,
		fields{
			"html": `<body style="margin:0"><div style="width:80%;border:1px solid"><table id=wide style="width:500px;border:1px solid"><tr><td>Loaf<td align=right>3.20</table></div>`,
		},
	)
	wantExactly(t, p.Do("audit", fields{"widths": "400..700"}), "overflow #wide 400..616")
}

func TestThePictureShowsIssuesFarDownAndLeavesThemUncovered(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(t, fields{"html": `<p>Top<div style="height:6000px"></div>
		<p style="width:60px;margin-left:100px;white-space:nowrap;overflow:hidden;background:#0f0;padding:4px">Cut off far down</p><div style="height:900px"></div>`})
	for _, request := range []fields{nil, {"widths": "400..480"}} {
		shown := testkit.Shared.Do(t, "GET", p.Do("audit", request).String("image_url"), nil).Picture()
		green, size := 0, shown.Bounds().Size()
		for i := range size.X * size.Y {
			if r, g, b, _ := shown.At(i%size.X, i/size.X).RGBA(); g > 0xc000 && r < 0x6000 && b < 0x6000 {
				green++
			}
		}
		// The box has 68 by 26 pixels, of which the letters take about a tenth.
		if green < 1400 || size.Y > 1200 {
			t.Errorf("with %v, the picture is %v, and shows %d pixels of the box", request, size, green)
		}
	}
}

func TestAnAcceptedContrastIssueHidesNoWorseOne(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(t, fields{"html": `<style>p { color: #fff; padding: 8px }</style>
		<p style="background:linear-gradient(#1a7fd8,#1a7fd0)">A little short of the limit
		<p id=faded style="background:linear-gradient(#223,#224)">The team
		<p id=lost style="background:linear-gradient(#223,#224)">Create an account`})
	var before audit.Report
	if err := json.Unmarshal(
		p.Do("audit", fields{"known": []string{}}).Body,
		&before,
	); err != nil ||
		len(before.Keys.New) != 1 {
		t.Fatalf("the page should start with one issue: %+v, %v", before.Keys, err)
	}
	p.Eval(`faded.style.color = "#fff4"; lost.style.background = "linear-gradient(#fff,#fafafa)"`)
	reply := p.Do("audit", fields{"known": before.Keys.New})
	wantExactly(t, reply, "contrast #faded", "contrast #lost")
	reply.Has("#ffffff text can hardly be seen")
}

func TestTextIsCutOffWhereAnInlineElementStarts(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(
		t,
		fields{"html": `<style>div { width: 200px; height: 20px; font: 16px/20px sans-serif; overflow: hidden }</style>
		<div id=cut>You will fall in <em style="white-space:nowrap">love with our blends</em> at once</div>
		<div id=folded>Free delivery<p>The panel opens on a click.</div>
		<div id=caption>Rye loaf<br>It shows under the pointer.</div>
		<div id=rail style="width:24px"><i>A</i> Account</div>`},
	)
	wantExactly(t, p.Do("audit", nil), "clipped #cut")
}

func TestIconsWithoutTheirStyleSheet(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(
		t,
		fields{"html": `<style>body { font-family: Arial } #bare::before { content: "\10f082" }</style>
		<p><i id=spelt class=material-icons>verified_user</i> Verified <i id=bare></i>
		<p class=material-icons-list>outlined`},
	)
	reply := p.Do("audit", nil)
	wantExactly(t, reply, "broken_image #spelt", "broken_image #bare")
	reply.Has(`the style sheet for "material-icons" is missing`)
	reply.Has("since their font is missing")
}

func TestABoxThatDrawsNothingMakesThePageScrollSideways(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(
		t,
		fields{
			"html": `<body style="margin:0"><div style="margin:0 -12px;padding:0 12px"><div id=wide><p>Rye loaf</div></div>`,
		},
	)
	wantExactly(t, p.Do("audit", nil))
	p.Eval(`wide.style.minWidth = "1700px"`)
	wantExactly(t, p.Do("audit", nil), "overflow #wide")
	p.Eval(`document.body.style.overflowX = "hidden"`)
	wantExactly(t, p.Do("audit", nil))
}

func TestACarouselIsNoOpenMenu(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(
		t,
		fields{"html": `<div role=listbox style="position:relative">A slide</div><button>Order</button>
		<div id=left style="position:fixed;inset:0"></div>`},
	)
	wantExactly(t, p.Do("audit", nil), "overlap #left")
}

func TestTextInTheColourOfADottedBackground(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(
		t,
		fields{
			"html": `<p id=lost style="color:#114;background:radial-gradient(#336 1px,#114 1.2px) 0 0/16px 16px">Order a loaf today`,
		},
	)
	wantExactly(t, p.Do("audit", nil), "contrast #lost")
}

func TestFaintTextBehindAHeadingIsADesign(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(t, fields{"html": `<div id=numeral style="font:130px sans-serif;color:#0003">01</div>
		<h1 style="position:absolute;top:50px;left:40px;font:40px sans-serif">Projects</h1>`})
	wantExactly(t, p.Do("audit", nil))
	p.Eval(`numeral.style.color = "#000"`)
	p.Do("audit", nil).Has("collides")

	// With nothing written over it, it is there to be read.
	p.Eval(`numeral.style.color = "#0003"; document.querySelector("h1").style.top = "300px"`)
	wantExactly(t, p.Do("audit", nil), "contrast #numeral")
}

func TestAShortWordIsBrokenInTwo(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(
		t,
		fields{"html": `<style>p { width: 6ch; font: 20px monospace; overflow-wrap: anywhere }</style>
		<p id=price>$12,628<p id=word>Payments<p>Sign-out<p>Two words<p>a41f09c2e7<p style="width:1ch">SALE<p>Trans&shy;fers`},
	)
	wantExactly(t, p.Do("audit", fields{"ignore": []string{"typo"}}), "layout #price", "layout #word")
}
