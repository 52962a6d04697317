package drive

import "context"

func init() {
	register[RecordStep](Kind{
		Name:       "record",
		Summary:    "Give the session's steps so far as a check file",
		Unrecorded: true,
	})
}

// RecordStep gives the session's steps so far as a check file.
type RecordStep struct{}

// Validate has nothing to check.
func (s *RecordStep) Validate() error {
	return nil
}

// Run makes the recording.
func (s *RecordStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	recording, err := b.Record(ctx)
	return StepResult{Text: recording.Text(), Check: recording.Check}, err
}
