package browser

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
)

const (
	maxMessageLength = 2000
	deepestStack     = 32
)

// ConsoleEntry is a console message, an uncaught exception, or a complaint of the browser itself.
type ConsoleEntry struct {
	Seq int
	// Level is "debug", "info", "warning" or "error".
	Level    string
	Text     string
	Uncaught bool
	Time     time.Time
	Tab      int
	Stack    []CallSite

	// arguments are kept when one has objects in it that Text does not show.
	arguments []*runtime.RemoteObject
	session   *devtools.Session
}

// CallSite is a place in a served script. Line and Column count from 0.
type CallSite struct {
	Function string
	Script   Script
	Line     int
	Column   int
}

var consoleLevels = map[string]string{
	"error":   "error",
	"assert":  "error",
	"warning": "warning",
	"debug":   "debug",
	"verbose": "debug",
}

func (t *Tab) listenToConsole(s *devtools.Session) {
	logged := 0
	add := func(entry *ConsoleEntry) {
		entry.Seq, entry.Time, entry.Tab = t.context.console.total+1, time.Now(), t.number
		entry.Level = cmp.Or(consoleLevels[entry.Level], "info")
		// Clone, or the clipped text would keep the whole message in memory.
		entry.Text = strings.Clone(scrub.Clip(strings.ToValidUTF8(entry.Text, "\uFFFD"), maxMessageLength))
		t.context.console.add(entry)
	}
	devtools.On(s, t.state, runtime.ConsoleAPICalled, func(e *runtime.EventConsoleAPICalled) {
		if e.Type == "endGroup" && len(e.Args) == 2 && describe(e.Args[0]) == "sightline:unsent" { // see flood.js
			unsent, _ := strconv.ParseUint(describe(e.Args[1]), 10, 32)
			t.context.console.total += int(unsent)
		}
		if e.Type == "endGroup" || e.Type == "clear" {
			return
		}
		entry := &ConsoleEntry{
			Level: string(e.Type),
			Text:  formatArguments(e.Args, describe),
			Stack: t.callSites(s, e.StackTrace, deepestStack),
		}
		if len(e.Args) <= 6 && len(entry.Text) < maxMessageLength && slices.ContainsFunc(e.Args, isNested) {
			entry.arguments, entry.session = e.Args, s
		}
		if add(entry); entry.Level == "error" {
			t.context.notify(Notice{Kind: ErrorLogged, Tab: t, Exception: *entry})
		}
		logged++
		if logged%ringSize == 0 {
			devtools.Send(s, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: "console"})
		}
	})
	devtools.On(s, t.state, runtime.ExceptionThrown, func(e *runtime.EventExceptionThrown) {
		details := e.ExceptionDetails
		entry := &ConsoleEntry{
			Level:    "error",
			Uncaught: true,
			Text:     exceptionText(details),
			Stack:    t.callSites(s, details.StackTrace, deepestStack),
		}
		if len(entry.Stack) == 0 && details.URL != "" {
			entry.Stack = []CallSite{
				{
					Script: t.script(s, details.ScriptID, details.URL),
					Line:   int(details.LineNumber),
					Column: int(details.ColumnNumber),
				},
			}
		}
		add(entry)
		t.context.notify(Notice{Kind: ExceptionThrown, Tab: t, Exception: *entry})
	})
	devtools.On(s, t.state, log.EntryAdded, func(e *log.EventEntryAdded) {
		// A worker's messages come by its own session.
		if e.Entry.Source == "worker" || e.Entry.Level == "verbose" || strings.HasSuffix(e.Entry.URL, "/favicon.ico") {
			return
		}
		text := e.Entry.Text
		if e.Entry.Source == "network" {
			if before, netError, found := strings.Cut(text, "net::"); found {
				reason, _ := t.context.cause(e.Entry.URL, "net::"+netError)
				text = before + reason
			}
			text += " " + scrub.Address(e.Entry.URL)
		}
		entry := &ConsoleEntry{
			Level: string(e.Entry.Level),
			Text:  text,
			Stack: t.callSites(s, e.Entry.StackTrace, deepestStack),
		}
		// What a Content-Security-Policy refuses may never become a request.
		if add(entry); e.Entry.Source == "security" && entry.Level == "error" {
			t.context.notify(Notice{Kind: ErrorLogged, Tab: t, Exception: *entry})
		}
	})
	devtools.Send(s, runtime.Enable, cdp.Empty{})
	devtools.Send(s, log.Enable, cdp.Empty{})
}

func (t *Tab) callSites(s *devtools.Session, trace *runtime.StackTrace, most int) []CallSite {
	if trace == nil {
		return nil
	}
	var sites []CallSite
	for _, f := range trace.CallFrames {
		if f.URL != ownScriptURL && len(sites) < most {
			sites = append(
				sites,
				CallSite{
					scrub.Clip(f.FunctionName, 200),
					t.script(s, f.ScriptID, f.URL),
					int(f.LineNumber),
					int(f.ColumnNumber),
				},
			)
		}
	}
	return sites
}

// Console returns the newest entries of the console, and the number of all that were ever logged.
func (c *Context) Console() (entries []ConsoleEntry, total int) {
	c.state.Lock()
	defer c.state.Unlock()
	for _, entry := range c.console.entries {
		entries = append(entries, *entry)
	}
	return entries, c.console.total
}

func exceptionText(details *runtime.ExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	return describe(details.Exception)
}

var formatSpecifier = regexp.MustCompile(`%[sdifoOc%]`)

// formatArguments follows the Console Standard's formatter.
func formatArguments(args []*runtime.RemoteObject, describe func(*runtime.RemoteObject) string) string {
	var parts []string
	if len(args) > 1 && args[0].Type == "string" {
		format := describe(args[0])
		args = args[1:]
		parts = append(parts, formatSpecifier.ReplaceAllStringFunc(format, func(specifier string) string {
			if specifier == "%%" || len(args) == 0 {
				return strings.Replace(specifier, "%%", "%", 1)
			}
			arg := args[0]
			args = args[1:]
			if specifier == "%c" {
				return ""
			}
			return describe(arg)
		}))
	}
	for _, arg := range args {
		parts = append(parts, describe(arg))
	}
	return strings.Join(parts, " ")
}

func describe(object *runtime.RemoteObject) string {
	switch {
	case object.Type == "string":
		var text string
		_ = jsonv2.Unmarshal(object.Value, &text, chromedp.DefaultUnmarshalOptions)
		return text
	case object.Subtype == "error":
		message, _, _ := strings.Cut(object.Description, "\n    at ")
		return message
	case object.Preview != nil && (object.Subtype == "" || object.Subtype == "array"):
		return describePreview(object.Preview)
	}
	return cmp.Or(object.Description, string(object.Value), string(object.Type))
}

func describePreview(preview *runtime.ObjectPreview) string {
	var fields []string
	for _, property := range preview.Properties {
		value := property.Value
		if property.Type == "string" {
			value = scrub.Quote(value)
		}
		if preview.Subtype != "array" {
			value = property.Name + ": " + value
		}
		fields = append(fields, value)
	}
	if preview.Overflow {
		fields = append(fields, "…")
	}
	if preview.Subtype == "array" {
		return "[" + strings.Join(fields, ", ") + "]"
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
