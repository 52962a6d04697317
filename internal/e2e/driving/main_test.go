// These tests drive real pages through the HTTP API, and check the replies as an agent reads them.
package driving

import (
	"testing"

	"sightline/internal/e2e/testkit"
)

type fields = testkit.Fields

var step = testkit.Step

func TestMain(m *testing.M) { testkit.Main(m) }

func open(t *testing.T, page string) *testkit.Page {
	t.Helper()
	return testkit.Shared.Open(t, fields{"url": testkit.Site(t) + "/" + page})
}

func point(x, y float64) fields { return fields{"x": x, "y": y} }
