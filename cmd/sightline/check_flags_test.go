package main

import (
	"strings"
	"testing"
)

func TestACommandInAReportHoldsNoSecret(t *testing.T) {
	const plain = "NODE_ENV=test npm run dev -- --port 5173 --strictPort"
	if got := withoutInlineSecrets(plain); got != plain {
		t.Errorf("a command with no secret became %s", got)
	}
	for _, command := range []string{
		"API_TOKEN=hunter22 npm start",
		"serve --password 'my hunter22'",
		"DATABASE_URL=postgres://me:hunter22@db/shop npm start",
	} {
		if got := withoutInlineSecrets(command); strings.Contains(got, "hunter22") {
			t.Error(got)
		}
	}
}
