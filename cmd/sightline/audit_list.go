package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
	"sightline/internal/client"
	"sightline/internal/page/audit"
	"sightline/internal/preview"
	"sightline/internal/session"
)

// An audit keeps a processor busy, so more at once would only bring each nearer to its timeout.
var defaultAuditJobs = min(runtime.NumCPU(), 8)

// audited is how the audit of one page ended.
type audited struct {
	URL    string        `json:"url"`
	Report *audit.Report `json:"report,omitzero"`
	Path   string        `json:"path,omitzero"`
	Error  *fault.Error  `json:"error,omitzero"`

	// page is its name in the file of accepted issues.
	page string
}

// listAudit is the audit of several pages, each in a session of its own.
type listAudit struct {
	shared   map[string]any
	accepted *accepted
	// dir, when set, gets a picture of each page that has issues.
	dir  string
	jobs int
}

// check finds a mistake in the flags once, not once for each page.
func (l listAudit) check() error {
	if l.jobs < 1 || l.dir == "-" || slices.Contains(pictureEndings, strings.ToLower(filepath.Ext(l.dir))) {
		return fault.New(fault.Invalid, "for a list of URLs, -o names a folder, and --jobs is at least 1")
	} else if userfile.NamesPage(l.shared) {
		return fault.New(fault.Invalid, "give a list or one page, not both")
	}
	var request struct {
		session.Options
		audit.Request
	}
	encoded, _ := json.Marshal(l.shared)
	if err := schema.Decode(encoded, &request); err != nil {
		return err
	} else if err := request.Request.Validate(); err != nil || l.dir == "" {
		return err
	} else if err := os.MkdirAll(l.dir, 0o755); err != nil {
		return fault.New(fault.Invalid, "%v", err)
	}
	return nil
}

func (a *app) auditAll(ctx context.Context, entries []preview.Entry, l listAudit) error {
	if err := l.check(); err != nil {
		return err
	}
	caller, done, err := a.callerFor(ctx, true)
	if err != nil {
		return err
	}
	defer done()
	results, bar := make([]audited, len(entries)), newProgress(len(entries), a.json)
	var pool errgroup.Group
	pool.SetLimit(l.jobs)
	for i, stem := range preview.FileStems(entries) {
		pool.Go(func() error {
			result := &results[i]
			result.URL = scrub.Address(entries[i].Address)
			if err := l.auditOne(ctx, caller, entries[i].Address, stem, result); err != nil {
				result.Error = fault.From(err)
				bar.step("FAILED " + scrub.Flatten(result.URL) + ": " + result.Error.Text())
			} else {
				bar.step(scrub.Flatten(result.URL) + " " + strings.ReplaceAll(result.Report.Text(), "\n", "\n  "))
			}
			return nil
		})
	}
	_ = pool.Wait()
	bar.end()
	return a.sumUpAudits(results, l.accepted)
}

func (l listAudit) auditOne(ctx context.Context, caller action.Caller, address, stem string, result *audited) error {
	input := map[string]any{"url": address}
	if err := userfile.Localize(input); err != nil {
		return err
	}
	maps.Copy(input, l.shared)
	result.page = l.accepted.tell(input, address)
	encoded, _ := json.Marshal(input)
	reply, err := client.CallWithRetry(ctx, caller, action.Call{Action: "audit_once", Input: encoded})
	var report action.Audited
	if err == nil {
		err = json.Unmarshal(reply.JSON, &report)
	}
	if err != nil {
		return err
	}
	if result.Report = &report.Report; l.dir == "" || len(report.Issues) == 0 {
		return nil
	}
	result.Path = filepath.Join(l.dir, stem+".jpg")
	return saveFetched(ctx, caller, report.ImageURL, result.Path)
}

func (a *app) sumUpAudits(results []audited, file *accepted) error {
	verdicts, code := map[string]int{}, 0
	for _, result := range results {
		if result.Error != nil {
			verdicts["error"]++
			code = max(code, listedExit(result.Error))
		} else {
			verdicts[result.Report.Verdict]++
		}
	}
	said := fmt.Sprintf(
		"%d pages: %d pass, %d warn, %d fail",
		len(results),
		verdicts["pass"],
		verdicts["warn"],
		verdicts["fail"],
	)
	if verdicts["error"] > 0 {
		said += fmt.Sprintf(", %d could not be audited", verdicts["error"])
	}
	encoded, err := action.Encode(map[string]any{"results": results}, said)
	a.print(action.Reply{JSON: encoded, Text: said})
	if err == nil && file.update {
		err = accept(file, results)
	} else if verdicts["fail"] > 0 {
		code = max(code, 1)
	}
	if err == nil && code > 0 {
		return exitCode(code)
	}
	return err
}

func accept(file *accepted, results []audited) error {
	count, err := file.write(results)
	if err == nil {
		fmt.Fprintf(os.Stderr, "wrote %s; accepted issues: %d\n", file.path, count)
	}
	return err
}
