package checking

import (
	"net/http"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestARecordedSessionReplaysOnAFreshBrowser(t *testing.T) {
	t.Parallel()
	cli, s := testkit.NewCLI(t), serveShop(t)
	app := testkit.Serve(t, http.FileServer(http.Dir(testkit.Path("internal/action/demo/app"))))
	p := testkit.Shared.Open(
		t,
		fields{
			"url":      s.URL + "/login",
			"name":     "recorded",
			"viewport": "tablet",
			"headers":  fields{"X-Team": "blue team"},
		},
	)
	p.Act("type", p.Ref("Email"), "text", "007")
	p.Act("type", p.Ref("Password"), "text", password, "submit", true)
	p.Act("expect", "", "text", "blue team")
	p.Do("navigate", fields{"url": s.URL + "/faults"})
	p.Act("click", p.Ref("Throw"))
	p.Do("tabs", fields{"open": app})
	remove := p.Ref("Cedar")
	p.Act("click", remove, "dialog", "accept")
	p.Act("click", p.Ref("New order"))
	customer := p.Ref(`textbox "Customer"`)
	p.Act("type", customer, "text", "It's ${HOME}: #1, no")
	p.Act("expect", customer, "value", "It's ${HOME}: #1, no")
	p.Act("expect", "", "text", "Cedar", "gone", true)
	recorded := p.Do("record", nil).
		Is("check.url", s.URL+"/login").
		Is("variables", []string{"X_TEAM_HEADER", "PASSWORD"}).
		Lacks("s3cret", "blue team", `"e1"`, "nth-of").
		Has(`target: 'button "Delete"', within: 'row "Cedar Street Cafe"'`, "text: '${PASSWORD}'", "url: /faults", "allow_exceptions")
	if step := p.Act("record", "").String("results.0.text"); step != recorded.Text {
		t.Fatalf("the step gives:\n%s", step)
	}
	for _, name := range []string{"checks/a.yaml", "checks/b.json"} {
		cli.Run("record", "--server", testkit.Shared.URL, "--session", "recorded", "-o", name).Exits(0)
	}
	cli.Env = append(cli.Env, "PASSWORD="+password, "X_TEAM_HEADER=red team")
	cli.Run("check", "checks").Exits(0).Has("2 passed")
}

func TestARecordingOfAFileNamesTheFile(t *testing.T) {
	t.Parallel()
	cli := testkit.NewCLI(t)
	page := `<ul><li>Milk <button onclick="parentNode.remove()">Done</button><li>Eggs <button onclick="parentNode.remove()">Done</button></ul><input type=file aria-label=Photo>`
	write(t, cli.Dir, map[string]string{"list.html": page})
	p := testkit.Shared.Open(t, fields{"file_path": cli.Dir + "/list.html"})
	p.Act("click", "e2")
	p.Act("upload", "e3", "files", []fields{{"name": "a.txt", "content_base64": "aGk="}})
	p.Act("expect", "", "text", "Eggs", "gone", true)
	write(
		t,
		cli.Dir,
		map[string]string{"list.yaml": p.Do("record", nil).Has(`within: 'listitem "Eggs"'`).Lacks("127.0.0.1").Text},
	)
	// The order of the rows does not matter.
	write(t, cli.Dir, map[string]string{"list.html": strings.NewReplacer("Milk", "Eggs", "Eggs", "Milk").Replace(page)})
	cli.Run("check", "list.yaml", "--server", testkit.Shared.URL).Exits(0)
}
