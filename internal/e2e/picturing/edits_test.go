package picturing

import (
	"bytes"
	"fmt"
	"testing"

	"sightline/internal/e2e/testkit"
)

// editAtRandom makes a number of edits to the page's elements and rules.
const editAtRandom = `<!doctype html><style id=rules></style><main></main><script>
	let seed = 20;
	const below = (n) => (seed = seed * 48271 % 2147483647) % n, any = (list) => list[below(list.length)];
	const name = () => any(["a", "b", "c", "d", "e", "f", "g", "h"]), some = () => any(document.querySelectorAll("main, main :not(svg, svg *, input)"));
	const declaration = () => any(["padding: 9px", "margin: 0 5px", "color: var(--ink, red)", "--ink: teal", "background: #cde", "display: flex", "display: none",
		"display: contents", "opacity: 0", "visibility: hidden", "font-size: 21px", "position: absolute", "border: 2px solid", "content: 'x'", "width: 40px"]);
	const edits = [
		() => some().insertAdjacentHTML("beforeend", "<div class=" + name() + ">Word " + below(99) + "<b class=" + name() + ">Bold</b></div>"),
		() => some().insertAdjacentHTML("afterbegin", any(["<svg width=9 height=9><circle class=a r=9 /></svg>", "<input class=b>", "<p class=c>Line</p>"])),
		() => some().firstChild?.remove(),
		() => some().classList.toggle(name()),
		() => some().style.cssText = declaration().replace(/none|: 0$|hidden/, ""),
		() => { const parent = some(); parent.append(parent.firstChild ?? "") },
		() => rules.sheet.insertRule("div ." + name() + any(["", "", "::after", " > *"]) + "{" + declaration() + "}"),
		() => rules.sheet.cssRules.length > 4 && rules.sheet.deleteRule(below(4)),
		() => { if (rules.sheet.cssRules.length) any(rules.sheet.cssRules).style.cssText = declaration() },
	];
	const edit = (count) => { while (count--) any(edits)() };
	const renew = () => { document.querySelector("main").outerHTML = "<main></main>"; edit(20) };
</script>`

func TestNoMixOfEditsThatShowsIsCalledSame(t *testing.T) {
	p, shown := testkit.Shared.Open(t, testkit.Fields{"html": editAtRandom, "viewport": "400x300"}), 0
	picture := func() []byte { return p.Do("screenshot", testkit.Fields{"full_page": true, "format": "png"}).Body }
	for round := range 25 {
		p.Eval("renew()")
		p.Do("remember", nil)
		before := picture()
		p.Eval(fmt.Sprintf("edit(%d)", 1+round%8))
		if reply := p.Do("compare", nil); !bytes.Equal(before, picture()) {
			reply.Is("same", false)
			shown++
		}
	}
	if shown < 10 {
		t.Fatalf("only %d edits showed", shown)
	}
}
