package shot

import (
	"context"
	"encoding/base64"
	"errors"
	"strings"

	"sightline/browser"
	"sightline/internal/inpage"
	"sightline/internal/page/picture"
)

// A moving image that is larger than this is left moving.
const maxMovingImageBytes = 8 << 20

// judgedImage is an image of the page that has been looked at.
type judgedImage struct {
	Address string `json:"address"`
	// Data is the file in base64, if it is one that moves.
	Data string `json:"data"`
}

var (
	jsUnjudgedImages = inpage.Func[[]string]("frozen.unjudged")
	jsFreeze         = inpage.Func1[[]judgedImage, inpage.Nothing]("frozen.freeze")
)

// freezeImages shows the first frame of each moving image. A page cannot tell which of its images move, and may not
// read another site's, so their bytes come from the browser. Each address is looked at once for a document.
func freezeImages(ctx context.Context, d *browser.Document) error {
	addresses, err := jsUnjudgedImages(ctx, d)
	if err != nil {
		return err
	}

	judged := []judgedImage{}
	for _, address := range addresses {
		data, err := imageBytes(ctx, d, address)
		if errors.Is(err, browser.ErrNoResource) {
			continue // an image that has not loaded does not move
		}
		if err != nil {
			return err
		}
		image := judgedImage{Address: address}
		if len(data) <= maxMovingImageBytes && picture.IsAnimated(data) {
			image.Data = base64.StdEncoding.EncodeToString(data)
		}
		judged = append(judged, image)
	}
	_, err = jsFreeze(ctx, d, judged)
	return err
}

func imageBytes(ctx context.Context, d *browser.Document, address string) ([]byte, error) {
	if !strings.HasPrefix(address, "data:") {
		return d.Resource(ctx, address)
	}
	_, encoded, _ := strings.Cut(address, ";base64,")
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, browser.ErrNoResource
	}
	return data, nil
}
