//go:build unix

package serving

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"sightline/internal/e2e/testkit"
)

const settingsPage = `<!doctype html><title>Settings</title>
<div role=tablist>
	<button role=tab id=first aria-selected=true onclick="show(0)">Profile</button>
	<button role=tab id=second aria-selected=false onclick="show(1)">Billing</button>
</div>
<main><section role=tabpanel aria-labelledby=first><p>Your name</p></section></main>
<script>
	function show(index) {
		const tabs = [first, second], panel = document.querySelector("section");
		tabs.forEach((tab, i) => tab.ariaSelected = i === index);
		panel.setAttribute("aria-labelledby", tabs[index].id);
		panel.firstChild.textContent = ["Your name", %q][index];
	}
	if (%t) { show(1); fetch("/shown") }
</script>`

// The person signed in and chose a tab before Sightline came, so it has seen neither.
func TestANoteInAPersonsOwnTabIsProvedSignedIn(t *testing.T) {
	t.Parallel()
	var isShown atomic.Bool
	var words atomic.Value
	words.Store("Your card")
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, signedOut := r.Cookie("user")
		switch {
		case r.URL.Path == "/enter":
			http.SetCookie(w, &http.Cookie{Name: "user", Value: "ada", HttpOnly: true})
			http.Redirect(w, r, "/settings", http.StatusFound)
		case r.URL.Path == "/shown":
			isShown.Store(true)
		case signedOut != nil:
			fmt.Fprint(w, "<!doctype html><form class=login><p>Sign in</p></form>")
		default:
			fmt.Fprintf(w, settingsPage, words.Load(), !isShown.Load())
		}
	}))

	profile := t.TempDir()
	testkit.StartChromium(t, profile, "--window-size=900,700", site+"/enter")
	testkit.Eventually(t, "the page ran", isShown.Load)
	service := testkit.Start(t, nil)
	service.Do(t, "POST", "/v1/sessions/own/attach", fields{"tab": "settings", "user_data_dir": profile}).OK()
	service.Do(t, "POST", "/v1/annotations", fields{"session": "own", "target": "p"}).OK()
	service.Do(t, "DELETE", "/v1/sessions/own", nil).OK()

	words.Store("Your cards")
	service.Do(t, "POST", "/v1/annotations/1/resolve", nil).
		Is("outcome.state", "changed").
		Has(`text "Your card" → "Your cards"`, "Nothing else changed").
		Lacks("No after picture")
}
