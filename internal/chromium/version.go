package chromium

import (
	"regexp"
	"strconv"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
)

// OldestVersion is the first that reports the start of a navigation (Page.frameStartedNavigating).
// With an older one, an error page or a dead server could not be told from a page that loaded.
const OldestVersion = 134

var versionNumber = regexp.MustCompile(`(?:Chrome|Chromium|Edg)/(\d{1,6})\.`)

// CheckVersion refuses a browser that is too old, or that does not say which Chromium it is.
// The product is asked first, since a flag can replace the user agent.
func CheckVersion(product, userAgent string) error {
	const remedy = "update it, or run `sightline install`"
	name := scrub.Quote(scrub.Line(product, 80))

	found := versionNumber.FindStringSubmatch(product + " " + userAgent)
	if found == nil {
		const format = "the browser %s does not say which Chromium it is, and Sightline needs %d or later; %s"
		return fault.New(fault.NoBrowser, format, name, OldestVersion, remedy)
	}
	if major, err := strconv.Atoi(found[1]); err != nil || major < OldestVersion {
		const format = "the browser %s is too old: Sightline needs Chromium %d or later; %s"
		return fault.New(fault.NoBrowser, format, name, OldestVersion, remedy)
	}
	return nil
}
