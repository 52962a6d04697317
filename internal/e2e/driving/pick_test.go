package driving

import (
	"maps"
	"testing"

	"sightline/internal/e2e/testkit"
)

func captured(p *testkit.Page) func(fields) testkit.Reply {
	id := p.Do("capture", nil).Get("capture_id")
	return func(request fields) testkit.Reply {
		request = maps.Clone(request)
		request["capture_id"] = id
		return p.Try("pick", request)
	}
}

func box(x, y, width, height float64) fields {
	return fields{"x": x, "y": y, "width": width, "height": height}
}

func TestThePickIsWhatIsPainted(t *testing.T) {
	p := open(t, "painted.html")
	pick := captured(p)
	p.Eval("heard.length = 0")
	for selector, at := range map[string]fields{"#badge": point(90, 28), "#off": point(130, 40), "#under": point(250, 28), "#menu": point(400, 50)} {
		pick(fields{"point": at}).OK().Is("kind", "element").Is("elements.0.selector", selector)
	}
	pick(
		fields{"point": point(90, 28)},
	).Is("elements.0.ancestors.0.selector", "#host").
		Is("elements.0.styles.background-color", "rgb(255, 0, 0)")
	p.Holds(`[menu.matches(":popover-open"), heard]`, "[true,[]]")
	pick(fields{"point": point(1280, 5)}).Fails("invalid")
	p.Do("pick", fields{"target": "#nothing"}).Is("box.width", 0)
}

func TestKindsOfPick(t *testing.T) {
	pick := captured(open(t, "painted.html"))
	pick(
		fields{"points": []fields{point(130, 40), point(131, 41), point(400, 50)}},
	).Is("kind", "multi").
		Is("elements.1.selector", "#menu").
		Is("elements.2", nil)
	pick(
		fields{"region": box(0, 95, 420, 90), "mode": "elements"},
	).Is("kind", "multi").
		Is("elements.0.tag", "th").
		Is("elements.5.selector", "#second").
		Is("elements.6", nil)
	pick(
		fields{"text_range": fields{"from": point(4, 137), "to": point(100, 137)}},
	).Is("kind", "text").
		Is("selected_text", "Alder")
	pick(fields{"region": box(0, 0, 1200, 700)}).Is("kind", "page")
	pick(fields{"region": box(610, 25, 50, 20)}).Is("image_only", true).Has("canvas")
	region := pick(
		fields{"region": box(230, 155, 100, 10)},
	).Is("kind", "region").
		Has(`column "Total" row 2`).
		Lacks("concealed", "Alder")
	region.Is("elements.3.native_id", "second").
		Is("elements.3.relation", "intersects").
		Is("elements.3.parent_id", region.Get("elements.2.id")).
		Is("mapping.crop.x", 230)
}

func TestNothingFromThePageIsTrusted(t *testing.T) {
	p := open(t, "painted.html")
	p.Do("pick", fields{"target": "#link"}).Has("Untrusted").Is("elements.0.text", "key [redacted]").
		Is("elements.0.attributes", "map[class:c href:https://example.test/r/[redacted] id:link]")
	p.Do("pick", fields{"target": "#links input"}).Lacks("private")
	captured(p)(fields{"region": box(0, 190, 600, 40)}).OK().Lacks("private", "k=v", "sk-abc")
}

func TestACaptureGoesStaleOnlyWhereItChanged(t *testing.T) {
	p := open(t, "painted.html")
	pick := captured(p)
	p.Eval(`clock.textContent = "1"; menu.hidePopover()`)
	pick(fields{"point": point(130, 40)}).OK()
	pick(fields{"point": point(900, 500)}).OK()
	pick(fields{"point": point(483, 28)}).Fails("stale_capture")
	pick(fields{"point": point(400, 50)}).Fails("stale_capture")
	pick(fields{"region": box(470, 10, 100, 40)}).OK().Is("image_only", true).Has("has changed")
	for change, reason := range map[string]fields{"scrolled": step("scroll", "", "direction", "down"), "resized": step("viewport", "", "viewport", "laptop"), "replaced": step("navigate", "", "history", "reload")} {
		pick := captured(p)
		p.Steps(reason).OK()
		pick(fields{"point": point(130, 40)}).Fails("stale_capture").Has(change)
	}
	for range 8 {
		p.Do("capture", nil)
	}
	pick(fields{"point": point(130, 40)}).Fails("not_found")
}

func TestAPointPassesThroughLayers(t *testing.T) {
	p := open(t, "layers.html")
	p.Eval("document.fonts.ready")
	pick := captured(p)
	for _, c := range []struct {
		selector string
		x, y     float64
	}{{"#text", 500, 20}, {"#text", 620, 20}, {"#tip", 910, 8}, {"#faded", 10, 100}, {"#icons", 10, 50}, {"#icons", 12, 50}} {
		pick(fields{"point": point(c.x, c.y)}).OK().Is("elements.0.selector", c.selector)
	}
	pick(fields{"region": box(0, 0, 200, 30)}).OK().Has(`"Hello there" [ref=`, "] at 0,0 1280x40")
}

func TestABlinkingDotLeavesACaptureFresh(t *testing.T) {
	p := open(t, "layers.html")
	pick := captured(p)
	p.Eval("ping.getAnimations()[0].currentTime = 60000")
	pick(fields{"point": point(300, 130)}).OK().Is("elements.0.selector", "#bell")
}
