package drive

import (
	"fmt"

	"sightline/internal/base/scrub"
)

// Verbatim keeps a value as it is. A caller who writes the script chooses what to see, and may need it exact.
func (Value) Verbatim() scrub.Whole { return scrub.Whole{All: true} }

// Verbatim keeps what the steps were asked to give exactly: a script's value, a saved login or a recording.
func (o Outcome) Verbatim() scrub.Whole {
	var whole scrub.Whole
	for i, result := range o.Results {
		if result.Value != nil || result.StorageState != nil || result.Check != nil {
			for _, member := range []string{"text", "value", "storage_state", "check"} {
				whole.Values = append(whole.Values, fmt.Sprintf("/results/%d/%s", i, member))
			}
			whole.Texts = append(whole.Texts, result.Text)
		}
	}
	return whole
}
