package drive

import (
	"context"

	"sightline/internal/page/logs"
)

func init() {
	register[ConsoleStep](Kind{
		Name:       "console",
		Summary:    "Show the console",
		Observes:   true,
		Unrecorded: true,
	})
}

// ConsoleStep shows the console.
type ConsoleStep struct {
	logs.Query
}

// Validate checks the fields.
func (s *ConsoleStep) Validate() error {
	return s.Query.Validate()
}

// Run reads the console.
func (s *ConsoleStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	log, err := b.Logs().Console(ctx, s.Query)
	return StepResult{Text: log.Text()}, err
}
