package report

import (
	"html"
	"os"
	"strings"
	"testing"

	"sightline/internal/base/fault"
	"sightline/internal/base/userfile"
	"sightline/internal/check"
	"sightline/internal/suite"
	"sightline/internal/suite/checkfile"
)

const (
	failedRequest = `3 POST http://shop.test/orders fetch 500 12 ms: "no <stock>"`
	approval      = "sightline check shop.yaml --approve baselines/shop/cart.png"
)

func failedRun() Run {
	steps := []checkfile.Step{
		{File: "shop.yaml", Line: 4, Phase: "steps", Summary: "screenshot cart", Baseline: "cart"},
	}
	result := check.Result{
		Verdict: "fail",
		Results: []check.StepResult{{Comparison: &check.Comparison{State: check.Changed, Actual: []byte("new")}}},
		Failure: &check.Failure{
			Code:     fault.ExpectationFailed,
			Message:  "differs\n::error::x",
			Step:     new(0),
			Requests: []string{failedRequest},
		},
	}
	return Run{HasFolder: true, Outcomes: []suite.Outcome{{
		Check:       &checkfile.Check{Name: "Order", File: "shop.yaml", Line: 1, Steps: steps},
		Result:      result,
		Differences: map[int]suite.Difference{0: {Expected: []byte("old"), Approve: approval}},
	}}}
}

func TestEveryReportNamesTheFailedRequestAndTheCommandToApprove(t *testing.T) {
	run := failedRun()
	reports := map[string]string{
		"terminal":    Lines(run.Outcomes[0]),
		"annotations": strings.Join(Annotations(run.Outcomes[0], ""), "\n"),
	}
	for _, out := range (Destination{JUnit: "junit.xml", Folder: "."}).outputs() {
		data, err := out.encode(run)
		if err != nil {
			t.Fatal(err)
		}
		reports[out.path] = html.UnescapeString(strings.ReplaceAll(string(data), `\"`, `"`))
	}
	for name, text := range reports {
		if !strings.Contains(text, failedRequest) || !strings.Contains(text, approval) {
			t.Errorf("%s says\n%s", name, text)
		}
	}
	if strings.Contains(reports["terminal"], "::error") {
		t.Error("a page's words can command a CI runner")
	}
}

func TestReportsReplaceOnlyReports(t *testing.T) {
	theirs := map[string]string{"index.html": "<title>Shop</title>", "report.json": `{"sales": 3}`, "b.yaml": "url: /"}
	for name, content := range theirs {
		t.Chdir(t.TempDir())
		to := Destination{JUnit: "b.yaml", Folder: "."}
		for range 2 {
			if err := to.Write(failedRun()); err != nil {
				t.Fatal(err)
			}
		}

		if err := userfile.Write(name, []byte(content)); err != nil {
			t.Fatal(err)
		}
		if to.Clear() == nil || to.Write(failedRun()) == nil {
			t.Errorf("%s was taken for a report", name)
		}
		if kept, _ := os.ReadFile(name); string(kept) != content {
			t.Errorf("%s now holds %q", name, kept)
		}
	}
}

func TestExitCodes(t *testing.T) {
	failed := failedRun().Outcomes[0]
	flaky := suite.Outcome{Result: check.Result{Verdict: "pass"}, Earlier: []suite.Outcome{failed}}
	unrun := suite.Unrun(failed.Check, fault.New(fault.NoBrowser, "none"))
	for want, runs := range map[int][]Run{
		0: {{Outcomes: []suite.Outcome{flaky}}},
		1: {{Outcomes: []suite.Outcome{flaky}, FailOnFlaky: true}, failedRun()},
		3: {{Outcomes: []suite.Outcome{unrun, failed}}},
	} {
		for _, run := range runs {
			if run.Exit() != want {
				t.Errorf("%s exits with %d, not %d", run.Summary(), run.Exit(), want)
			}
		}
	}
}
