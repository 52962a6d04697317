package recording

import (
	"fmt"
	"testing"
	"time"

	"sightline/internal/base/scrub"
)

func TestATrailHasOnlyWhatWasDoneInItsDocument(t *testing.T) {
	earlier, loaded := time.Unix(1, 0), time.Unix(2, 0)
	var journal Journal
	click := func(target, at string, in time.Time) {
		journal.Add(Entry{Step: Step{Action: "click", Target: target}, At: at, Loaded: in, Acts: true})
	}
	click("#order", "/list", earlier) // a link that wrote, and led back to the same address
	click("#ada", "/list", loaded)
	click("#edit", "/list/ada", loaded)
	here := Here{Address: "/list/ada", Loaded: loaded, Secrets: &scrub.Secrets{}}

	trail, err := journal.Trail(t.Context(), here)
	if err != nil || !trail.Complete || trail.FirstAddress != "/list" {
		t.Fatalf("%+v, %v", trail, err)
	}
	const ada, edit = `{"action":"click","target":"#ada"}`, `{"action":"click","target":"#edit"}`
	if got := fmt.Sprint(trail.Here, trail.SinceLoad); got != "["+edit+"] ["+ada+" "+edit+"]" {
		t.Error(got)
	}

	journal.Add(Entry{Step: Step{Action: "evaluate"}, At: "/list/ada", Loaded: loaded, Aside: true})
	if trail, _ := journal.Trail(t.Context(), here); trail.Complete || len(trail.Here) != 1 {
		t.Errorf("after a script, the trail is %+v", trail)
	}
}
