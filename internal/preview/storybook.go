package preview

import (
	"errors"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
	"sightline/internal/session/localsite"
)

// ErrNoStoryIndex is in the error for a file that is named as a Storybook's index is, and is something else.
var ErrNoStoryIndex = errors.New("no index of a Storybook")

var storyIndexName = regexp.MustCompile(`(?:^|[/\\])(?:index|stories)\.json(\?.*)?$`)

// IsStoryIndex reports a path or an address that is named as the index of a Storybook is.
func IsStoryIndex(source string) bool { return storyIndexName.MatchString(source) }

// storyList lists the stories of an index. A Storybook that is built into a folder is served.
func (l Lister) storyList(source string, data []byte) (List, error) {
	stories, err := parseStories(scrub.Address(source), data)
	if err != nil {
		return List{}, err
	}

	list := List{Entries: stories}
	switch {
	case l.BaseURL != nil:
		list.home = strings.TrimSuffix(l.BaseURL.String(), "/") + "/"
	case isWeb(source):
		list.home = parsed(source).ResolveReference(&url.URL{Path: "./"}).String()
	default:
		list.Site, err = serveStorybook(filepath.Dir(source))
		if err != nil {
			return List{}, err
		}
		list.home = list.Site.URL("")
	}
	for i, story := range stories {
		stories[i].Address = list.home + story.Address
	}
	return list, nil
}

func serveStorybook(folder string) (*localsite.Site, error) {
	dir, _, err := localsite.SplitFile(filepath.Join(folder, "iframe.html"))
	if err != nil {
		return nil, err
	}
	return localsite.ServeFolder(dir)
}

// parseStories gives addresses that are relative to the index's own.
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
	err = json.Unmarshal(userfile.ToUTF8(data), &index)
	stories := index.Entries
	if stories == nil {
		stories = index.Stories
	}
	if err != nil || index.Version == 0 || stories == nil {
		problem := invalid(`%s is not the index of a Storybook, which is JSON with "v" and "entries"`, name)
		return nil, errors.Join(problem, ErrNoStoryIndex)
	}

	for _, id := range slices.Sorted(maps.Keys(stories)) {
		if stories[id].Type == "docs" || stories[id].Parameters.DocsOnly {
			continue
		}
		entries = append(entries, Entry{Address: "iframe.html?id=" + url.QueryEscape(id) + "&viewMode=story", Name: id})
	}
	if len(entries) == 0 || len(entries) > maxListed {
		return nil, invalid("%s lists %d stories, and must list from 1 to %d", name, len(entries), maxListed)
	}
	return entries, nil
}
