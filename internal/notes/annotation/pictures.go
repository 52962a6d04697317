package annotation

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"sightline/internal/base/fault"
)

// The names of a note's pictures, beside those of its regions.
const (
	CropName      = "crop"
	WantedName    = "wanted"
	ReferenceName = "reference"
	AfterName     = "after"
	// RenderingName is the name under which a note's page is kept among its pictures. It is never served.
	RenderingName = "rendering"
)

// ErrNoPicture is the error of asking for a picture that is not there.
var ErrNoPicture = fault.New(fault.NotFound, "there is no such note, or it has no such picture")

// Pictures are PNG files by name.
type Pictures map[string][]byte

// PictureURL is where one of a note's pictures is served.
func PictureURL(id, name string) string { return "/v1/annotations/" + id + "/pictures/" + name }

// PictureURLs lists the note's pictures, in the order in which an agent is given them.
func (a *Annotation) PictureURLs() []string {
	var addresses []string
	cropIsFirstRegion := len(a.Regions) > 0 && a.Regions[0].Region == a.Box
	if !cropIsFirstRegion {
		addresses = append(addresses, a.CropURL)
	}
	for _, region := range a.Regions {
		addresses = append(addresses, region.CropURL)
	}
	addresses = append(addresses, a.WantedURL, a.ReferenceURL, a.AfterURL)
	return slices.DeleteFunc(addresses, func(address string) bool { return address == "" })
}

// Picture returns one of a note's pictures, or ErrNoPicture.
func (s *Store) Picture(ctx context.Context, id, name string) ([]byte, error) {
	const query = "SELECT png FROM pictures JOIN notes ON note = number WHERE (id = ?1 OR number = ?1) AND name = ?2"
	var png []byte
	err := s.db.QueryRowContext(ctx, query, id, name).Scan(&png)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, ErrNoPicture
	}
	return png, err
}
