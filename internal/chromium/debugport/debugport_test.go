package debugport

import (
	"net/url"
	"testing"
)

func FuzzActivePortNamesOnlyLoopback(f *testing.F) {
	for _, seed := range []string{"9222\n/devtools/browser/19b7-8f4d", "9222\r\n/devtools/browser\n", "1@example.com\n/devtools/browser", "0\n/devtools/browser", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		if address := parseActivePort(written); address != "" {
			if parsed, err := url.Parse(
				address,
			); err != nil || parsed.Hostname() != "127.0.0.1" ||
				parsed.Port() == "0" {
				t.Fatalf("%q gives %s", written, address)
			}
		}
	})
}
