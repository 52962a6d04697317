package check

import (
	"testing"

	"sightline/internal/base/schema"
)

func TestWhatACheckAllows(t *testing.T) {
	var c Check
	if err := schema.Decode(
		[]byte(`{"allow_status": 404, "allow_exceptions": "resizeobserver  LOOP"}`),
		&c,
	); err != nil {
		t.Fatal(err)
	}
	if !c.AllowStatus.allow(200) || !c.AllowStatus.allow(404) || c.AllowStatus.allow(500) {
		t.Errorf("statuses: %+v", c.AllowStatus)
	}
	if !c.AllowExceptions.allow("Error: ResizeObserver loop completed") || c.AllowExceptions.allow("TypeError") {
		t.Errorf("exceptions: %+v", c.AllowExceptions)
	}

	for _, wrong := range []string{
		`{"allow_status": 40}`, `{"allow_status": "404"}`, `{"allow_exceptions": [" "]}`, `{"allow_exceptions": 1}`,
	} {
		if schema.Decode([]byte(wrong), new(Check)) == nil {
			t.Errorf("%s was taken", wrong)
		}
	}
}
