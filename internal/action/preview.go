package action

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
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

// inPreviewSession runs work in the blank session that a preview needs.
func (s *Service) inPreviewSession(ctx context.Context, in preview.Request, work session.Work) error {
	if err := in.Validate(); err != nil {
		return err
	}
	options, err := in.SessionOptions()
	if err != nil {
		return err
	}
	return s.Sessions.InScratch(ctx, options, work)
}

func (s *Service) preview(ctx context.Context, _ Call, in preview.Request) (File, error) {
	var taken preview.Preview
	err := s.inPreviewSession(ctx, in, func(ctx context.Context, turn *session.Turn) (err error) {
		taken, err = preview.Take(ctx, turn, in)
		return err
	})
	if err != nil {
		return File{}, err
	}
	file := pictureFile(taken.Shot, taken.Status)
	file.PageError = taken.StoryFailure
	return file, nil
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

func (s *Service) sign(ctx context.Context, call Call, in signRequest) (signedAddress, error) {
	life, err := time.ParseDuration(cmp.Or(in.ExpiresIn, "1h"))
	if err != nil || life < time.Second || life > maxSigned {
		return signedAddress{}, fault.New(fault.Invalid, "expires_in must be a duration from 1s to 720h, such as 10m")
	}
	if err := in.Validate(); err != nil {
		return signedAddress{}, err
	}
	request, err := withoutExpiry(call.Input)
	if err != nil {
		return signedAddress{}, err
	}
	if err := s.refuseSecrets(ctx, in.Request, request); err != nil {
		return signedAddress{}, err
	}

	expires := time.Now().Add(life).Round(time.Second).UTC()
	query := preview.Sign(s.signer.secret, string(request), expires).Query()
	if len(query) > maxQuery {
		const tooLong = "the address would be %d characters, over the limit of %d; give a url in place of html"
		return signedAddress{}, fault.New(fault.TooLarge, tooLong, len(query), maxQuery)
	}
	return signedAddress{ImageURL: "/v1/screenshot?" + query, ExpiresAt: expires}, nil
}

// withoutExpiry gives the JSON of the preview's own request, in one spelling, so that like requests share a cached picture.
func withoutExpiry(input []byte) ([]byte, error) {
	var fields map[string]jsontext.Value
	if err := schema.Decode(input, &fields); err != nil {
		return nil, err
	}
	delete(fields, "expires_in")
	return json.Marshal(fields, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

func (s *Service) refuseSecrets(ctx context.Context, in preview.Request, written []byte) error {
	if err := in.RefuseSecrets(written); err != nil || !in.Types() {
		return err
	}
	return s.inPreviewSession(ctx, in, func(ctx context.Context, turn *session.Turn) error {
		return preview.RefuseTypedSecrets(ctx, turn, in)
	})
}

func (s *Service) signedPreview(ctx context.Context, call Call, in preview.Signed) (File, error) {
	validFor, err := in.Verify(s.signer.secret, time.Now())
	if err != nil {
		return File{}, err
	}
	var request preview.Request
	if err := schema.Decode([]byte(in.Request), &request); err != nil {
		return File{}, err
	}

	file, keptFor, err := s.previews.Get(ctx, in.Request, func(ctx context.Context) (preview.Rendered[File], error) {
		return s.renderSigned(ctx, call, request)
	})
	if keptFor > 0 {
		file.KeepFor = min(validFor, max(keptFor.Round(time.Second), time.Second))
	}
	return file, err
}

func (s *Service) renderSigned(
	ctx context.Context,
	call Call,
	request preview.Request,
) (preview.Rendered[File], error) {
	ctx, cancel := context.WithTimeout(ctx, s.Settings.ActionTimeout)
	defer cancel()
	file, err := s.preview(ctx, call, request)
	if err != nil {
		return preview.Rendered[File]{}, err
	}
	file.Tag = fmt.Sprintf(`"%.16x"`, sha256.Sum256(file.Data))

	rendered := preview.Rendered[File]{Value: file, Bytes: len(file.Data)}
	// The next try may show the page as it is meant to be.
	if !file.ShowsError() && len(file.Incomplete) == 0 {
		rendered.KeepFor = maxCached
	}
	return rendered, nil
}
