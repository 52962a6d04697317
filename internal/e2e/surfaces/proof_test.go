package surfaces

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"sightline/internal/e2e/testkit"
)

// notedPage is a file with no hot updates, in a session of its own.
type notedPage struct {
	*testkit.Page
	t       *testing.T
	service *testkit.Service
	file    string
}

func openNoted(t *testing.T, service *testkit.Service, html string) notedPage {
	t.Helper()
	_, file := project(t)
	if err := os.WriteFile(file, []byte("<!doctype html>\n"+html), 0o600); err != nil {
		t.Fatal(err)
	}
	return notedPage{service.Open(t, fields{"file_path": file}), t, service, file}
}

// edit replaces texts in the file, given in pairs.
func (p notedPage) edit(pairs ...string) {
	p.t.Helper()
	before, err := os.ReadFile(p.file)
	if err != nil {
		p.t.Fatal(err)
	}
	after := strings.NewReplacer(pairs...).Replace(string(before))
	if err := os.WriteFile(p.file, []byte(after), 0o600); err != nil || after == string(before) {
		p.t.Fatalf("the edit changed nothing: %v", err)
	}
}

// note gives the address of a new note.
func (p notedPage) note(target string, more fields) string {
	p.t.Helper()
	return noteAt(p.t, p.service, p.ID, target, more)
}

func noteAt(t *testing.T, service *testkit.Service, session, target string, more fields) string {
	t.Helper()
	request := fields{"session": session, "target": target}
	for name, value := range more {
		request[name] = value
	}
	return "/v1/annotations/" + service.Do(t, "POST", "/v1/annotations", request).OK().String("id")
}

func (p notedPage) resolve(note string) testkit.Reply {
	p.t.Helper()
	return p.service.Do(p.t, "POST", note+"/resolve", nil).OK()
}

// middleOfAfter gives the red, green and blue in the middle of a resolved note's picture.
func middleOfAfter(t *testing.T, service *testkit.Service, resolved testkit.Reply) string {
	t.Helper()
	after, err := png.Decode(bytes.NewReader(service.Do(t, "GET", resolved.String("after_url"), nil).OK().Body))
	if err != nil {
		t.Fatal(err)
	}
	middle := image.Pt(after.Bounds().Dx()/2, after.Bounds().Dy()/2)
	r, g, b, _ := after.At(middle.X, middle.Y).RGBA()
	return fmt.Sprint(r>>8, g>>8, b>>8)
}

