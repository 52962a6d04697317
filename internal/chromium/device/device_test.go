package device

import (
	"strings"
	"testing"
)

func TestClientHintsFollowTheUserAgent(t *testing.T) {
	cases := []struct {
		name, platform, model string
		mobile                bool
	}{
		{"pixel  7", "Android", "Pixel 7", true},
		{"Galaxy S5", "Android", "SM-G900P", true},
		{"Galaxy Tab S4", "Android", "SM-T837A", false},
		{"iPhone 15", "iOS", "", true},
		{"iPad Mini", "iOS", "", false},
		{"Desktop Chrome", "Windows", "", false},
		{"Desktop Safari", "macOS", "", false},
	}
	for _, c := range cases {
		found, err := Lookup(c.name)
		if err != nil {
			t.Fatal(err)
		}
		params := UserAgent(found, "150.0.1.2", "")
		hints := params.UserAgentMetadata
		if hints.Platform != c.platform || hints.Model != c.model || hints.Mobile != c.mobile {
			t.Errorf("%s has the hints %+v", c.name, hints)
		}
		if strings.Contains(params.UserAgent, "{") {
			t.Errorf("%s has the user agent %s", c.name, params.UserAgent)
		}
	}
}

func TestAnUnknownDeviceNamesItsFamily(t *testing.T) {
	if _, err := Lookup("Pixel 99"); err == nil || !strings.Contains(err.Error(), "Pixel 7") {
		t.Fatal(err)
	}
}
