package action

import (
	"context"
	"encoding/base64"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/page/drive"
	"sightline/internal/session"
)

// A session's viewport has sides within these.
const minPictureSide, maxPictureSide = 240, 3840

const picturePage = `<!doctype html><title>Pasted picture</title><body style="margin: 0; overflow: hidden">` +
	`<img alt="" width="%d" src="data:%s;base64,%s">`

var pastedTypes = []string{"image/png", "image/jpeg", "image/webp", "image/gif"}

type pastedPicture struct {
	Content []byte `json:"content_base64" bulk:"true" jsonschema:"A PNG, JPEG, WebP or GIF."`
	// The caller gives the size, since only a browser knows how it turns a photo.
	Width  int `json:"width" jsonschema:"In pixels, as a browser shows it."`
	Height int `json:"height"`
}

// shownSize shrinks a picture that is larger than a viewport can be.
func (p pastedPicture) shownSize() browser.Size {
	scale := min(1, maxPictureSide/float64(max(p.Width, p.Height)))
	return browser.Size{
		Width:  int(math.Round(float64(p.Width) * scale)),
		Height: int(math.Round(float64(p.Height) * scale)),
	}
}

func (s *Service) openPicture(ctx context.Context, _ Call, in pastedPicture) (opened, error) {
	mediaType := http.DetectContentType(in.Content)
	if !slices.Contains(pastedTypes, mediaType) {
		return opened{}, fault.New(fault.Invalid, "content_base64 must be a PNG, JPEG, WebP or GIF")
	}
	if in.Width < 1 || in.Height < 1 {
		return opened{}, fault.New(fault.Invalid, "width and height must be the picture's, in pixels")
	}

	size := in.shownSize()
	viewport := browser.Size{Width: max(size.Width, minPictureSide), Height: max(size.Height, minPictureSide)}
	html := fmt.Sprintf(picturePage, size.Width, mediaType, base64.StdEncoding.EncodeToString(in.Content))
	options := session.Options{Page: session.Page{HTML: html}, Viewport: drive.Viewport{Given: true, Size: viewport}}
	options.Source = new(false)

	name := session.PicturePrefix + strconv.FormatInt(time.Now().UnixMilli(), 36)
	made, shown, err := s.Sessions.Open(ctx, name, options)
	if err != nil {
		return opened{}, err
	}
	return opened{ID: made.ID, Name: made.Name, Page: shown}, nil
}