func TestAProofReachesTheNotesStateWithTodaysCode(t *testing.T) {
	service := testkit.Start(t, nil)

	t.Run("a second fix, and a reopened note", func(t *testing.T) {
		p := openNoted(
			t,
			service,
			`<style>#box { width: 90px; height: 90px; background: red }</style><div id=box></div>`,
		)
		note := p.note("#box", nil)
		p.edit("red", "blue")
		p.Do("navigate", fields{"history": "reload"})
		p.edit("blue", "lime")
		resolved := p.resolve(note).Is("outcome.state", "changed").Has("red → lime")
		if got := middleOfAfter(t, service, resolved); got != "0 255 0" {
			t.Errorf("the picture has the colour %s", got)
		}

		service.Do(t, "POST", note+"/reopen", nil).Is("outcome", nil)
		p.edit("lime", "red")
		p.resolve(note).Is("outcome.state", "unchanged")
	})

	t.Run("a closed dialog, with adjusted values", func(t *testing.T) {
		p := openNoted(t, service, `<style>h2 { margin: 60px }</style>
			<button onclick="box.showModal()">Open</button>
			<dialog id=box><h2>Sure?</h2><button onclick="box.close()">Close</button></dialog>`)
		p.Act("click", `button "Open"`)
		note := p.note("h2", fields{"wanted": fields{"css": "margin: 8px"}})
		p.Act("click", `button "Close"`)
		p.edit("60px", "8px")
		p.resolve(note).Is("outcome.state", "changed").Has("60px → 8px", "The wanted values hold").Lacks("removed")
	})

	t.Run("behind a tab, after the session has closed", func(t *testing.T) {
		p := openNoted(t, service, `<button onclick="one.hidden = true; two.hidden = false">Billing</button>
			<section id=one><p>Your name</p></section>
			<section id=two hidden><p>Your card</p></section>`)
		p.Act("click", "button")
		note := p.note("#two p", nil)
		service.Do(t, "DELETE", "/v1/sessions/"+p.ID, nil).OK()
		p.edit("Your card", "Your cards")
		p.resolve(note).Has(`text "Your card" → "Your cards"`, "Nothing else changed")
	})

	t.Run("a state that only an earlier address led to", func(t *testing.T) {
		p := openNoted(t, service, `<button onclick="location.hash = '/ada'; card.hidden = false">Ada</button>
			<p id=card hidden>Since May</p>`)
		p.Act("click", "button")
		note := p.note("#card", nil)
		p.edit("May", "June")
		p.resolve(note).Is("outcome.state", "changed").Has("June")
	})

	t.Run("a step whose effect was saved", func(t *testing.T) {
		p := openNoted(t, service, `<style>p { margin: 1px }</style><p id=menu>Menu</p>
			<button onclick="localStorage.on = +!+localStorage.on; show()">Toggle</button>
			<script>const show = () => menu.hidden = !+localStorage.on; show()</script>`)
		p.Act("click", "button")
		note := p.note("#menu", nil)
		p.edit("1px", "2px")
		p.resolve(note).Is("outcome.state", "changed").Has("1px → 2px")
	})

	t.Run("utility classes, tags, a parent's layout and removals", func(t *testing.T) {
		p := openNoted(t, service, `<style>.p-1 { padding: 4px } .p-4 { padding: 16px } nav { display: flex }</style>
			<header><button class="p-1">Buy</button></header>
			<h2 class=title>Shoes</h2>
			<nav><a href=/>Home</a></nav>
			<footer><small>Small print</small>
			<aside>Sale</aside>
			</footer>`)
		class, tag, layout := p.note("button", nil), p.note("h2", nil), p.note("a", nil)
		removed, untouched := p.note("aside", nil), p.note("small", nil)
		p.edit(
			`class="p-1"`, `class="p-4"`,
			"<h2 class=title>Shoes</h2>", "<h1 class=headline>Shoes</h1>",
			"display: flex", "display: flex; justify-content: center",
			"<aside>Sale</aside>", "",
		)
		p.resolve(class).Is("outcome.state", "changed").Has("4px → 16px")
		p.resolve(tag).Is("outcome.state", "changed").Has(`tag "h2" → "h1"`).Lacks("No after picture")
		p.resolve(layout).Is("outcome.state", "changed").Has("on the element:\n    - justify-content")
		p.resolve(removed).Is("outcome.state", "changed").Has("on the element:\n    - removed aside")
		p.resolve(untouched).Is("outcome.state", "unchanged")
	})

	t.Run("a region, and an element that does not inherit the edit", func(t *testing.T) {
		p := openNoted(t, service, `<style>body { color: black } h1 { color: navy }</style><h1>Shop</h1><p>Sale</p>`)
		capture := p.Do("capture", nil).Get("capture_id")
		region := p.note(
			"",
			fields{"capture_id": capture, "region": fields{"x": 0, "y": 70, "width": 200, "height": 40}},
		)
		heading := p.note("h1", nil)
		p.edit("black", "gray", "Sale", "Sold out")
		p.resolve(region).Is("outcome.state", "changed").Has("Changed in the region", "Sold out")
		p.resolve(heading).Is("outcome.state", "unchanged")
	})

	t.Run("an edit that shows only under the mouse", func(t *testing.T) {
		p := openNoted(t, service, `<style>p { margin: 50px } p:hover { color: red }</style><p>Sale</p>`)
		note := p.note("p", nil)
		p.edit("red", "blue")
		p.resolve(note).Has("do not show in the note's state: p:hover").Lacks("Nothing changed")
	})

	t.Run("a new rule for another size, beside another edit", func(t *testing.T) {
		p := openNoted(t, service, `<style>p { margin: 50px }</style><h1>Shop</h1><p>Sale</p>`)
		note := p.note("p", nil)
		p.edit("</style>", "@media (max-width: 400px) { p { margin: 0 } }</style>", "Shop", "Shops")
		p.resolve(note).Is("outcome.state", "not_checked").Has("p { margin } under (max-width: 400px)")
	})

	t.Run("steps that nobody saw", func(t *testing.T) {
		p := openNoted(t, service, "<h1>Shop</h1>\n<dialog id=box><p>Sure?</p></dialog>")
		p.Eval("box.showModal()")
		note := p.note("p", fields{"wanted": fields{"text": "Really?"}})
		p.edit("Sure?", "Really?")
		p.resolve(note).Is("outcome.state", "not_checked").Is("after_url", nil).
			Has("Not checked: the element is not on the page", "wanted values were not checked").Lacks("did not change")
	})
}

