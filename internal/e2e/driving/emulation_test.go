package driving

import (
	"os/exec"
	"testing"

	"sightline/browser"
	"sightline/internal/e2e/testkit"
)

func TestADeviceIsEmulated(t *testing.T) {
	p := testkit.Shared.Open(t, fields{
		"device":       "iphone 15",
		"color_scheme": "dark",
		"locale":       "de-DE",
		"timezone":     "Asia/Tokyo",
		"html":         `<meta name=viewport content="width=device-width"><button ontouchend="this.textContent='Touched'" onclick="this.textContent+=' and clicked'">Tap</button>`,
	})
	p.Holds(
		`[innerWidth, devicePixelRatio, /iPhone/.test(navigator.userAgent), matchMedia("(pointer: coarse) and (prefers-color-scheme: dark)").matches, (1.5).toLocaleString(), new Date(0).getHours()]`,
		`[393,3,true,true,"1,5",9]`,
	)
	p.Act("click", `button "Tap"`).Has("Touched and clicked")
	for _, bad := range []fields{{"device": "iPhone 99"}, {"timezone": "Mars/Base"}, {"locale": "not a tag"}, {"color_scheme": "blue"}} {
		testkit.Shared.Do(t, "POST", "/v1/sessions", bad).Fails("invalid")
	}
}

func TestAViewportChangesLayoutOnly(t *testing.T) {
	p := open(t, "form.html")
	p.Do("viewport", fields{"viewport": "phone", "rotate": true}).Is("viewport.width", 667)
	p.Holds("[innerHeight, devicePixelRatio, navigator.maxTouchPoints]", "[375,1,0]")
	p.Do("snapshot", nil).Has("pinned at 667x375")
	p.Try("viewport", fields{"viewport": fields{"width": 4000, "height": 500}}).Fails("invalid").Has("240 to 3840")
	p.Do("viewport", fields{"viewport": nil}).Is("viewport.width", 1280)
	p.Do("snapshot", nil).Lacks("pinned")
}

func TestBasicAuthAndHeaders(t *testing.T) {
	address := testkit.Site(t) + "/private"
	signIn := func(password string) testkit.Reply {
		return testkit.Shared.Open(
			t,
			fields{
				"url":              address,
				"headers":          fields{"X-Team": "blue"},
				"locale":           "fr",
				"http_credentials": fields{"username": "ada", "password": password},
			},
		).First
	}
	signIn("open sesame").Is("status", 200).Has("blue fr")
	signIn("wrong").Is("status", 401)
	testkit.Shared.Open(t, fields{"url": address}).First.Is("status", 401)
}

func TestSavedLogins(t *testing.T) {
	address, signedIn := testkit.Site(t)+"/form.html", `[document.cookie, localStorage.user]`
	first := testkit.Shared.Open(t, fields{"url": address})
	first.Eval(`document.cookie = "id=7"; localStorage.user = "Ada"`)
	testkit.Shared.Open(t, fields{"url": address}).Holds(signedIn, `["",null]`)
	testkit.Shared.Open(t, fields{"url": address, "storage_state": first.Do("storage", nil).Get("storage_state")}).
		Holds(signedIn, `["id=7","Ada"]`)
	first.Do("tabs", nil).Is("tabs.1", nil)

	path, _ := browser.Find("", false)
	playwright := exec.Command("node", testkit.Path("testdata", "clients", "playwright-login.js"), path, address)
	written, err := playwright.Output()
	if err != nil {
		t.Fatal(err)
	}
	reply := testkit.Shared.Do(t, "POST", "/v1/sessions", `{"name": "imported", "url": "`+address+`", "storage_state": `+string(written)+`}`).
		OK()
	defer testkit.Shared.Do(t, "DELETE", "/v1/sessions/"+reply.String("id"), nil)
	testkit.Shared.Do(t, "POST", "/v1/sessions/imported/evaluate", fields{"expression": signedIn}).
		Has(`["id=8","Grace"]`)
}
