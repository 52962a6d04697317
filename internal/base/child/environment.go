package child

import (
	"os/exec"
	"slices"
	"strings"
)

// Environment is the one that a command would get, without Sightline's own secrets.
func Environment(cmd *exec.Cmd) []string {
	return slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "SIGHTLINE_TOKEN=") || strings.HasPrefix(entry, "SIGHTLINE_VISION_KEY=")
	})
}