// shopPage sends a write of every kind when Order is clicked, and reads its price with a GraphQL query.
const shopPage = `<!doctype html><style>h1 { margin: %dpx }</style><h1>Shop</h1><p id=price></p>
<a id=add href=/add>Add</a> <button onclick="order()">Order</button> <p id=done></p>
<iframe name=side></iframe><form id=form method=post action=/write/form target=side></form>
<script>
	const graphQL = (path, query) => fetch(path, {method: "POST", body: JSON.stringify({query})});
	graphQL("/price", "{ price }").then((answer) => answer.text()).then((text) => price.textContent = text);
	const socket = new WebSocket("/socket");
	const opened = new Promise((resolve) => socket.onopen = resolve);
	async function order() {
		navigator.sendBeacon("/write/beacon");
		form.submit();
		new Worker("/worker.js");
		opened.then(() => socket.send("order"));
		await Promise.all([graphQL("/write/graphql", "mutation { order }"), fetch("/write/order", {method: "PUT"})]);
		done.textContent = "Order placed";
	}
</script>`

const shopWorker = `fetch("/write/worker", {method: "POST"});
	const socket = new WebSocket("/socket");
	socket.onopen = () => socket.send("order");`

// shop counts the writes that reach it.
type shop struct {
	writes, margin atomic.Int32
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch path := r.URL.Path; {
	case path == "/":
		fmt.Fprintf(w, shopPage, s.margin.Load())
	case path == "/price":
		fmt.Fprint(w, "9 euros")
	case path == "/worker.js":
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, shopWorker)
	case path == "/socket":
		s.countMessages(w, r)
	case path == "/add":
		s.writes.Add(1)
		http.Redirect(w, r, "/", http.StatusFound)
	case strings.HasPrefix(path, "/write/"):
		s.writes.Add(1)
	}
}

func (s *shop) countMessages(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	for {
		if _, _, err := conn.Read(r.Context()); err != nil {
			return
		}
		s.writes.Add(1)
	}
}

func TestAProofNeverRepeatsAWrite(t *testing.T) {
	const personsWrites = 8
	var app shop
	service := testkit.Start(t, nil)
	p := service.Open(t, fields{"url": testkit.Serve(t, &app)})
	p.Act("click", "#add")
	p.Act("click", "button")
	p.Act("wait", "", "text", "Order placed")
	testkit.Eventually(t, "the writes arrived", func() bool { return app.writes.Load() == personsWrites })

	confirmation, price := noteAt(t, service, p.ID, "#done", nil), noteAt(t, service, p.ID, "h1", nil)
	app.margin.Store(5)
	service.Do(t, "POST", confirmation+"/resolve", nil).
		Is("outcome.state", "not_checked").Is("after_url", nil).Has("which is never repeated")
	service.Do(t, "POST", price+"/resolve", nil).Is("outcome.state", "changed").Has("0px → 5px").Lacks(`"9 euros" →`)

	p.Do("visit", fields{"note": "1", "replay": true}).Has("loaded again without the steps")
	if got := app.writes.Load(); got != personsWrites {
		t.Fatalf("%d writes were repeated", got-personsWrites)
	}

	// The person's own session can write again after the replay.
	p.Act("click", "button")
	testkit.Eventually(t, "the next writes arrived", func() bool { return app.writes.Load() == 2*personsWrites-1 })
}

func TestAReplayNeverSendsAFormAgain(t *testing.T) {
	var orders atomic.Int32
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.Method == http.MethodPost {
			orders.Add(1)
			fmt.Fprint(w, "<h1>Thank you</h1>")
			return
		}
		fmt.Fprint(w, "<h2>Cart</h2><form method=post><button>Order</button></form>")
	}))

	service := testkit.Start(t, nil)
	p := service.Open(t, fields{"url": site})
	noteAt(t, service, p.ID, "h2", nil)
	p.Act("click", "button")
	p.Act("wait", "", "text", "Thank you")
	p.Do("visit", fields{"note": "1", "replay": true}).Is("found", true)
	if got := orders.Load(); got != 1 {
		t.Errorf("the order was placed %d times", got)
	}
}

