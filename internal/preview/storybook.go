package preview

import (
	"context"
	"errors"
	"io"
	"maps"
	"net/url"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"

	"sightline/internal/base/scrub"
)

// ErrNoStoryIndex is in the error for a file that is named as a Storybook's index is, and is something else.
var ErrNoStoryIndex = errors.New("no index of a Storybook")

var storyIndexName = regexp.MustCompile(`(?:^|[/\\])(?:index|stories)\.json(\?.*)?$`)

// IsStoryIndex reports a path or an address that is named as the index of a Storybook is.
func IsStoryIndex(source string) bool { return storyIndexName.MatchString(source) }

// ReadStories lists the stories of an index. Their addresses are relative to the index's own.
func ReadStories(ctx context.Context, source string) ([]Entry, error) {
	body, err := open(ctx, source, "Storybook's index")
	if err != nil {
		return nil, err
	}
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, maxSitemapBytes))
	if err != nil {
		return nil, invalid("%s cannot be read: %v", scrub.Address(source), err)
	}
	return parseStories(scrub.Address(source), data)
}

func parseStories(name string, data []byte) (entries []Entry, err error) {
	type story struct {
		Type       string `json:"type"`
		Parameters struct {
			DocsOnly bool `json:"docsOnly"`
		} `json:"parameters"`
	}
	// Storybook 6 wrote "stories", and later ones write "entries".
	var index struct {
		Version int              `json:"v"`
		Entries map[string]story `json:"entries"`
		Stories map[string]story `json:"stories"`
	}
	if json.Unmarshal(data, &index) != nil || index.Version == 0 || index.Entries == nil && index.Stories == nil {
		return nil, errors.Join(
			invalid(`%s is not the index of a Storybook, which is JSON with "v" and "entries"`, name),
			ErrNoStoryIndex,
		)
	} else if index.Entries == nil {
		index.Entries = index.Stories
	}
	for _, id := range slices.Sorted(maps.Keys(index.Entries)) {
		if found := index.Entries[id]; found.Type != "docs" && !found.Parameters.DocsOnly {
			entries = append(
				entries,
				Entry{Address: "iframe.html?id=" + url.QueryEscape(id) + "&viewMode=story", Name: id},
			)
		}
	}
	if len(entries) == 0 || len(entries) > maxListed {
		return nil, invalid("%s lists %d stories, and must list from 1 to %d", name, len(entries), maxListed)
	}
	return entries, nil
}
