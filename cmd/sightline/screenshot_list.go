package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
	"sightline/internal/preview"
)

// pictured is how one address of a list ended.
type pictured struct {
	URL        string          `json:"url"`
	Paths      []string        `json:"paths"`
	Status     int             `json:"status,omitempty"`
	PageError  string          `json:"page_error,omitempty"`
	Incomplete incomplete.List `json:"incomplete,omitempty"`
	Error      *fault.Error    `json:"error,omitempty"`

	showsError bool
}

func (a *app) pictureList(ctx context.Context, flags screenshotFlags, list preview.List, input map[string]any) error {
	if flags.jobs < 0 || flags.output == "-" || flags.format() != "" {
		const misuse = "for a list of URLs, -o names a folder, --format the format, and --jobs is at least 1"
		return fault.New(fault.Invalid, misuse)
	}
	if err := userfile.Localize(input); err != nil {
		return err
	}
	if err := checkShared(input); err != nil {
		return err
	}

	results := make([]pictured, len(list.Entries))
	for i, entry := range list.Entries {
		results[i] = pictured{URL: scrub.Address(entry.Address), Paths: []string{}}
	}
	run := listRun{List: list, shared: input, dir: cmp.Or(flags.output, "."), jobs: cmp.Or(flags.jobs, defaultJobs)}
	failures, err := a.runList(ctx, run, func(ctx context.Context, page listedPage) (string, error) {
		return results[page.index].take(ctx, page)
	})
	if err != nil {
		return err
	}
	for i, failure := range failures {
		results[i].Error = failure
	}
	return a.sumUp(results, flags.fail)
}

// checkShared finds a mistake in the flags once, not once for each address.
func checkShared(input map[string]any) error {
	encoded, err := json.Marshal(input)
	if err != nil {
		return err
	}
	var request preview.Request
	if err := schema.Decode(encoded, &request); err != nil {
		return err
	}
	request.URL = "about:blank"
	return request.Validate()
}

// take pictures one page, and returns the lines that say so.
func (p *pictured) take(ctx context.Context, page listedPage) (string, error) {
	reply, err := page.call(ctx, "preview")
	if err != nil {
		return "", err
	}
	p.Status = reply.File.PageStatus
	p.PageError = reply.File.PageError
	p.Incomplete = reply.File.Incomplete
	p.showsError = reply.File.ShowsError()

	files, err := unpack(reply.File, "", page.stem)
	if err != nil {
		return "", err
	}
	var lines []string
	for _, file := range files {
		line, err := write(file.path, file.File)
		if err != nil {
			return "", err
		}
		lines = append(lines, line)
		p.Paths = append(p.Paths, file.path)
	}
	return strings.Join(lines, "\n"), nil
}

// sumUp prints the last line. With strict, a picture of an error page or of one that was not complete fails the run.
func (a *app) sumUp(results []pictured, strict bool) error {
	var failed, errorPages, unfinished, code int
	for _, result := range results {
		switch {
		case result.Error != nil:
			failed++
			code = max(code, listedExit(result.Error))
		case result.showsError:
			errorPages++
		case len(result.Incomplete) > 0:
			unfinished++
		}
	}
	if strict && errorPages+unfinished > 0 {
		code = max(code, 1)
	}

	text := fmt.Sprintf("%d pictured, %d failed", len(results)-failed, failed)
	if errorPages > 0 {
		text += fmt.Sprintf("; %d of the pictures show a story that failed, or a page with an error status", errorPages)
	}
	if unfinished > 0 {
		text += fmt.Sprintf("; %d of the pictures show a page that was not complete", unfinished)
	}
	encoded, err := action.Encode(map[string]any{"results": results}, text)
	if err != nil {
		return err
	}
	a.print(action.Reply{JSON: encoded, Text: text})
	if code > 0 {
		return exitCode(code)
	}
	return nil
}