func TestAProofIsSignedInAndShowsNoLogin(t *testing.T) {
	const cookie = "c00kie-7f3a9b2e5d8c4106"
	var greeting, accepted atomic.Value
	greeting.Store("Hello")
	accepted.Store(cookie)
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.Method == http.MethodPost {
			http.SetCookie(w, &http.Cookie{Name: "session", Value: cookie, HttpOnly: true})
			http.Redirect(w, r, "/", http.StatusSeeOther)
			return
		}
		if given, err := r.Cookie("session"); err != nil || given.Value != accepted.Load() {
			fmt.Fprint(w, `<h1>Sign in</h1><form method=post><input type=password><button>Go</button></form>`)
			return
		}
		fmt.Fprintf(w, "<h1>%s</h1><main>Three orders</main>", greeting.Load())
	}))

	service := testkit.Start(t, nil)
	p := service.Open(t, fields{"url": site})
	p.Act("click", "button")
	note := noteAt(t, service, p.ID, "h1", nil)
	service.Do(t, "DELETE", "/v1/sessions/"+p.ID, nil).OK()

	greeting.Store("Welcome")
	service.Do(t, "POST", note+"/resolve", nil).Has(`text "Hello" → "Welcome"`, "Nothing else changed").Lacks(cookie)
	stored, _ := filepath.Glob(filepath.Join(service.Settings.DataDir, "notes.db*"))
	for _, file := range stored {
		if data, err := os.ReadFile(file); err != nil || bytes.Contains(data, []byte(cookie)) {
			t.Errorf("%s holds the login, or cannot be read: %v", file, err)
		}
	}

	accepted.Store("another")
	service.Do(t, "POST", note+"/reopen", nil).OK()
	service.Do(t, "POST", note+"/resolve", nil).
		Is("outcome.state", "not_checked").Is("after_url", nil).Has("asks for a password").Lacks("removed")
}

func TestAMissingPartIsNoLapsedLoginIfTheServerStillGoesByIt(t *testing.T) {
	var page atomic.Value
	var isPublic atomic.Bool
	page.Store("<h1>Hello</h1><main>Three orders</main><aside>Sale</aside>")
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, noCookie := r.Cookie("session")
		switch {
		case r.URL.Path == "/enter":
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "c00kie-7f3a9b2e5d8c4106", HttpOnly: true})
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case noCookie != nil && !isPublic.Load():
			fmt.Fprint(w, "<input type=password>")
		default:
			fmt.Fprint(w, page.Load())
		}
	}))

	service := testkit.Start(t, nil)
	p := service.Open(t, fields{"url": site + "/enter"})
	p.Do("navigate", fields{"url": site})
	note := noteAt(t, service, p.ID, "h1", nil)

	page.Store("<h1>Welcome</h1><main>Three orders</main>")
	service.Do(t, "POST", note+"/resolve", nil).Is("outcome.state", "changed").Lacks("lapsed")

	// A page that everybody gets may be the one for guests.
	isPublic.Store(true)
	service.Do(t, "POST", note+"/reopen", nil).OK()
	service.Do(t, "POST", note+"/resolve", nil).Is("outcome.state", "not_checked").Has("lapsed")
}

func TestAPageFromTheCacheStaysItsProjects(t *testing.T) {
	service, port := testkit.Start(t, nil), testkit.FreeAddress(t)
	stopShop := runDevServer(t, namedProject(t, "shop"), port)
	p := service.Open(t, fields{"url": "http://" + port + "/cached"})
	projectOfNote := func() any {
		return service.Do(t, "GET", noteAt(t, service, p.ID, "h1", nil), nil).Get("project")
	}
	projects := []any{projectOfNote()}

	stopShop()
	runDevServer(t, namedProject(t, "blog"), port)
	p.Do("navigate", fields{"url": "/"}).Has("The blog")
	projects = append(projects, projectOfNote())
	p.Do("navigate", fields{"url": "/cached"}).Has("The shop")
	projects = append(projects, projectOfNote())

	if got := fmt.Sprint(projects); got != "[shop blog shop]" {
		t.Errorf("the notes are filed under %s", got)
	}
}
