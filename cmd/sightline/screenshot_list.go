package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
	"sightline/internal/preview"
)

// pictured is how one address of a list ended.
type pictured struct {
	URL    string       `json:"url"`
	Paths  []string     `json:"paths"`
	Status int          `json:"status,omitempty"`
	Error  *fault.Error `json:"error,omitempty"`
}

func (a *app) pictureAll(ctx context.Context, run listRun) ([]pictured, error) {
	if err := userfile.Localize(run.shared); err != nil {
		return nil, err
	}
	if err := checkShared(run.shared); err != nil {
		return nil, err
	}

	results := make([]pictured, len(run.Entries))
	for i, entry := range run.Entries {
		results[i] = pictured{URL: scrub.Address(entry.Address), Paths: []string{}}
	}
	failures, err := a.runList(ctx, run, func(ctx context.Context, page listedPage) (string, error) {
		return results[page.index].take(ctx, page)
	})
	for i, failure := range failures {
		results[i].Error = failure
	}
	return results, err
}

// checkShared finds a mistake in the flags once, not once for each address.
func checkShared(input map[string]any) error {
	var request preview.Request
	encoded, _ := json.Marshal(input)
	if err := schema.Decode(encoded, &request); err != nil {
		return err
	}
	request.URL = "about:blank"
	return request.Validate()
}

func (p *pictured) take(ctx context.Context, page listedPage) (said string, err error) {
	reply, err := page.call(ctx, "preview")
	if err != nil {
		return "", err
	}
	files, err := unpack(reply.File, "", page.stem)
	var lines []string
	for _, path := range slices.Sorted(maps.Keys(files)) {
		line, err := write(path, files[path])
		if err != nil {
			return "", err
		}
		lines, p.Paths, p.Status = append(lines, line), append(p.Paths, path), reply.File.PageStatus
	}
	return strings.Join(lines, "\n"), err
}

func (a *app) sumUp(results []pictured, strict bool) error {
	failed, errorPages, code := 0, 0, 0
	for _, result := range results {
		if result.Error != nil {
			failed, code = failed+1, max(code, listedExit(result.Error))
		} else if result.Status >= 400 {
			errorPages++
		}
	}
	said := fmt.Sprintf("%d pictured, %d failed", len(results)-failed, failed)
	if errorPages > 0 {
		said += fmt.Sprintf("; %d of the pictures show a page that answered with an error status", errorPages)
	}
	if errorPages > 0 && strict {
		code = max(code, 1)
	}
	encoded, err := action.Encode(map[string]any{"results": results}, said)
	a.print(action.Reply{JSON: encoded, Text: said})
	if code > 0 {
		return exitCode(code)
	}
	return err
}
