package device

import (
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/emulation"
)

// UserAgent gives a tab the device's user agent and a language. Either may be empty.
//
// Chromium stops sending client hints once the user agent is overridden without them, so they are derived from it.
// An empty user agent overrides nothing, and leaves the browser's own hints.
func UserAgent(device Device, browserVersion, locale string) emulation.SetUserAgentOverrideParams {
	params := emulation.SetUserAgentOverrideParams{AcceptLanguage: locale}
	if device.UserAgent != "" {
		params.UserAgent = strings.ReplaceAll(device.UserAgent, "{version}", browserVersion)
		params.UserAgentMetadata = clientHints(params.UserAgent)
	}
	return params
}

// A system's pattern finds it in a user agent, with its version where that is given. The first that matches counts.
var systems = []struct {
	name         string
	architecture string // phones and tablets give none
	pattern      *regexp.Regexp
}{
	{"Android", "", regexp.MustCompile(`Android ([\d.]+)`)},
	{"iOS", "", regexp.MustCompile(`(?:iPhone|iPad).*? OS ([\d_]+)`)},
	{"Windows", "x86", regexp.MustCompile(`Windows NT ([\d.]+)`)},
	{"macOS", "x86", regexp.MustCompile(`Mac OS X ([\d_.]+)`)},
	{"Linux", "x86", regexp.MustCompile(`Linux()`)},
}

// The model follows Android's version, and in old user agents a language.
var androidModel = regexp.MustCompile(`Android [\d.]+; (?:[a-z]{2}-[a-zA-Z]{2}; )?(.+?)(?: Build/|\) Apple)`)

// clientHints leaves the brands out, so that they stay the browser's own.
func clientHints(userAgent string) *emulation.UserAgentMetadata {
	// The hint means a phone. A tablet asks for the desktop's pages, though its viewport is a mobile one.
	isPhone := strings.Contains(userAgent, "Mobile") && !strings.Contains(userAgent, "iPad")
	hints := &emulation.UserAgentMetadata{Mobile: isPhone}

	for _, system := range systems {
		if found := system.pattern.FindStringSubmatch(userAgent); found != nil {
			hints.Platform = system.name
			hints.PlatformVersion = strings.ReplaceAll(found[1], "_", ".")
			hints.Architecture = system.architecture
			break
		}
	}
	if found := androidModel.FindStringSubmatch(userAgent); found != nil {
		hints.Model = found[1]
	}
	return hints
}
