package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sightline/internal/base/scrub"
)

const callTimeout = time.Minute

// args are the arguments of a call.
type args map[string]any

// cost is what an agent has spent on a tool.
type cost struct {
	time  time.Duration
	calls int
	// bytes counts the text that a model reads, and no structured copy of it.
	bytes int
}

// reply is what a call gave.
type reply struct {
	text  string
	image []byte
}

// agent is one MCP connection to one tool, which runs in a home of its own.
// After its first failure, which err keeps, it makes no more calls.
type agent struct {
	*tool
	*arena
	home    string
	server  *exec.Cmd
	session *sdk.ClientSession
	spent   cost
	err     error
}

// connect starts a tool's server. The time until it has listed its tools is the agent's first cost.
func (a *arena) connect(t *tool, browser string) *agent {
	g := &agent{tool: t, arena: a}
	g.err = g.prepareServer(browser)
	if g.err != nil {
		return g
	}
	var complaints scrub.Tail
	g.server.Stderr = &complaints

	start := time.Now()
	err := g.handshake()
	g.spent.time = time.Since(start)
	if err != nil {
		g.fail("did not start: %v; has sh bench/prepare.sh been run?\n%s", err, complaints.String())
	}
	return g
}

func (g *agent) prepareServer(browser string) (err error) {
	g.home, err = os.MkdirTemp(g.folder, "")
	if err != nil {
		return err
	}
	launcher, err := g.launcher(browser, g.home)
	if err != nil {
		return err
	}

	g.server = g.command(g.arena, launcher)
	g.server.Dir = g.home
	g.server.Env = append(g.server.Env, "HOME="+g.home, "TMPDIR="+g.home, "PATH="+os.Getenv("PATH"), "LANG=C.UTF-8")
	g.server.WaitDelay = time.Second
	return nil
}

func (g *agent) handshake() (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	identity := &sdk.Implementation{Name: "race", Version: "1"}
	client := sdk.NewClient(identity, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}})

	// The newest version that all four speak, so that none pays for a refused offer.
	version := &sdk.ClientSessionOptions{ProtocolVersion: "2025-11-25"}
	g.session, err = client.Connect(ctx, &sdk.CommandTransport{Command: g.server}, version)
	if err != nil {
		return err
	}
	_, err = g.session.ListTools(ctx, nil)
	return err
}

// leave ends the tool's processes, and returns the agent's first failure.
func (g *agent) leave() error {
	failure := g.err
	if g.session != nil {
		g.err = nil
		g.quit(g)
		_ = g.session.Close()
	}
	return failure
}

// adopt makes an error the agent's failure, unless it has one.
func (g *agent) adopt(err error) { g.err = cmp.Or(g.err, err) }

func (g *agent) fail(format string, values ...any) { g.adopt(fmt.Errorf(g.name+" "+format, values...)) }

func (g *agent) call(name string, given args) reply {
	if g.err != nil {
		return reply{}
	}
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()

	start := time.Now()
	result, err := g.session.CallTool(ctx, &sdk.CallToolParams{Name: name, Arguments: given})
	took := time.Since(start)
	if err != nil {
		g.fail("failed at %s: %v", name, err)
		return reply{}
	}

	var r reply
	for _, block := range result.Content {
		switch block := block.(type) {
		case *sdk.TextContent:
			r.text += block.Text
		case *sdk.ImageContent:
			r.image = block.Data
		}
	}

	g.spent.time += took
	g.spent.calls++
	g.spent.bytes += len(r.text)
	fmt.Fprintf(g.transcript, "> %s %s %v: %v, %d bytes\n", g.name, name, given, took, len(r.text))
	fmt.Fprintln(g.transcript, scrub.Clip(r.text, 1500))
	if result.IsError {
		g.fail("failed at %s: %s", name, r.text)
	}
	return r
}

// measure returns what the calls in work cost. The race's own work between them does not count.
func (g *agent) measure(work func()) cost {
	g.spent = cost{}
	work()
	return g.spent
}

// expect fails unless a reply holds every phrase.
func (g *agent) expect(r reply, phrases ...string) {
	for _, phrase := range phrases {
		if !strings.Contains(r.text, phrase) {
			g.fail("gave a reply without %q:\n%s", phrase, scrub.Clip(r.text, 1500))
		}
	}
}

// ref finds a control in a snapshot, as a model would.
func (g *agent) ref(snapshot reply, role, name string) string {
	line := regexp.MustCompile(`.*` + role + ` " ?` + regexp.QuoteMeta(name) + ` ?".*`).FindString(snapshot.text)
	found := g.refPattern.FindStringSubmatch(line)
	if found == nil {
		g.fail("shows no %s %q:\n%s", role, name, scrub.Clip(snapshot.text, 1500))
		return ""
	}
	return found[1]
}
