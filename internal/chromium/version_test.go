package chromium

import (
	"slices"
	"strings"
	"testing"
)

func TestABrowserThatIsTooOldOrUnknownIsRefused(t *testing.T) {
	cases := []struct{ product, userAgent, complaint string }{
		{"HeadlessChrome/134.0.6998.35", "", ""},
		{"Edg/140.0.3485.54", "", ""},
		{"", "Mozilla/5.0 Chrome/142.0.0.0 Electron/39.0.0", ""},
		{"Chrome/133.0.6943.141", "", "too old"},
		{"Chrome/99.0.1.2", "a disguise: Chrome/150.0.0.0", "too old"},
		{"Firefox/140.0", "Mozilla/5.0 Gecko/20100101 Firefox/140.0", "does not say"},
	}
	for _, c := range cases {
		err := CheckVersion(c.product, c.userAgent)
		if (err == nil) != (c.complaint == "") {
			t.Errorf("%s gives %v", c.product, err)
		}
		if err == nil {
			continue
		}
		if !strings.Contains(err.Error(), c.complaint) || !strings.Contains(err.Error(), "134") {
			t.Errorf("%s gives %v, want %q and the oldest version", c.product, err, c.complaint)
		}
	}
}

func TestTheBrowserGetsNoSecretAndNoTempDirThatIsTooLong(t *testing.T) {
	given := []string{"PATH=/bin", "LC_ALL=C", "SIGHTLINE_TOKEN=t", "AWS_KEY=k", "TMPDIR=/var/tmp"}
	if got := environment(given); !slices.Equal(got, []string{"PATH=/bin", "LC_ALL=C", "TMPDIR=/var/tmp"}) {
		t.Errorf("it gets %q", got)
	}
	if got := environment([]string{"TMPDIR=/" + strings.Repeat("folder/", 10)}); got != nil {
		t.Errorf("it gets %q", got)
	}
}
