package shot

import (
	"context"
	"encoding/base64"
	"image"

	"sightline/browser"
	"sightline/internal/inpage"
	"sightline/internal/page/picture"
)

const maxWebPReplyBytes = 128 << 20

// jsToWebP takes a PNG and a quality. Both pictures are in base64.
var jsToWebP = inpage.Func2[string, int, string]("picture.toWebP")

// Encode writes a picture in the format and quality of a request.
func Encode(ctx context.Context, d *browser.Document, img image.Image, r Request) (picture.Picture, error) {
	r = r.withDefaults()
	return finishEncoding(ctx, d, encodeInGo(img, r), r)
}

// encodeInGo gives a PNG where a WebP is wanted, since Go cannot write those.
func encodeInGo(img image.Image, r Request) picture.Picture {
	if r.Format == "jpeg" {
		return picture.JPEG(img, r.Quality)
	}
	return picture.PNG(img)
}

// finishEncoding has a document turn such a PNG into the WebP.
func finishEncoding(ctx context.Context, d *browser.Document, p picture.Picture, r Request) (picture.Picture, error) {
	if r.Format != "webp" {
		return p, nil
	}
	ctx = browser.WithReplyLimit(ctx, maxWebPReplyBytes)
	webp, err := jsToWebP(ctx, d, base64.StdEncoding.EncodeToString(p.Data), r.Quality)
	if err != nil {
		return picture.Picture{}, err
	}
	data, err := base64.StdEncoding.DecodeString(webp)
	return picture.Picture{Data: data, Type: "image/webp"}, err
}
