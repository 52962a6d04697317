package main

import (
	"net"
	"os/exec"
	"regexp"
)

// tool is an MCP server, with the fewest calls in which its own documentation has an agent do each thing.
type tool struct {
	name string
	// command starts the server on a browser, with default settings but for that, a window and telemetry.
	command    func(a *arena, browser string) *exec.Cmd
	refPattern *regexp.Regexp
	// windowed marks a tool whose default snapshot of a long page is not the whole.
	windowed bool

	// open loads a page, and returns its snapshot.
	open func(g *agent, url string) reply
	// snapshot gives the page with its text, and whole leaves nothing out.
	snapshot, whole func(g *agent) reply
	// click returns a reply that shows the result.
	click func(g *agent, ref string) reply
	// submit returns a reply that shows the answer.
	submit  func(g *agent, f form) reply
	picture func(g *agent) reply
	// quit ends what would outlive the server.
	quit func(g *agent)
}

// form is a form as an agent has read it.
type form struct {
	fields           []field
	checkbox, button string
	// cue is a word of the answer, for a tool that must be told what to wait for.
	cue string
}

type field struct{ name, ref, value string }

var bracketedRef = regexp.MustCompile(`ref=(\w+)`)

func sightline(binary string) *tool {
	steps := func(g *agent, steps ...args) reply { return g.call("browser_steps", args{"steps": steps}) }

	return &tool{
		name: "Sightline",
		command: func(_ *arena, browser string) *exec.Cmd {
			cmd := exec.Command(binary, "mcp")
			cmd.Env = []string{"SIGHTLINE_BROWSER=" + browser, "SIGHTLINE_LISTEN=" + freeAddress()}
			return cmd
		},
		refPattern: bracketedRef,
		windowed:   true,
		open:       func(g *agent, url string) reply { return g.call("browser_open", args{"url": url}) },
		snapshot:   func(g *agent) reply { return g.call("browser_snapshot", args{}) },
		whole:      func(g *agent) reply { return g.call("browser_snapshot", args{"max_nodes": 100_000}) },
		click:      func(g *agent, ref string) reply { return steps(g, args{"action": "click", "target": ref}) },
		submit: func(g *agent, f form) reply {
			var typing []args
			for _, field := range f.fields {
				typing = append(typing, args{"action": "type", "target": field.ref, "text": field.value})
			}
			ticking := args{"action": "check", "target": f.checkbox}
			sending := args{"action": "click", "target": f.button}
			return steps(g, append(typing, ticking, sending)...)
		},
		picture: func(g *agent) reply { return g.call("browser_screenshot", args{}) },
		quit: func(g *agent) {
			stop := exec.Command(binary, "stop")
			stop.Env = g.server.Env
			_ = stop.Run()
		},
	}
}

// freeAddress keeps the race away from any service that already runs.
func freeAddress() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "127.0.0.1:0"
	}
	defer listener.Close()
	return listener.Addr().String()
}
