package snapshot

import "sightline/internal/base/scrub"

// Secrets are the values that the Observer has seen in password, code and card fields, with those that others have added.
func (o *Observer) Secrets() *scrub.Secrets { return &o.secrets }
