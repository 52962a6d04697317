package driving

import (
	"fmt"
	"net/http"
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestADeviceAndALocaleKeepTheClientHints(t *testing.T) {
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hasBrands := r.Header.Get("Sec-CH-UA") != ""
		fmt.Fprintf(
			w,
			"<p>brands %t, mobile %s, %.5s",
			hasBrands,
			r.Header.Get("Sec-CH-UA-Mobile"),
			r.Header.Get("Accept-Language"),
		)
	}))
	const hints = `[navigator.userAgentData.brands.length > 0, navigator.userAgentData.mobile, navigator.language].join()`

	phone := testkit.Shared.Open(t, fields{"url": site, "device": "Pixel 7", "locale": "de-DE"})
	phone.First.Has("brands true, mobile ?1, de-DE")
	phone.Holds(hints, `"true,true,de-DE"`)
	phone.Holds(
		`navigator.userAgentData.getHighEntropyValues(["model"]).then((all) => all.platform + " " + all.model)`,
		`"Android Pixel 7"`,
	)

	desktop := testkit.Shared.Open(t, fields{"url": site, "locale": "fr-FR"})
	desktop.First.Has("brands true, mobile ?0, fr-FR")
	desktop.Holds(hints, `"true,false,fr-FR"`)
}

func TestAResetGoesBackToTheOpeningConditions(t *testing.T) {
	const seen = `[matchMedia("(prefers-color-scheme: dark)").matches, new Date().getFullYear(), navigator.onLine].join()`
	p := testkit.Shared.Open(t, fields{"html": "<p>Hello", "color_scheme": "dark", "clock": "2020-06-01T00:00:00Z"})
	p.Act("emulate", "", "color_scheme", "light", "clock", "2001-06-01T00:00:00Z", "offline", true)
	p.Holds(seen, `"false,2001,false"`)
	p.Act("emulate", "", "reset", true)
	p.Holds(seen, `"true,2020,true"`)

	// A step that is refused sets none of its conditions.
	p.Steps(step("emulate", "", "color_scheme", "light", "permissions", []string{"flying"})).
		Fails("invalid").
		Has("flying")
	p.Holds(seen, `"true,2020,true"`)
}

func TestCredentialsServeASessionThatOpenedWithNoAddress(t *testing.T) {
	guarded := func() string {
		return testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			name, _, isSignedIn := r.BasicAuth()
			if !isSignedIn {
				w.Header().Set("WWW-Authenticate", "Basic")
				w.WriteHeader(http.StatusUnauthorized)
			}
			fmt.Fprint(w, "<p>Hello ", name)
		}))
	}
	p := testkit.Shared.Open(t, fields{"http_credentials": fields{"username": "ada", "password": "open sesame"}})
	p.Do("navigate", fields{"url": guarded()}).Has("Hello ada")
	p.Try("navigate", fields{"url": guarded()}).Lacks("Hello ada")
}

func TestOrdinaryOddPagesDoNotBlockASession(t *testing.T) {
	p := testkit.Shared.Open(t, fields{"html": `
		<iframe title="Letter" sandbox srcdoc="<input aria-label=Reply><details><summary>More</summary>Dear reader</details>"></iframe>
		<iframe title="Unwritten"></iframe>
		<button onclick="rewrite()">Rewrite</button>
		<script>
			frames[1].document.open();
			function rewrite() {
				document.open();
				document.write("<button onclick=this.after('Pressed')>Next</button>");
			}
		</script>`})
	p.Act("type", `textbox "Reply"`, "text", "Thanks").Has("Thanks")
	p.Act("click", "text=More").Has("Dear reader")
	p.Do("screenshot", fields{"full_page": true})
	p.Act("click", `button "Rewrite"`).Has("Next")
	p.Act("click", `button "Next"`).Has("Pressed")
	p.Do("screenshot", nil)
}
