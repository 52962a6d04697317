package source_test

import (
	"path/filepath"
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestFramesAndShadowRoots(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "index.html"), `<!doctype html>
<iframe src="inner.html"></iframe>
<order-note></order-note>
<script src="note.js"></script>`)
	write(
		t,
		filepath.Join(dir, "inner.html"),
		"<!doctype html>\r\n<h1>Inner</h1>\r\n<button x-mark=\"framed\">framed</button>",
	)
	write(t, filepath.Join(dir, "note.js"), `customElements.define("order-note", class extends HTMLElement {
  connectedCallback() {
    this.attachShadow({ mode: "open" }).innerHTML =
      '<p><button x-mark="shadowed">shadowed</button></p>';
  }
});`)
	page := testkit.Shared.Open(t, fields{"file_path": filepath.Join(dir, "index.html")})
	for mark, want := range truthOf(dir) {
		if got := picked(
			t,
			page,
			page.Ref(mark),
			true,
		).Source; got.String() != want.String() ||
			got.Confidence != "exact" {
			t.Errorf("%s is at %s, got %+v", mark, want, got)
		}
	}
}
