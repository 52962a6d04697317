package browser_test

import (
	"context"
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestATraceThatIsGivenUpDoesNotBlockAnotherSessions(t *testing.T) {
	site := testkit.Site(t) + "/status/200"
	first, _ := openTab(t, site, "body")
	second, _ := openTab(t, site, "body")

	ctx, giveUp := context.WithCancel(t.Context())
	must(first.ChromeTrace(ctx))
	giveUp()

	var stop func(context.Context) ([]byte, error)
	testkit.Eventually(t, "another trace could start", func() bool {
		var err error
		stop, err = second.ChromeTrace(t.Context())
		return err == nil
	})
	if trace, err := stop(t.Context()); err != nil || len(trace) == 0 {
		t.Fatalf("the trace has %d bytes: %v", len(trace), err)
	}
}
