package cluster

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"net/http"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

func nodeOf(reply testkit.Reply) string { return reply.Header.Get("Sightline-Node") }

func wantNode(t *testing.T, reply testkit.Reply, node string) testkit.Reply {
	t.Helper()
	if nodeOf(reply.OK()) != node {
		t.Fatalf("%s answered, and not %s", nodeOf(reply), node)
	}
	return reply
}

func wantPicture(t *testing.T, reply testkit.Reply) {
	t.Helper()
	if _, err := jpeg.DecodeConfig(bytes.NewReader(reply.OK().Body)); err != nil {
		t.Fatalf("the reply is not a picture: %v", err)
	}
}

// to sends a request that names a replica.
func (c *cluster) to(t *testing.T, node, method, path, body string) testkit.Reply {
	request, _ := http.NewRequest(method, c.URL+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+testkit.Token)
	request.Header.Set("Sightline-Node", node)
	return testkit.Send(t, request)
}

// client runs the CLI as one user of the cluster.
func (c *cluster) client(t *testing.T) func(...string) testkit.Reply {
	cli := testkit.NewCLI(t)
	return func(args ...string) testkit.Reply { return cli.Run(append(args, "--server", c.URL)...) }
}

// onEach repeats a request until it has reached so many replicas, and returns a reply of each.
func onEach(t *testing.T, count int, request func() testkit.Reply) map[string]testkit.Reply {
	t.Helper()
	replies := map[string]testkit.Reply{}
	for sent := 0; len(replies) < count; sent++ {
		if sent == 10*replicas {
			t.Fatalf("%d requests reached only %d replicas", sent, len(replies))
		}
		reply := request().OK()
		replies[nodeOf(reply)] = reply
	}
	return replies
}

func TestThreeReplicasBehindTraefik(t *testing.T) {
	c, site := startCluster(t), testkit.Site(t)
	previews := func(t *testing.T, count int) map[string]testkit.Reply {
		return onEach(
			t,
			count,
			func() testkit.Reply { return c.Do(t, "POST", "/v1/screenshot", fields{"html": "<p>A preview"}) },
		)
	}
	sessions := onEach(
		t,
		replicas,
		func() testkit.Reply { return c.Do(t, "POST", "/v1/sessions", fields{"html": "<p>A session"}) },
	)
	pathOn := func(node string) string { return "/v1/sessions/" + sessions[node].String("id") }

	t.Run("previews spread, and any replica honours a signed address", func(t *testing.T) {
		for _, reply := range previews(t, replicas) {
			wantPicture(t, reply)
		}
		signed := c.Do(t, "POST", "/v1/screenshot/sign", fields{"url": site + "/status/200"}).OK().String("image_url")
		for _, reply := range onEach(t, replicas, func() testkit.Reply {
			request, _ := http.NewRequest("GET", c.URL+signed, nil)
			return testkit.Send(t, request)
		}) {
			wantPicture(t, reply)
		}
	})

	t.Run("an id leads to its replica, whatever the header says", func(t *testing.T) {
		for node := range sessions {
			wantNode(t, c.to(t, "sightline-1", "POST", pathOn(node)+"/snapshot", ""), node).Has("A session")
			wantPicture(
				t,
				wantNode(
					t,
					c.Do(t, "GET", c.Do(t, "POST", pathOn(node)+"/capture", nil).OK().String("image_url"), nil),
					node,
				),
			)
		}
		for node, report := range onEach(t, replicas, func() testkit.Reply { return c.Do(t, "POST", "/v1/audit", fields{"html": "<p>An audit"}) }) {
			wantPicture(t, wantNode(t, c.Do(t, "GET", report.String("image_url"), nil), node))
		}
	})

	t.Run("the header leads to a name", func(t *testing.T) {
		for node := range c.replicas {
			wantNode(
				t,
				c.to(t, node, "POST", "/v1/sessions", fmt.Sprintf(`{"name": "same", "html": "<p>On %s"}`, node)),
				node,
			)
		}
		for node := range c.replicas {
			c.to(t, node, "POST", "/v1/sessions/same/snapshot", "").Has("On " + node)
			c.to(t, node, "GET", "/metrics", "").OK()
		}
		remote := c.client(t)
		remote("open", site+"/status/200").Exits(0)
		for range replicas {
			remote("snapshot").Exits(0).Has("An answer")
		}
	})

	t.Run("the workbench shows its page, and its note reaches an agent", func(t *testing.T) {
		p := testkit.Shared.Open(t, fields{"url": c.URL + "/#token=" + testkit.Token})
		p.Act("select", `combobox "Session"`, "value", "New session…")
		p.Act("type", `textbox "Address"`, "text", site+"/status/500", "submit", true)
		p.Act("wait", `#sessions:has(option:checked:not([value=""]))`)
		testkit.Eventually(
			t,
			"the live view has a picture",
			func() bool { return p.Eval("picture.naturalWidth > 0") == "true" },
		)
		p.Act("click", `button "Audit"`)
		p.Act("wait", "#issues li:first-child button")
		p.Act("click", "#issues li:first-child button")
		p.Act("wait", "", "text", "Note 1")
		wantNode(t, c.Do(t, "GET", "/v1/annotations", nil), "sightline-0").Has("The audit reports")
		wantNode(t, c.home.Do(t, "GET", "/healthz", nil), "sightline-0")
		testkit.NewCLI(t).Run("notes", "--server", c.home.URL).Exits(0).Has("The audit reports")
	})

	// The first replica is the worst to lose, since it also has the notes and the clients that name none.
	lost := c.replicas["sightline-0"]
	t.Run("a killed replica takes only its own sessions", func(t *testing.T) {
		var itsClient func(...string) testkit.Reply
		open := func() string { return itsClient("open", site+"/status/200", "--json").Exits(0).String("id") }
		testkit.Eventually(t, "a client has chosen that replica", func() bool {
			itsClient = c.client(t)
			return strings.HasPrefix(open(), lost.name)
		})
		lost.kill()
		for node := range sessions {
			if reply := c.Do(t, "POST", pathOn(node)+"/snapshot", nil); node != lost.name {
				wantNode(t, reply, node).Has("A session")
			} else if reply.Status != http.StatusBadGateway {
				t.Errorf("a lost session was answered with %d: %s", reply.Status, reply.Text)
			}
		}
		// No preview may fail, though the health check has had no time to see the loss.
		previews(t, replicas-1)
		previews(t, replicas-1)
		if reply := c.Do(t, "GET", "/v1/annotations", nil); reply.Status != http.StatusBadGateway {
			t.Errorf("another replica spoke for the notes, with %d: %s", reply.Status, reply.Text)
		}
		itsClient("snapshot").Exits(1).Has("sightline-0 does not answer")
		testkit.Eventually(
			t,
			"the gateway has seen the loss",
			func() bool { return c.Do(t, "GET", "/v1/sessions", nil).Status == http.StatusOK },
		)
		if id := open(); strings.HasPrefix(id, lost.name) {
			t.Errorf("the client opened %s", id)
		}
		itsClient("snapshot").Exits(0).Has("An answer")
	})

	t.Run("it comes back with its notes, and gets work again", func(t *testing.T) {
		lost.serve(t)
		testkit.Eventually(t, "the gateway has seen it return", func() bool { return readyNode(c.URL) == lost.name })
		c.Do(t, "POST", pathOn(lost.name)+"/snapshot", nil).Fails("not_found")
		c.Do(t, "GET", "/v1/annotations", nil).Has("The audit reports")
	})
}
