package auditing

import (
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestFramesAreAuditedWhereTheyLie(t *testing.T) {
	t.Parallel()
	p := open(t, "audit-frames.html")
	reply := p.Do("audit", nil).Has("#washed, inside a frame").Lacks("other origins", `"line"`)
	wantExactly(t, reply, "contrast #washed", "clipped #cut", "error_text #deep", "error_text #below")
	for _, issue := range issuesOf(t, reply) {
		// The frame is at 100, 1500 and half its size. It has 10 px of border and padding, and #washed lies 10 px below its scroll.
		if box := issue.BBox; issue.Selector == "#washed" &&
			(box.X != 105 || box.Y != 1510 || box.Width != 100 || !issue.BBoxPrecise) {
			t.Errorf("the box of #washed is %+v", box)
		} else if issue.Selector == "#below" &&
			issue.BBoxPrecise {
			t.Errorf("an element that its frame does not show has the precise box %+v", box)
		}
	}
	wantExactly(t, p.Do("audit", fields{"ignore": []string{"#scaled"}}))

	foreign := strings.Replace(testkit.Site(t), "127.0.0.1", "localhost", 1) + "/status/200"
	p.Eval(
		`new Promise((onload) => scaled.replaceWith(Object.assign(document.createElement("iframe"), {src: "` + foreign + `", onload}))).then(() => 0)`,
	)
	p.Do("audit", nil).Has("frames of other origins were not audited")
}
