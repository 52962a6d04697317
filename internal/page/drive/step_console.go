package drive

import (
	"context"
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
	LogRequest
}

// Validate checks the fields.
func (s *ConsoleStep) Validate() error {
	return s.check()
}

// Run reads the console.
func (s *ConsoleStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	log, err := b.Console(ctx, s.LogRequest)
	return StepResult{Text: log.Text()}, err
}
