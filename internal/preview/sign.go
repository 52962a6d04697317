package preview

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"strconv"
	"time"

	"sightline/internal/base/fault"
)

var errWrongSignature = fault.New(
	fault.Forbidden,
	"the signature does not fit this address; POST /v1/screenshot/sign makes one",
)

// Signed is the query of an address that gives one preview without the token, until it expires.
type Signed struct {
	Request   string `json:"request" jsonschema:"The JSON of a preview's request."`
	Expires   string `json:"expires" jsonschema:"Seconds since 1970."`
	Signature string `json:"signature" jsonschema:"In hex, the HMAC-SHA256 of screenshot, expires and request, joined by line feeds, with the token as the key."`
}

// Sign signs a request's JSON.
func Sign(secret, request string, expires time.Time) Signed {
	s := Signed{Request: request, Expires: strconv.FormatInt(expires.Unix(), 10)}
	s.Signature = hex.EncodeToString(s.digest(secret))
	return s
}

func (s Signed) digest(secret string) []byte {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte("screenshot\n" + s.Expires + "\n" + s.Request))
	return mac.Sum(nil)
}

// Query is the part of the address after the question mark.
func (s Signed) Query() string {
	return url.Values{"request": {s.Request}, "expires": {s.Expires}, "signature": {s.Signature}}.Encode()
}

// Verify returns how much longer the address holds.
func (s Signed) Verify(secret string, now time.Time) (time.Duration, error) {
	given, err := hex.DecodeString(s.Signature)
	if err != nil || secret == "" || !hmac.Equal(given, s.digest(secret)) {
		return 0, errWrongSignature
	}
	seconds, err := strconv.ParseInt(s.Expires, 10, 64)
	if err != nil {
		return 0, errWrongSignature
	}

	expires := time.Unix(seconds, 0)
	if !now.Before(expires) {
		return 0, fault.New(
			fault.Forbidden,
			"this address expired at %s; sign a new one",
			expires.UTC().Format(time.RFC3339),
		)
	}
	return expires.Sub(now), nil
}
