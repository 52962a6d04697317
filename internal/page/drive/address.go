package drive

import "sightline/internal/base/weburl"

// Address is weburl.Resolve.
func Address(typed, base string) (string, error) { return weburl.Resolve(typed, base) }
