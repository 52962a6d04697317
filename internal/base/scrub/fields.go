package scrub

import "regexp"

const secretName = `[\w.\[\]-]*(?:token|secret|passw|pwd|authoriz|credential|signature|jwt|api[_-]?key|session[_-]?id|cvc|cvv|card[_-]?num)[\w.\[\]-]*`

var (
	secretHeader = regexp.MustCompile(
		`(?i)cookie|authorization$|token|secret|api.?key|csrf|xsrf|signature|session|^x-auth`,
	)
	secretMember = regexp.MustCompile(`(?i)("` + secretName + `"\s*:\s*)"(?:[^"\\]|\\.)*"`)
	secretPair   = regexp.MustCompile(`(?i)((?:^|&)` + secretName + `=)[^&\s]*`)
	secretPart   = regexp.MustCompile(`(?i)(name="` + secretName + `"\r\n\r\n)[^\r]*`)
)

// Header hides the value of a header that carries a credential.
func Header(name, value string) string {
	if secretHeader.MatchString(name) {
		return redacted
	}
	return knownToken.ReplaceAllString(address.ReplaceAllStringFunc(value, Route), redacted)
}

// Body hides known tokens, and the fields of JSON or of a form whose names tell of a credential.
func Body(text string) string {
	text = secretMember.ReplaceAllString(text, `$1"`+redacted+`"`)
	text = secretPart.ReplaceAllString(secretPair.ReplaceAllString(text, "${1}"+redacted), "${1}"+redacted)
	return knownToken.ReplaceAllString(text, redacted)
}
