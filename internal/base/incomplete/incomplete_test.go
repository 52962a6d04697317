package incomplete

import "testing"

func TestEachSentenceIsOneLineOnce(t *testing.T) {
	var list List
	if got := list.After("done\n"); got != "done\n" {
		t.Errorf("an empty list changed the text to %q", got)
	}

	list.Add("frame %q did not answer", "ads")
	list.Merge(List{`frame "ads" did not answer`, "two\nlines"})

	want := "done\nincomplete: frame \"ads\" did not answer\nincomplete: two lines"
	if got := list.After("done\n"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
