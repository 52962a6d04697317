package config

import (
	"net/url"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"sightline/internal/base/fault"
)

// Vision names the model that an audit may ask for a critique.
type Vision struct {
	Provider, Model, URL string
}

func (v *Vision) bind(flags *pflag.FlagSet) {
	flags.StringVar(
		&v.Provider,
		"vision-provider",
		"",
		"API of the model that an audit's vision asks: anthropic or openai (default: none)",
	)
	flags.StringVar(&v.Model, "vision-model", "", "Name of that model; its key is SIGHTLINE_VISION_KEY")
	flags.StringVar(&v.URL, "vision-url", "", "Base URL of that API (default: the provider's own)")
}

func (v *Vision) check() error {
	if *v == (Vision{}) {
		return nil
	}
	if v.Provider != "anthropic" && v.Provider != "openai" {
		return fault.New(
			fault.Invalid,
			"--vision-provider must be anthropic, or openai for any API that is compatible with it, not %q",
			v.Provider,
		)
	}
	if v.Model == "" {
		return fault.New(
			fault.Invalid,
			"--vision-provider needs --vision-model, the name of a model that takes pictures",
		)
	}

	// The message leaves the address out, since it may hold a secret.
	if v.URL != "" && !isPlainWebAddress(v.URL) {
		return fault.New(
			fault.Invalid,
			"--vision-url must be an http or https address with no credentials, such as http://localhost:11434/v1",
		)
	}
	return nil
}

func isPlainWebAddress(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.User != nil {
		return false
	}
	return parsed.Scheme == "http" || parsed.Scheme == "https"
}

// VisionKey is the key of the model's API, if any. Like the token, it has no flag.
func VisionKey() string { return strings.TrimSpace(os.Getenv("SIGHTLINE_VISION_KEY")) }
