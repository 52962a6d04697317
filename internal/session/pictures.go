package session

import (
	"slices"
	"sync"

	"sightline/internal/base/fault"
	"sightline/internal/page/picture"
)

const (
	keptPictures = 32
	keptBytes    = 32 << 20
)

// PictureCache holds the newest pictures that replies have named. The zero value is ready, and safe for concurrent use.
type PictureCache struct {
	mu       sync.Mutex
	pictures []kept
}

type kept struct {
	id   string
	size int
	draw func() (picture.Picture, error)
}

// Keep holds a picture for a while, and returns its id.
func (s *PictureCache) Keep(p picture.Picture) string {
	return s.KeepUndrawn(len(p.Data), func() (picture.Picture, error) { return p, nil })
}

// KeepUndrawn is Keep for a picture that is drawn when it is asked for, from so many bytes.
func (s *PictureCache) KeepUndrawn(bytes int, draw func() (picture.Picture, error)) string {
	id := "p" + newID()
	s.mu.Lock()
	defer s.mu.Unlock()

	s.pictures = append(s.pictures, kept{id: id, size: bytes, draw: draw})
	s.pictures = s.pictures[max(0, len(s.pictures)-keptPictures):]

	// The newest stays, however large it is.
	size := 0
	for i, older := range slices.Backward(s.pictures) {
		size += older.size
		if size > keptBytes && older.id != id {
			s.pictures = slices.Delete(s.pictures, 0, i+1)
			break
		}
	}
	return id
}

// Find returns a kept picture.
func (s *PictureCache) Find(id string) (picture.Picture, error) {
	s.mu.Lock()
	pictures := slices.Clone(s.pictures)
	s.mu.Unlock()
	if i := slices.IndexFunc(pictures, func(p kept) bool { return p.id == id }); i >= 0 {
		return pictures[i].draw()
	}
	return picture.Picture{}, fault.New(
		fault.NotFound,
		"that picture is no longer kept; make the call that gave it again",
	)
}
