package preview

import (
	"net/url"
	"testing"
)

const oldIndex = `{"v":3,"stories":{"intro--page":{"parameters":{"docsOnly":true}},"knopf--groß&klein":{"parameters":{}}}}`

func TestTheIndexOfStorybook6(t *testing.T) {
	stories, err := parseStories("stories.json", []byte(oldIndex))
	if err != nil || len(stories) != 1 ||
		stories[0].Address != "iframe.html?id=knopf--gro%C3%9F%26klein&viewMode=story" {
		t.Fatal(stories, err)
	}
}

func FuzzParseStories(f *testing.F) {
	f.Add(oldIndex)
	f.Add(`{"v":5,"entries":{"a--b":{"type":"story"},"//host/#":{}}}`)
	f.Add(`{"v":5,"entries":{}}`)
	f.Fuzz(func(t *testing.T, index string) {
		stories, err := parseStories("index.json", []byte(index))
		if (err == nil) == (len(stories) == 0) {
			t.Fatalf("%d stories, and the error %v", len(stories), err)
		}
		for _, story := range stories {
			if address, err := url.Parse(
				story.Address,
			); err != nil || address.Path != "iframe.html" ||
				address.Query().Get("id") != story.Name {
				t.Fatalf("%q does not lead to the story %q", story.Address, story.Name)
			}
		}
	})
}
