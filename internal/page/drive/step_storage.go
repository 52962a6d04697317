package drive

import (
	"context"

	"github.com/go-json-experiment/json"
)

func init() {
	register(Kind{
		Name:       "storage",
		Summary:    "Export cookies and storage",
		Observes:   true,
		unrecorded: true,
		run:        (*batch).storage,
	})
}

func (b *batch) storage(ctx context.Context, _ Step) (StepResult, error) {
	state, err := b.Context.Storage(ctx)
	if err != nil {
		return StepResult{}, err
	}
	encoded, err := json.Marshal(state)
	return StepResult{Text: "storage_state = " + string(encoded), StorageState: &state}, err
}
