package drive

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

const (
	maxEntries = 100
	// Each place costs a look into a source map.
	maxLocated, maxStacks = 20, 5
)

var levels = []string{"debug", "info", "warning", "error"}

// LogRequest filters a log.
type LogRequest struct {
	Level  string `json:"level,omitzero" jsonschema:"The least severe level to show: debug, info, warning or error. For requests, error means those that failed."`
	Filter string `json:"filter,omitzero" jsonschema:"Show only entries that hold this text."`
	Since  int    `json:"since,omitzero" jsonschema:"Show only entries after this seq."`
}

func (r LogRequest) rank() int {
	return slices.Index(
		levels,
		cmp.Or(map[string]string{"": "debug", "all": "debug", "log": "info", "warn": "warning"}[r.Level], r.Level),
	)
}

func (r LogRequest) check() error {
	if r.rank() < 0 {
		return invalid("level must be debug, info, warning or error")
	} else if r.Since < 0 {
		return invalid("since must be the seq of an entry")
	}
	return nil
}

// Log is the newest matching entries of a log, newest last.
type Log[Entry fmt.Stringer] struct {
	Entries []Entry `json:"entries"`
	// LeftOut counts older entries that match, or that are no longer kept.
	LeftOut int `json:"left_out"`
	// LastSeq is the value of since that gives only what comes after this reply.
	LastSeq int `json:"last_seq"`
}

// Text is one line an entry.
func (l Log[Entry]) Text() string {
	var lines []string
	if l.LeftOut > 0 {
		lines = append(lines, fmt.Sprintf("(%d older entries are left out)", l.LeftOut))
	}
	for _, entry := range l.Entries {
		lines = append(lines, entry.String())
	}
	return cmp.Or(joinLines(lines...), "no entries")
}

// newest bounds the entries that passed a filter. kept is how many of total the log still holds.
func newest[Entry fmt.Stringer](entries []Entry, kept, total, since int) Log[Entry] {
	cut := max(0, len(entries)-maxEntries)
	return Log[Entry]{Entries: entries[cut:], LeftOut: cut + max(0, total-kept-since), LastSeq: total}
}

// Place is where in the project, or else in a served script, a message came from.
type Place struct {
	File string `json:"file,omitzero"`
	Line int    `json:"line,omitzero"`
}

func (p Place) suffix() string {
	if p.File == "" {
		return ""
	}
	return fmt.Sprintf(" at %s:%d", p.File, p.Line)
}

// Message is one entry of the console.
type Message struct {
	Seq      int       `json:"seq"`
	Level    string    `json:"level"`
	Text     string    `json:"text"`
	Uncaught bool      `json:"uncaught,omitzero"`
	Time     time.Time `json:"time"`
	Tab      int       `json:"tab"`
	Place
	Stack []Frame `json:"stack,omitzero"`

	entry browser.ConsoleEntry
}

func (m Message) String() string {
	level := m.Level
	if m.Uncaught {
		level += " uncaught"
	}
	return fmt.Sprintf("%d %s %s%s", m.Seq, level, scrub.Quote(scrub.Clip(m.Text, 500)), m.suffix()+stackLines(m.Stack))
}

func (d *Driver) locate(ctx context.Context, entry browser.ConsoleEntry) Place {
	if len(entry.Stack) == 0 {
		return Place{}
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	ctx, stop := d.Tab().UntilLeaving(ctx)
	defer stop()
	if at, ok := d.Sources.LocateStack(ctx, d.Tab(), entry.Stack); ok {
		return Place{at.File, at.Line}
	}
	return Place{scrub.Address(scrub.Clip(scrub.URL(entry.Stack[0].Script.URL), 200)), entry.Stack[0].Line + 1}
}

// Console returns console messages and uncaught exceptions.
func (d *Driver) Console(ctx context.Context, request LogRequest) (Log[Message], error) {
	if err := cmp.Or(request.check(), d.Context.Err()); err != nil {
		return Log[Message]{}, err
	}
	d.Observer.CollectSecrets(ctx, d.Tab())
	all, total := d.Context.Console()
	var matching []Message
	for _, e := range all {
		text := d.Observer.Hide(e.Text)
		if e.Seq > request.Since && slices.Index(levels, e.Level) >= request.rank() &&
			strings.Contains(scrub.Fold(text), scrub.Fold(request.Filter)) {
			matching = append(
				matching,
				Message{
					Seq:      e.Seq,
					Level:    e.Level,
					Text:     text,
					Uncaught: e.Uncaught,
					Time:     e.Time,
					Tab:      e.Tab,
					entry:    e,
				},
			)
		}
	}
	log, located := newest(matching, len(all), total, request.Since), 0
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	for i, message := range slices.Backward(log.Entries) {
		if (message.Level == "error" || message.Level == "warning") && located < maxLocated {
			log.Entries[i].Place = d.locate(ctx, message.entry)
			if located++; message.Level == "error" && located <= maxStacks {
				log.Entries[i].Stack = d.frames(ctx, message.entry.Stack)
			}
		}
		if len(log.Entries)-i <= maxLocated {
			log.Entries[i].Text = d.Observer.Hide(message.entry.Whole(ctx))
		}
	}
	return log, nil
}

// Exchange is one entry of the network log.
type Exchange struct{ browser.Request }

func (e Exchange) String() string {
	outcome := fmt.Sprintf("%s %d ms", cmp.Or(e.Error, strconv.Itoa(e.Status)), e.DurationMS)
	if e.Pending && e.Status == 0 {
		outcome = "pending"
	}
	return fmt.Sprintf("%d %s %s %s %s", e.Seq, e.Method, scrub.Clip(e.URL, 300), e.Type, outcome)
}

// Network returns the requests that the session's pages have made.
func (d *Driver) Network(ctx context.Context, request LogRequest) (Log[Exchange], error) {
	if err := cmp.Or(request.check(), d.Context.Err()); err != nil {
		return Log[Exchange]{}, err
	}
	d.Observer.CollectSecrets(ctx, d.Tab())
	all, total := d.Context.Requests()
	var matching []Exchange
	for _, r := range all {
		r.URL = d.Observer.Hide(r.URL)
		if r.Seq > request.Since && (request.rank() < 2 || r.Failed()) &&
			scrub.Matches(strings.ToLower(request.Filter), strings.ToLower(Exchange{r}.String())) {
			matching = append(matching, Exchange{r})
		}
	}
	return newest(matching, len(all), total, request.Since), nil
}
