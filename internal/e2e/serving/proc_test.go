//go:build linux || (soak && unix)

package serving

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"
	"testing"
)

func number(t testing.TB, text, pattern string) float64 {
	t.Helper()
	found := regexp.MustCompile(`(?m)^` + pattern).FindStringSubmatch(text)
	if found == nil {
		t.Fatalf("nothing matches %s in:\n%.2000s", pattern, text)
	}
	value, _ := strconv.ParseFloat(found[1], 64)
	return value
}

func megabytes(t testing.TB, pid int, file, field string) float64 {
	t.Helper()
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	if err != nil {
		t.Fatalf("memory is read from Linux's /proc: %v", err)
	}
	return math.Round(number(t, string(text), field+`:\s+(\d+) kB`) * 1024 / 1e6)
}
