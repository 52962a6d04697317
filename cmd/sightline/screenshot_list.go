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

// isList reports a text file of nothing but whole addresses, which nobody wants a picture of.
func isList(path string) bool {
	if !slices.Contains([]string{".txt", ".csv"}, strings.ToLower(filepath.Ext(path))) {
		return false
	}
	listed, err := appendListed(nil, path)
	return err == nil && !slices.ContainsFunc(listed, func(address string) bool { return !strings.HasPrefix(strings.ToLower(address), "http") })
}

func appendListed(addresses []string, path string) ([]string, error) {
	text, err := userfile.ReadText(path)
	if err != nil {
		return nil, err
	}
	listed, err := preview.ParseList(path, text)
	return append(addresses, listed...), err
}

// pictured is how one address of a list ended.
type pictured struct {
	URL    string       `json:"url"`
	Paths  []string     `json:"paths"`
	Status int          `json:"status,omitempty"`
	Error  *fault.Error `json:"error,omitempty"`
}

func (a *app) pictureAll(ctx context.Context, addresses []string, shared map[string]any, dir string, jobs int) error {
	if err := cmp.Or(userfile.Localize(shared), checkShared(shared)); err != nil {
		return err
	} else if err := os.MkdirAll(dir, 0o755); err != nil {
		return fault.New(fault.Invalid, "%v", err)
	}
	caller, done, err := a.callerFor(ctx, true)
	if err != nil {
		return err
	}
	defer done()
	results, bar := make([]pictured, len(addresses)), newProgress(len(addresses), a.json)
	var pool errgroup.Group
	pool.SetLimit(jobs)
	for i, stem := range preview.FileStems(addresses) {
		pool.Go(func() error {
			result := &results[i]
			*result = pictured{URL: scrub.Address(addresses[i]), Paths: []string{}}
			said, err := result.take(ctx, caller, addresses[i], maps.Clone(shared), filepath.Join(dir, stem))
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
	return a.sumUp(results)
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

func (p *pictured) take(ctx context.Context, caller action.Caller, address string, input map[string]any, stem string) (said string, err error) {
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

func (a *app) sumUp(results []pictured) error {
	failed, code := 0, 0
	for _, result := range results {
		if result.Error != nil {
			// One bad address in a list is a failure of the run, not a misuse of the command.
			failed, code = failed+1, max(code, map[int]int{1: 1, 2: 1, 3: 3}[result.Error.Code.Exit()])
		}
	}
	said := fmt.Sprintf("%d pictured, %d failed", len(results)-failed, failed)
	encoded, err := action.Encode(map[string]any{"results": results}, said)
	a.print(action.Reply{JSON: encoded, Text: said})
	if code > 0 {
		return exitCode(code)
	}
	return err
}
