package drive

import (
	"context"
	"strings"
)

func init() {
	register(Kind{
		Name:       "console",
		Summary:    "Show the console",
		Fields:     strings.Fields("level filter since"),
		Observes:   true,
		unrecorded: true,
		check:      func(s Step) error { return LogRequest(s.consoleFields).check() },
		run:        (*batch).console,
	})
}

type consoleFields struct {
	Level  string `json:"level,omitzero" jsonschema:"The least severe level to show: debug, info, warning or error."`
	Filter string `json:"filter,omitzero" jsonschema:"Show only entries that hold this text."`
	Since  int    `json:"since,omitzero" jsonschema:"Show only entries after this seq."`
}

func (b *batch) console(ctx context.Context, s Step) (StepResult, error) {
	log, err := b.Console(ctx, LogRequest(s.consoleFields))
	return StepResult{Text: log.Text()}, err
}
