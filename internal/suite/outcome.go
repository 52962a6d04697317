package suite

import (
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/check"
	"sightline/internal/suite/checkfile"
)

// Outcome is how one check ended.
type Outcome struct {
	Check *checkfile.Check
	// Verdict is also "skip" here, and "error" for a check that could not be run. Failure then says why.
	check.Result
	// Skipped is the reason of a skip.
	Skipped string
	// Differences holds the screenshots that have failed, by their steps.
	Differences map[int]Difference
	// Updated lists the baselines that were written.
	Updated []string
	// Earlier lists the attempts that failed before this one.
	Earlier []Outcome
}

// Difference is what a report adds to a screenshot that differs from its baseline, or has none.
type Difference struct {
	Expected []byte
	// Approve is the command that makes the new picture the baseline.
	Approve string
}

// Unrun is the outcome of a check that an error kept from running.
func Unrun(c *checkfile.Check, err error) Outcome {
	cause := fault.From(err)
	failure := &check.Failure{Code: cause.Code, Message: scrub.Hider(c.Secrets)(cause.Message), Step: cause.Step}
	return Outcome{Check: c, Result: check.Result{Verdict: "error", Failure: failure}}
}

// Flaky reports a check that passed only when it was run again.
func (o Outcome) Flaky() bool { return o.Verdict == "pass" && len(o.Earlier) > 0 }

// Place is the file and the line of a step, or of the check for nil.
func (o Outcome) Place(step *int) (file string, line int) {
	if step != nil && *step < len(o.Check.Steps) {
		return o.Check.Steps[*step].File, o.Check.Steps[*step].Line
	}
	return o.Check.File, o.Check.Line
}

// Comparison is set for the failure of a screenshot that differs or has no baseline.
func (o Outcome) Comparison(f *check.Failure) *check.Comparison {
	if f.Step == nil || *f.Step >= len(o.Results) || !o.Results[*f.Step].Differs() {
		return nil
	}
	return o.Results[*f.Step].Comparison
}

// Difference is the zero value for any failure but that of such a screenshot.
func (o Outcome) Difference(f *check.Failure) Difference {
	if f.Step == nil {
		return Difference{}
	}
	return o.Differences[*f.Step]
}

// isWorthRetrying is false where another attempt could only end the same, or would approve a second picture.
func (o Outcome) isWorthRetrying() bool {
	for _, failure := range o.Failures() {
		if comparison := o.Comparison(failure); comparison != nil && comparison.State == check.Missing {
			return false
		}
	}
	return o.Verdict == "fail" && o.Updated == nil
}
