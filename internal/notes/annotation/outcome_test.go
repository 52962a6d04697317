package annotation

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sightline/internal/page/compare"
	"sightline/pick"
)

func noteOnElement() *Annotation {
	element := pick.Element{Outline: pick.Outline{Ref: "e7", Tag: "h1", Selector: "h1"}}
	element.Ancestors = []pick.Outline{{Ref: "e8", Tag: "body"}}
	return &Annotation{Pick: pick.Pick{Kind: pick.KindElement, Elements: []pick.Element{element}}}
}

func TestOnlyAChangeOnTheSubjectMakesAnOutcomeChanged(t *testing.T) {
	onIt := compare.Change{Kind: "style", Property: "color", OnSubject: true, Elsewhere: 2}
	elsewhere := compare.Change{Kind: "text", From: "1", To: "2"}
	cases := []struct {
		changes     []compare.Change
		state, says string
	}{
		{nil, Unchanged, "Nothing changed"},
		{[]compare.Change{elsewhere}, Unchanged, "did not change.\nAlso changed"},
		{[]compare.Change{elsewhere, onIt}, Changed, "color also reaches 2 other elements"},
	}
	for _, c := range cases {
		outcome := Checked(noteOnElement(), c.changes, nil, nil)
		if outcome.State != c.state || !strings.Contains(outcome.Summary, c.says) {
			t.Errorf("want %s and %q, got %+v", c.state, c.says, outcome)
		}
	}
}

func TestWantedValuesDoNotHoldUnchecked(t *testing.T) {
	note := noteOnElement()
	note.Wanted = &Wanted{Text: new("Buy")}
	outcome := Unchecked(note, "the page\ndoes not load")
	if outcome.Summary != "Not checked: the page does not load.\nThe wanted values were not checked." {
		t.Error(outcome.Summary)
	}
}

func TestANotesTextHasNoRefs(t *testing.T) {
	text := noteOnElement().Text()
	if strings.Contains(text, "e7") || strings.Contains(text, "e8") || !strings.Contains(text, "selector: h1") {
		t.Error(text)
	}
}

func TestOutcomesOfFormat2GetAState(t *testing.T) {
	dir := t.TempDir()
	sample := filepath.Join("..", "..", "..", "testdata", "promises", "stored-2", "data")
	if err := os.CopyFS(dir, os.DirFS(sample)); err != nil {
		t.Fatal(err)
	}
	editFormat2(t, dir, `
		UPDATE notes SET body = json_set(body, '$.outcome', json('{"changes": [], "summary": "Nothing"}')) WHERE number = 1;
		UPDATE notes SET body = json_set(body, '$.outcome', json('{"changes": [{"on_element": true}]}')) WHERE number = 2;
		UPDATE notes SET body = json_set(body, '$.held', json('true')) WHERE number = 3`)

	sent, _, err := newStore(t, dir).List(t.Context(), Filter{})
	if err != nil {
		t.Fatal(err)
	}
	if unseen := sent[0].Outcome; unseen.State != NotChecked || unseen.Reason == "" || unseen.Summary != "Nothing" {
		t.Errorf("an outcome with no change became %+v", unseen)
	}
	if seen := sent[1].Outcome; seen.State != Changed {
		t.Errorf("an outcome with a change became %+v", seen)
	}
	for _, a := range sent {
		if a.Number == 3 {
			t.Error("the held note is given to agents")
		}
	}
}

func editFormat2(t *testing.T, dir, statements string) {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(dir, FileName))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	if _, err := db.Exec(statements); err != nil {
		t.Fatal(err)
	}
}
