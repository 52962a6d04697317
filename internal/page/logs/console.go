package logs

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sightline/browser"
	"sightline/internal/base/match"
	"sightline/internal/base/scrub"
)

// Each place costs a look into a source map, and each opened object a call into the page. Only the newest get them.
const (
	maxLocated = 20
	maxStacks  = 5
	maxOpened  = 20
	detailTime = 2 * time.Second
)

// Message is one entry of the console.
type Message struct {
	Seq      int       `json:"seq"`
	Level    string    `json:"level"`
	Text     string    `json:"text"`
	Uncaught bool      `json:"uncaught,omitzero"`
	Time     time.Time `json:"time"`
	Tab      int       `json:"tab"`
	Place
	Stack Stack `json:"stack,omitzero"`

	entry browser.ConsoleEntry
}

func newMessage(entry browser.ConsoleEntry) Message {
	return Message{
		Seq:      entry.Seq,
		Level:    entry.Level,
		Text:     entry.Text,
		Uncaught: entry.Uncaught,
		Time:     entry.Time,
		Tab:      entry.Tab,
		entry:    entry,
	}
}

func (m Message) String() string {
	level := m.Level
	if m.Uncaught {
		level += " uncaught"
	}
	text := scrub.Quote(scrub.Clip(m.Text, 500))
	return fmt.Sprintf("%d %s %s%s%s", m.Seq, level, text, m.Suffix(), m.Stack.Lines())
}

// Console returns console messages and uncaught exceptions.
func (r Reader) Console(ctx context.Context, filter Query) (Log[Message], error) {
	if err := r.begin(ctx, filter); err != nil {
		return Log[Message]{}, err
	}
	entries, total := r.Tab.Context().Console()
	var matching []Message
	for _, entry := range entries {
		if entry.Seq <= filter.Since || severityOf(entry.Level) < severityOf(filter.Level) {
			continue
		}
		if filter.Filter == "" || match.Filter(filter.Filter, entry.Text) {
			matching = append(matching, newMessage(entry))
		}
	}
	log := newest(matching, extent{total: total, kept: len(entries)}, filter.Since)
	r.addDetails(ctx, log.Entries)
	return log, nil
}

// begin checks a request for a log, and learns what the page's secret fields hold, which the log may repeat.
func (r Reader) begin(ctx context.Context, filter Query) error {
	if err := filter.Validate(); err != nil {
		return err
	}
	if err := r.Tab.Context().Err(); err != nil {
		return err
	}
	r.Observer.CollectSecrets(ctx, r.Tab)
	return nil
}

func (r Reader) addDetails(ctx context.Context, messages []Message) {
	ctx, cancel := context.WithTimeout(ctx, detailTime)
	defer cancel()
	located := 0
	for i := range slices.Backward(messages) {
		message := &messages[i]
		if len(messages)-i <= maxOpened {
			message.Text = message.entry.Whole(ctx)
		}
		if severityOf(message.Level) < severityOf("warning") || located == maxLocated {
			continue
		}
		located++
		message.Place = r.Locate(ctx, message.entry.Stack)
		if message.Level == "error" && located <= maxStacks {
			message.Stack = r.StackOf(ctx, message.entry.Stack)
		}
	}
}

// PageErrors describes the newest console errors of the page that the tab shows now.
func (r Reader) PageErrors(ctx context.Context) ([]string, error) {
	const maxErrors = 5
	log, err := r.Console(ctx, Query{Level: "error"})
	if err != nil {
		return nil, err
	}
	loadedAt := r.Tab.Location().Since
	var lines []string
	for _, message := range log.Entries {
		if message.Tab == r.Tab.Number() && !message.Time.Before(loadedAt) {
			lines = append(lines, scrub.Quote(scrub.Clip(message.Text, 300))+message.Suffix())
		}
	}
	return lines[max(0, len(lines)-maxErrors):], nil
}
