// Package console keeps the log of what pages print and throw.
package console

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/base/ring"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
	"sightline/internal/chromium/inspect"
)

const (
	// MaxTextLength is how much of a message is kept.
	MaxTextLength = 2000
	// The objects of a message with more arguments than this are not opened.
	maxKeptArguments = 6
)

var levels = map[string]string{
	"error":   "error",
	"assert":  "error",
	"warning": "warning",
	"debug":   "debug",
	"verbose": "debug",
}

// Entry is a console message, an uncaught exception, or a complaint of the browser itself.
type Entry struct {
	Seq int
	// Level is "debug", "info", "warning" or "error".
	Level    string
	Text     string
	Uncaught bool
	Time     time.Time
	Tab      int
	Stack    []inspect.CallSite

	// arguments are kept when one has objects in it that Text does not show.
	arguments []*runtime.RemoteObject
	session   *devtools.Session
}

// Log holds the newest entries of a context's tabs. The lock that its Recorders are given guards it.
type Log struct{ ring ring.Ring[Entry] }

// Entries returns the newest entries, and the number of all that were ever logged.
func (l *Log) Entries() (entries []Entry, total int) {
	return slices.Clone(l.ring.Entries), l.ring.Total
}

// Recorder adds the messages of one session to a log. Its functions are called with Lock held.
type Recorder struct {
	Log       *Log
	Lock      sync.Locker
	Inspector *inspect.Inspector
	// Tab is the number of the session's tab.
	Tab int
	// ExplainNetError turns one of Chromium's net:: errors into its cause.
	ExplainNetError func(address, netError string) string
	// OnError hears of each uncaught exception, and of each error that the network log will not show.
	OnError func(Entry)

	calls int
}

// Start adds the commands that switch the messages on to a session's set-up.
func (r *Recorder) Start(setUp *devtools.Batch) {
	s := setUp.Session
	devtools.On(s, r.Lock, runtime.ConsoleAPICalled, r.onCall)
	devtools.On(s, r.Lock, runtime.ExceptionThrown, r.onException)
	devtools.On(s, r.Lock, log.EntryAdded, r.onComplaint)
	devtools.Add(setUp, runtime.Enable, cdp.Empty{})
	devtools.Add(setUp, log.Enable, cdp.Empty{})
}

func (r *Recorder) add(entry Entry) Entry {
	entry.Seq = r.Log.ring.Total + 1
	entry.Time = time.Now()
	entry.Tab = r.Tab
	entry.Level = cmp.Or(levels[entry.Level], "info")

	text := scrub.Clip(strings.ToValidUTF8(entry.Text, "\uFFFD"), MaxTextLength)
	entry.Text = strings.Clone(text) // or the clipped text would keep the whole message in memory
	r.Log.ring.Add(entry)
	return entry
}

func (r *Recorder) onCall(e *runtime.EventConsoleAPICalled) {
	if e.Type == "endGroup" || e.Type == "clear" {
		r.Log.ring.Total += unsentCount(e)
		return
	}

	entry := Entry{
		Level: string(e.Type),
		Text:  format(e.Args, Describe),
		Stack: r.Inspector.Stack(e.StackTrace, inspect.MaxStackDepth),
	}
	hasRoom := len(e.Args) <= maxKeptArguments && len(entry.Text) < MaxTextLength
	if hasRoom && slices.ContainsFunc(e.Args, isNested) {
		entry.arguments = e.Args
		entry.session = r.Inspector.Session
	}
	entry = r.add(entry)
	if entry.Level == "error" {
		r.OnError(entry)
	}

	// The browser keeps every logged object alive until it is told otherwise.
	r.calls++
	if r.calls%ring.Size == 0 {
		release := runtime.ReleaseObjectGroupParams{ObjectGroup: "console"}
		devtools.Send(r.Inspector.Session, runtime.ReleaseObjectGroup, release)
	}
}

// unsentCount reads how many messages of a burst flood.js has left out. Any other call gives 0.
func unsentCount(e *runtime.EventConsoleAPICalled) int {
	if len(e.Args) != 2 || Describe(e.Args[0]) != "sightline:unsent" {
		return 0
	}
	count, err := strconv.ParseUint(Describe(e.Args[1]), 10, 32)
	if err != nil {
		return 0
	}
	return int(count)
}

func (r *Recorder) onException(e *runtime.EventExceptionThrown) {
	details := e.ExceptionDetails
	stack := r.Inspector.Stack(details.StackTrace, inspect.MaxStackDepth)
	if len(stack) == 0 && details.URL != "" { // a syntax error has a place, but no stack
		stack = []inspect.CallSite{{
			Script: r.Inspector.Script(details.ScriptID, details.URL),
			Line:   int(details.LineNumber),
			Column: int(details.ColumnNumber),
		}}
	}
	entry := r.add(Entry{Level: "error", Uncaught: true, Text: ExceptionText(details), Stack: stack})
	r.OnError(entry)
}

func (r *Recorder) onComplaint(e *log.EventEntryAdded) {
	complaint := e.Entry
	comesTwice := complaint.Source == "worker" // the worker's own session reports it too
	if comesTwice || complaint.Level == "verbose" || strings.HasSuffix(complaint.URL, "/favicon.ico") {
		return
	}

	text := complaint.Text
	if complaint.Source == "network" {
		if before, netError, found := strings.Cut(text, "net::"); found {
			text = before + r.ExplainNetError(complaint.URL, "net::"+netError)
		}
		text += " " + scrub.Address(complaint.URL)
	}
	stack := r.Inspector.Stack(complaint.StackTrace, inspect.MaxStackDepth)
	entry := r.add(Entry{Level: string(complaint.Level), Text: text, Stack: stack})

	// What a Content-Security-Policy refuses may never become a request.
	if complaint.Source == "security" && entry.Level == "error" {
		r.OnError(entry)
	}
}
