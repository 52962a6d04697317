package drive

import (
	"context"

	"github.com/go-json-experiment/json"
)

func init() {
	register[StorageStep](Kind{
		Name:       "storage",
		Summary:    "Export cookies and storage",
		Observes:   true,
		Unrecorded: true,
	})
}

// StorageStep exports cookies and storage.
type StorageStep struct{}

// Validate has nothing to check.
func (s *StorageStep) Validate() error {
	return nil
}

// Run reads them.
func (s *StorageStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	state, err := b.Context.Storage(ctx)
	if err != nil {
		return StepResult{}, err
	}
	b.incomplete.Merge(state.Unread())

	encoded, err := json.Marshal(state)
	return StepResult{Text: "storage_state = " + string(encoded), StorageState: &state}, err
}
