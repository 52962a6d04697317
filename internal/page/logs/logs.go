// Package logs reads a session's console and its network log, and gives each entry its line in the project.
package logs

import (
	"fmt"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/page/source"
	"sightline/snapshot"
)

// maxEntries is the length of the longest list in a reply.
const maxEntries = 100

// Reader reads the logs of a tab's context.
type Reader struct {
	Tab      *browser.Tab
	Observer *snapshot.Observer
	Sources  *source.Resolver
	// Credentials knows what the session's requests have carried.
	Credentials *Credentials
}

// levels go from the least severe to the most.
var levels = []string{"debug", "info", "warning", "error"}

// levelAliases are the names that the console's methods and other tools use.
var levelAliases = map[string]string{"": "debug", "all": "debug", "log": "info", "warn": "warning"}

// Query chooses entries of a log.
type Query struct {
	Level  string `json:"level,omitzero" jsonschema:"The least severe level to show: debug, info, warning or error. For requests, error means those that failed."`
	Filter string `json:"filter,omitzero" jsonschema:"Show only entries that hold this text."`
	Since  int    `json:"since,omitzero" jsonschema:"Show only entries after this seq."`
}

// Validate checks the fields.
func (f Query) Validate() error {
	if severityOf(f.Level) < 0 {
		return fault.New(fault.Invalid, "level must be debug, info, warning or error")
	}
	if f.Since < 0 {
		return fault.New(fault.Invalid, "since must be the seq of an entry")
	}
	return nil
}

// severityOf is a level's place among the levels, or -1.
func severityOf(level string) int {
	if name, isAlias := levelAliases[level]; isAlias {
		level = name
	}
	return slices.Index(levels, level)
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
	if len(lines) == 0 {
		return "no entries"
	}
	return strings.Join(lines, "\n")
}

// extent is how many entries a log has ever had, and how many of the newest it still keeps.
type extent struct{ total, kept int }

// newest bounds the entries that have passed a filter.
func newest[Entry fmt.Stringer](matching []Entry, log extent, since int) Log[Entry] {
	tooMany := max(0, len(matching)-maxEntries)
	forgotten := max(0, log.total-log.kept-since)
	return Log[Entry]{Entries: matching[tooMany:], LeftOut: tooMany + forgotten, LastSeq: log.total}
}
