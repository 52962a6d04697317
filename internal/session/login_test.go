package session

import (
	"testing"

	"github.com/go-json-experiment/json"
)

func FuzzSavedLogin(f *testing.F) {
	f.Add(
		`[{"name": "a", "value": "b", "expiry": 1, "sameSite": "no_restriction", "partitionKey": {"topLevelSite": ["x"]}}]`,
	)
	f.Add(`{"cookies": [{"name": "a", "expires": 1e300}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		var first, again SavedLogin
		if json.Unmarshal([]byte(text), &first) != nil {
			return
		}
		encoded, _ := json.Marshal(first)
		if err := json.Unmarshal(
			encoded,
			&again,
		); err != nil || len(again.Cookies) != len(first.Cookies) ||
			again.Expired() != first.Expired() {
			t.Fatalf("%s is read again as %+v, %v", encoded, again, err)
		}
	})
}
