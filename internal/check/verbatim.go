package check

import "sightline/internal/base/scrub"

// Verbatim keeps the login that a check was asked to give back, and the verdict, even if the password is "pass".
func (r Result) Verbatim() scrub.Whole {
	return scrub.Whole{Values: []string{"/storage_state"}, Texts: []string{"check " + r.Verdict}}
}
