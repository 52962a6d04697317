package main

import (
	"os/exec"
	"regexp"
	"runtime"
	"strings"
)

func peers() []*tool { return []*tool{agentBrowser(), playwright(), devtools()} }

func agentBrowser() *tool {
	// By default it lists only controls, and every task needs the page's text too.
	snapshot := func(g *agent) reply { return g.call("agent_browser_snapshot", args{"interactive": false}) }
	act := func(g *agent, verb, ref string) { g.call("agent_browser_"+verb, args{"selector": "@" + ref}) }

	return &tool{
		name: "agent-browser",
		command: func(a *arena, browser string) *exec.Cmd {
			// A global install links to the native program, which spares it the start of Node.
			program := "agent-browser-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
			cmd := exec.Command(a.module("agent-browser/bin/"+program), "mcp")
			cmd.Env = []string{"AGENT_BROWSER_EXECUTABLE_PATH=" + browser, "AGENT_BROWSER_NO_VERSION_CHECK=1"}
			return cmd
		},
		refPattern: bracketedRef,
		open: func(g *agent, url string) reply {
			g.call("agent_browser_open", args{"url": url})
			return snapshot(g)
		},
		snapshot: snapshot,
		whole:    snapshot,
		click: func(g *agent, ref string) reply {
			act(g, "click", ref)
			return snapshot(g)
		},
		submit: func(g *agent, f form) reply {
			for _, field := range f.fields {
				g.call("agent_browser_fill", args{"selector": "@" + field.ref, "text": field.value})
			}
			act(g, "check", f.checkbox)
			act(g, "click", f.button)
			g.call("agent_browser_wait_for_text", args{"text": f.cue})
			return snapshot(g)
		},
		picture: func(g *agent) reply { return g.call("agent_browser_screenshot", args{"format": "jpeg"}) },
		quit:    func(g *agent) { g.call("agent_browser_close", args{}) },
	}
}

func playwright() *tool {
	// An action's reply only names a file that holds the snapshot, so seeing it takes a call either way.
	snapshot := func(g *agent) reply { return g.call("browser_snapshot", args{}) }
	click := func(g *agent, ref string) reply {
		g.call("browser_click", args{"target": ref})
		return snapshot(g)
	}

	return &tool{
		name: "Playwright MCP",
		command: func(a *arena, browser string) *exec.Cmd {
			return exec.Command(node(), a.module("@playwright/mcp/cli.js"), "--headless", "--executable-path", browser)
		},
		refPattern: bracketedRef,
		open: func(g *agent, url string) reply {
			g.call("browser_navigate", args{"url": url})
			return snapshot(g)
		},
		snapshot: snapshot,
		whole:    snapshot,
		click:    click,
		submit: func(g *agent, f form) reply {
			var fields []args
			for _, field := range f.fields {
				fields = append(
					fields,
					args{"name": field.name, "type": "textbox", "target": field.ref, "value": field.value},
				)
			}
			fields = append(fields, args{"name": "Terms", "type": "checkbox", "target": f.checkbox, "value": "true"})
			g.call("browser_fill_form", args{"fields": fields})
			return click(g, f.button)
		},
		picture: func(g *agent) reply { return g.call("browser_take_screenshot", args{"type": "jpeg", "scale": "css"}) },
		quit:    func(g *agent) { g.call("browser_close", args{}) },
	}
}

func devtools() *tool {
	const page = 1 // the tab that the browser starts with
	snapshot := func(g *agent) reply { return g.call("take_snapshot", args{"pageId": page}) }
	click := func(g *agent, ref string) reply {
		return g.call("click", args{"pageId": page, "uid": ref, "includeSnapshot": true})
	}

	return &tool{
		name: "chrome-devtools-mcp",
		command: func(a *arena, browser string) *exec.Cmd {
			cmd := exec.Command(node(), a.module(".bin/chrome-devtools-mcp"), "--headless", "--executablePath", browser,
				"--viewport", "1280x720", "--no-usage-statistics", "--no-performance-crux")
			cmd.Env = []string{"CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1", "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1"}
			return cmd
		},
		refPattern: regexp.MustCompile(`uid=(\w+)`),
		open: func(g *agent, url string) reply {
			g.call("navigate_page", args{"pageId": page, "url": url})
			return snapshot(g)
		},
		snapshot: snapshot,
		whole:    snapshot,
		click:    click,
		submit: func(g *agent, f form) reply {
			var elements []args
			for _, field := range f.fields {
				elements = append(elements, args{"uid": field.ref, "value": field.value})
			}
			elements = append(elements, args{"uid": f.checkbox, "value": "true"})
			g.call("fill_form", args{"pageId": page, "elements": elements})
			return click(g, f.button)
		},
		picture: func(g *agent) reply { return g.call("take_screenshot", args{"pageId": page, "format": "jpeg"}) },
		quit:    func(*agent) {},
	}
}
