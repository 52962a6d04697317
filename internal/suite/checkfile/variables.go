package checkfile

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// variable matches ${NAME} and ${NAME:-default}, and with a second $ before it, the same to be left as it is.
var variable = regexp.MustCompile(`\$?\$\{([A-Za-z_]\w*)(:-[^}\n]*)?\}`)

// JavaScript writes its own variables the same way, so in these fields only names in capitals count.
var codeFields = []string{"expression", "body", "html"}

// What fills these is a setting, which a page may well show for other reasons.
var settingFields = []string{"viewport", "viewports", "device", "color_scheme", "locale", "timezone", "storage_state", "files", "file_path", "project_root", "timeout_ms", "count", "width", "height"}

// expand fills in the variables of a field's text, and notes their values as secrets.
func (r *reader) expand(field, text string) (expanded string, err error) {
	expanded = variable.ReplaceAllStringFunc(showBraces.Replace(text), func(written string) string {
		parts := variable.FindStringSubmatch(written)
		name, fallback := parts[1], parts[2]
		if strings.HasPrefix(written, "$$") {
			return written[1:]
		} else if slices.Contains(codeFields, field) && name != strings.ToUpper(name) {
			return written
		}
		value, set := r.Getenv(name)
		if value == "" && fallback != "" {
			return fallback[len(":-"):]
		} else if !set {
			err = fmt.Errorf("the variable %s is not set; set it, give a default as ${%[1]s:-value}, or write $${%[1]s} for those very characters", name)
		}
		if !slices.Contains(settingFields, field) && !isPlainAddress(field, value) {
			r.keepSecret(value)
		}
		return value
	})
	return expanded, err
}

func (r *reader) keepSecret(value string) {
	if value != "" && !slices.Contains(r.secrets, value) {
		r.secrets = append(r.secrets, value)
	}
}

var hostOrPort = regexp.MustCompile(`^(?:localhost|[\d.]{7,15})?:?\d{0,5}$`)

// isPlainAddress reports a site's address with nothing in it that could be a key. A report is of little use without it.
func isPlainAddress(field, value string) bool {
	address, err := url.Parse(value)
	return field == "url" && (hostOrPort.MatchString(value) || err == nil && address.Host != "" && address.User == nil && address.RawQuery+address.Fragment == "" && len(address.Path) < 16)
}
