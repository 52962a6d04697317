package checking

import (
	"fmt"
	"net/http"
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestACheckFailsOnAWriteThatGetsNoAnswer(t *testing.T) {
	t.Parallel()
	released := make(chan struct{})
	defer close(released)
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			<-released
			return
		}
		fmt.Fprint(w, `<!doctype html><button onclick="fetch('/orders', {method: 'POST'})">Save</button>`)
	}))

	cli := testkit.NewCLI(t)
	write(t, cli.Dir, map[string]string{"save.yaml": "url: /\nsteps:\n  - {action: click, target: button}\n"})
	cli.Run("check", "save.yaml", "--base-url", site).Exits(1).Has("/orders had no answer")
}
