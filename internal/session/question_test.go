package session

import (
	"slices"
	"testing"
)

func textsOf(list []Question) []string {
	var texts []string
	for _, q := range list {
		texts = append(texts, q.Text)
	}
	return texts
}

func TestAQuestionThatIsWaitedOnComesBeforeAnAbandonedOne(t *testing.T) {
	var qs questions
	abandoned := qs.join("Old?", nil)
	qs.join("Live?", nil)
	qs.leave(abandoned, false)

	if got := textsOf(qs.list()); !slices.Equal(got, []string{"Live?", "Old?"}) {
		t.Fatalf("the questions are %q", got)
	}
}

func TestAnAnswerReachesTheQuestionThatItWasTypedFor(t *testing.T) {
	var qs questions
	first := qs.join("First?", nil)
	qs.leave(first, false)
	qs.join("Second?", nil)
	if got := textsOf(qs.list()); !slices.Equal(got, []string{"Second?"}) {
		t.Fatalf("the questions are %q", got)
	}

	if err := qs.answer(first.ID, "Yes"); err != nil {
		t.Fatal(err)
	}
	if got := qs.leave(qs.join("First?", nil), true); got != "Yes" {
		t.Errorf("asking again found the answer %q", got)
	}
	if err := qs.answer(first.ID, "No"); err == nil {
		t.Error("a question was answered twice")
	}
	if got := textsOf(qs.list()); !slices.Equal(got, []string{"Second?"}) {
		t.Errorf("the questions left are %q", got)
	}
}
