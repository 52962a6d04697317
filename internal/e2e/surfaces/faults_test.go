package surfaces

import (
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestClosingASessionCancelsItsCall(t *testing.T) {
	p := testkit.Shared.Open(t, fields{"html": "<p>Hello"})
	s, _ := testkit.Shared.Sessions.Find(p.ID)
	activity, stop := s.Watch()
	defer stop()
	go func() {
		<-activity
		testkit.Shared.Sessions.Remove(s)
	}()
	p.Try("wait", fields{"text": "Never"}).Fails("not_found").Has("closed")
}
