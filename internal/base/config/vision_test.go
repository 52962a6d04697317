package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestVisionSettingsAreChecked(t *testing.T) {
	for given, want := range map[Vision]string{
		{}:                                      "<nil>",
		{"anthropic", "m", ""}:                  "<nil>",
		{"openai", "m", "http://localhost/v1"}:  "<nil>",
		{"", "m", ""}:                           "--vision-provider must be",
		{"other", "m", ""}:                      "--vision-provider must be",
		{"openai", "", ""}:                      "needs --vision-model",
		{"openai", "m", "localhost:11434"}:      "--vision-url must be",
		{"openai", "m", "http://a:b@localhost"}: "--vision-url must be",
	} {
		if got := fmt.Sprint(given.check()); !strings.Contains(got, want) {
			t.Errorf("%+v: got %s, want %s", given, got, want)
		}
	}
}
