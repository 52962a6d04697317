package session

import (
	"testing"

	"pgregory.net/rapid"

	"sightline/internal/page/picture"
)

func TestTheCacheKeepsTheNewestPicturesThatFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sizes := rapid.SliceOfN(rapid.OneOf(rapid.IntRange(0, 100), rapid.IntRange(0, 2*keptBytes)), 1, 80).
			Draw(t, "sizes")
		var cache PictureCache
		var ids []string
		for _, size := range sizes {
			ids = append(
				ids,
				cache.KeepUndrawn(size, func() (picture.Picture, error) { return picture.Picture{}, nil }),
			)
		}
		total := 0
		for age := range ids {
			i := len(ids) - 1 - age
			total += sizes[i]
			fits := age == 0 || age < keptPictures && total <= keptBytes
			if _, err := cache.Find(ids[i]); (err == nil) != fits {
				t.Fatalf("the picture with %d after it, of %d bytes in all: %v", age, total, err)
			}
		}
	})
}
