package drive

import "context"

func init() {
	register(Kind{
		Name:       "record",
		Summary:    "Give the session's steps so far as a check file",
		unrecorded: true,
		run:        (*batch).record,
	})
}

func (b *batch) record(ctx context.Context, _ Step) (StepResult, error) {
	recording, err := b.Record(ctx)
	return StepResult{Text: recording.text, Check: recording.Check}, err
}
