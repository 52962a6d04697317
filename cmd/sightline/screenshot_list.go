package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
	"sightline/internal/client"
	"sightline/internal/preview"
)

// pictured is how one address of a list ended.
type pictured struct {
	URL    string       `json:"url"`
	Paths  []string     `json:"paths"`
	Status int          `json:"status,omitempty"`
	Error  *fault.Error `json:"error,omitempty"`
}

func (a *app) pictureAll(
	ctx context.Context,
	entries []preview.Entry,
	shared map[string]any,
	dir string,
	jobs int,
) ([]pictured, error) {
	if err := cmp.Or(userfile.Localize(shared), checkShared(shared)); err != nil {
		return nil, err
	} else if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fault.New(fault.Invalid, "%v", err)
	}
	caller, done, err := a.callerFor(ctx, true)
	if err != nil {
		return nil, err
	}
	defer done()
	results, bar := make([]pictured, len(entries)), newProgress(len(entries), a.json)
	var pool errgroup.Group
	pool.SetLimit(jobs)
	for i, stem := range preview.FileStems(entries) {
		pool.Go(func() error {
			result := &results[i]
			*result = pictured{URL: scrub.Address(entries[i].Address), Paths: []string{}}
			said, err := result.take(ctx, caller, entries[i].Address, maps.Clone(shared), filepath.Join(dir, stem))
			if err != nil {
				result.Error = fault.From(err)
				said = "FAILED " + scrub.Flatten(result.URL) + ": " + result.Error.Text()
			}
			bar.step(said)
			return nil
		})
	}
	_ = pool.Wait()
	bar.end()
	return results, nil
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

func (p *pictured) take(
	ctx context.Context,
	caller action.Caller,
	address string,
	input map[string]any,
	stem string,
) (said string, err error) {
	page := map[string]any{"url": address}
	if err := userfile.Localize(page); err != nil {
		return "", err
	}
	maps.Copy(input, page)
	encoded, _ := json.Marshal(input)
	reply, err := client.CallWithRetry(ctx, caller, action.Call{Action: "preview", Input: encoded})
	if err != nil {
		return "", err
	}
	files, err := unpack(reply.File, "", stem)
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
