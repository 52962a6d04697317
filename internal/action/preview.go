package action

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/page/shot"
	"sightline/internal/preview"
	"sightline/internal/session"
)

const (
	maxSigned = 30 * 24 * time.Hour
	maxCached = 5 * time.Minute
	// Proxies commonly refuse a request line of over 8 kB.
	maxQuery = 7000
)

// signer holds the secret behind signed addresses.
type signer struct{ secret string }

// SignWith sets the secret behind signed addresses. Replicas that share it accept each other's.
func (s *Service) SignWith(secret string) { s.signer.secret = secret }

func (s *Service) preview(ctx context.Context, _ Call, in preview.Request) (file File, err error) {
	options, err := in.SessionOptions()
	if err = cmp.Or(in.Validate(), err); err != nil {
		return file, err
	}
	err = s.Sessions.InScratch(ctx, options, func(ctx context.Context, turn *session.Turn) error {
		taken, err := preview.Take(ctx, turn, in)
		file = pictureFile(taken.Shot, taken.Status)
		file.PageError = taken.StoryFailure
		return err
	})
	return file, err
}

func pictureFile(taken shot.Shot, status int) File {
	return File{
		Data:       taken.Data,
		Type:       taken.Type,
		Notes:      taken.Notes,
		Incomplete: taken.Incomplete,
		PageStatus: status,
	}
}

type signRequest struct {
	preview.Request
	ExpiresIn string `json:"expires_in,omitzero" jsonschema:"How long the address holds, such as 10m. Default: 1h. At most 720h."`
}

type signedAddress struct {
	ImageURL  string    `json:"image_url"`
	ExpiresAt time.Time `json:"expires_at"`
}

func (a signedAddress) Text() string { return a.ImageURL }

func (s *Service) sign(_ context.Context, call Call, in signRequest) (signedAddress, error) {
	life, err := time.ParseDuration(cmp.Or(in.ExpiresIn, "1h"))
	if err != nil || life < time.Second || life > maxSigned {
		return signedAddress{}, fault.New(fault.Invalid, "expires_in must be a duration from 1s to 720h, such as 10m")
	} else if err := in.Validate(); err != nil {
		return signedAddress{}, err
	}
	if page, err := url.Parse(
		in.URL,
	); in.Headers != nil || in.Cookies != nil || in.StorageState != nil || in.HTTPCredentials != nil ||
		err == nil && page.User != nil {
		return signedAddress{}, fault.New(
			fault.Invalid,
			"whoever sees a signed address can read its request, so it takes no headers, cookies, "+
				"storage_state or credentials; send those to POST /v1/screenshot",
		)
	}
	var fields map[string]jsontext.Value
	if err := schema.Decode(call.Input, &fields); err != nil {
		return signedAddress{}, err
	}
	delete(fields, "expires_in")
	request, err := json.Marshal(fields, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return signedAddress{}, err
	}
	expires := time.Now().Add(life).Round(time.Second).UTC()
	query := preview.Sign(s.signer.secret, string(request), expires).Query()
	if len(query) > maxQuery {
		return signedAddress{}, fault.New(
			fault.TooLarge,
			"the address would be %d characters, over the limit of %d; give a url in place of html",
			len(query),
			maxQuery,
		)
	}
	return signedAddress{"/v1/screenshot?" + query, expires}, nil
}

func (s *Service) signedPreview(ctx context.Context, call Call, in preview.Signed) (File, error) {
	left, err := in.Verify(s.signer.secret, time.Now())
	var request preview.Request
	if err == nil {
		err = schema.Decode([]byte(in.Request), &request)
	}
	if err != nil {
		return File{}, err
	}
	file, kept, err := s.previews.Get(ctx, in.Request, maxCached, func(ctx context.Context) (File, int, error) {
		ctx, cancel := context.WithTimeout(ctx, s.Settings.ActionTimeout)
		defer cancel()
		file, err := s.preview(ctx, call, request)
		file.Tag = fmt.Sprintf(`"%.16x"`, sha256.Sum256(file.Data))
		return file, len(file.Data), err
	})
	file.KeepFor = min(left, max(kept.Round(time.Second), time.Second))
	return file, err
}
