package main

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
	"sightline/internal/page/audit"
	"sightline/internal/session"
)

// An audit keeps a processor busy, so more at once would only bring each nearer to its timeout.
var defaultAuditJobs = min(runtime.NumCPU(), 8)

// auditedPage is how the audit of one page ended.
type auditedPage struct {
	URL    string        `json:"url"`
	Report *audit.Report `json:"report,omitzero"`
	// Path is that of its picture.
	Path  string       `json:"path,omitzero"`
	Error *fault.Error `json:"error,omitzero"`

	// name is what the file of accepted issues calls it.
	name string
}

func (r *auditRun) auditAll(ctx context.Context, run listRun) error {
	if err := checkListAudit(run); err != nil {
		return err
	}
	results := make([]auditedPage, len(run.Entries))
	failures, err := r.runList(ctx, run, func(ctx context.Context, page listedPage) (string, error) {
		return r.auditListed(ctx, page, &results[page.index])
	})
	if err != nil {
		return err
	}
	for i, entry := range run.Entries {
		results[i].URL = scrub.Address(entry.Address)
		results[i].Error = failures[i]
	}

	summary := summarizeAudits(results)
	encoded, err := action.Encode(map[string]any{"results": results}, summary)
	if err != nil {
		return err
	}
	r.print(action.Reply{JSON: encoded, Text: summary})
	return r.exitOf(results)
}

// checkListAudit finds a mistake in the flags once, not once for each page.
func checkListAudit(run listRun) error {
	namesFile := run.dir == "-" || slices.Contains(pictureEndings, strings.ToLower(filepath.Ext(run.dir)))
	if run.jobs < 1 || namesFile {
		return fault.New(fault.Invalid, "for a list of URLs, -o names a folder, and --jobs is at least 1")
	}
	if userfile.NamesPage(run.shared) {
		return fault.New(fault.Invalid, "give a list or one page, not both")
	}

	encoded, err := json.Marshal(run.shared)
	if err != nil {
		return err
	}
	var request struct {
		session.Options
		audit.Request
	}
	if err := schema.Decode(encoded, &request); err != nil {
		return err
	}
	return request.Request.Validate()
}

func (r *auditRun) auditListed(ctx context.Context, page listedPage, result *auditedPage) (string, error) {
	result.name = r.accepted.addKnown(page.input, page.address)
	reply, err := page.call(ctx, "audit_once")
	if err != nil {
		return "", err
	}
	var report action.Audited
	if err := json.Unmarshal(reply.JSON, &report); err != nil {
		return "", err
	}
	result.Report = &report.Report

	if r.output != "" && len(report.Issues) > 0 {
		result.Path = page.stem + ".jpg"
		if err := saveFetched(ctx, page.caller, report.ImageURL, result.Path); err != nil {
			return "", err
		}
	}
	indented := strings.ReplaceAll(report.Text(), "\n", "\n  ")
	return scrub.Flatten(scrub.Address(page.address)) + " " + indented, nil
}

func summarizeAudits(results []auditedPage) string {
	verdicts := map[string]int{}
	failed := 0
	for _, result := range results {
		if result.Error != nil {
			failed++
		} else {
			verdicts[result.Report.Verdict]++
		}
	}

	summary := fmt.Sprintf(
		"%d pages: %d pass, %d warn, %d fail",
		len(results), verdicts["pass"], verdicts["warn"], verdicts["fail"],
	)
	if failed > 0 {
		summary += fmt.Sprintf(", %d could not be audited", failed)
	}
	return summary
}

// exitOf accepts the issues if that was asked for. They then fail nothing.
func (r *auditRun) exitOf(results []auditedPage) error {
	code := 0
	for _, result := range results {
		if result.Error != nil {
			code = max(code, listedExit(result.Error))
		} else if result.Report.Verdict == "fail" && !r.accepted.update {
			code = max(code, 1)
		}
	}
	if r.accepted.update {
		if err := r.accepted.accept(results); err != nil {
			return err
		}
	}
	if code > 0 {
		return exitCode(code)
	}
	return nil
}
