package main

import (
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/preview"
	"sightline/internal/session/localsite"
)

const listUsage = "A file with a URL on each line, a CSV, a sitemap, a Storybook's index.json, the URL of either, or - for standard input"

// isList reports a sitemap, a Storybook's index, or a text file of nothing but whole addresses. Nobody means those as a page.
func isList(ctx context.Context, source string) bool {
	if preview.IsSitemap(source) {
		return true
	} else if preview.IsStoryIndex(source) {
		_, err := preview.ReadStories(ctx, source)
		return !errors.Is(err, preview.ErrNoStoryIndex)
	} else if strings.Contains(source, "://") || !slices.Contains([]string{".txt", ".csv", ".tsv", ".xml"}, strings.ToLower(filepath.Ext(source))) {
		return false
	}
	listed, err := preview.ReadList(ctx, source)
	if err != nil {
		return slices.Contains(
			[]string{".csv", ".tsv"},
			strings.ToLower(filepath.Ext(source)),
		) // no browser shows one, so the error is of more use
	}
	return !slices.ContainsFunc(
		listed,
		func(e preview.Entry) bool { return !strings.HasPrefix(strings.ToLower(e.Address), "http") },
	)
}

// readList gives the pages of a list. A Storybook that is built into a folder is served until the context ends.
func readList(ctx context.Context, source string) ([]preview.Entry, error) {
	if !preview.IsStoryIndex(source) {
		return preview.ReadList(ctx, source)
	}
	stories, err := preview.ReadStories(ctx, source)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(source, "://") {
		dir, _ := filepath.Abs(filepath.Dir(source))
		if dir, _, err = localsite.SplitFile(filepath.Join(dir, "iframe.html")); err != nil {
			return nil, err
		}
		site, err := localsite.ServeFolder(dir)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, site.Close)
		source = site.URL("index.json")
	}
	index, err := url.Parse(source)
	if err != nil {
		return nil, fault.New(fault.Invalid, "the Storybook's index has no valid address")
	}
	for i, story := range stories {
		stories[i].Address = index.ResolveReference(&url.URL{Path: "./"}).String() + story.Address
	}
	return stories, nil
}

// listedExit takes one bad address in a list for a failure of the run, not a misuse of the command.
func listedExit(err *fault.Error) int { return map[int]int{1: 1, 2: 1, 3: 3}[err.Code.Exit()] }
