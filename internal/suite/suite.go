// Package suite runs the checks of a set of files: in parallel, in this process or on a service, with their baselines.
package suite

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/check"
	"sightline/internal/client"
	"sightline/internal/suite/checkfile"
)

// Runner runs checks.
type Runner struct {
	Caller action.Caller
	Jobs   int
	// Update writes the baselines that are missing or differ, for each check that passes otherwise.
	Update bool
	// Approved is Update for some baselines alone, by their paths.
	Approved []string
	// Retries is how often a check that fails is run again.
	Retries int
	// Trace is the kind of trace that a failed check gets, if any.
	Trace string
	// RunID is the value of ${RUN_ID}.
	RunID string
	// Done is told of each outcome, one at a time.
	Done func(Outcome)
}

// Run takes checks as WithLogins orders them, and gives their outcomes in that order.
func (r Runner) Run(ctx context.Context, checks []*checkfile.Check) []Outcome {
	outcomes := make([]Outcome, len(checks))
	var telling sync.Mutex
	var pool errgroup.Group
	pool.SetLimit(r.Jobs)
	once, isLogin := map[*checkfile.Check]func() Outcome{}, map[*checkfile.Check]bool{}
	for _, c := range checks {
		isLogin[c.Login] = true
		once[c] = sync.OnceValue(func() Outcome { return r.withRetries(ctx, c, once[c.Login], isLogin[c]) })
	}
	for i, c := range checks {
		pool.Go(func() error {
			outcomes[i] = once[c]()
			outcomes[i].StorageState = nil
			telling.Lock()
			defer telling.Unlock()
			r.Done(outcomes[i])
			return nil
		})
	}
	_ = pool.Wait()
	return outcomes
}

// withRetries runs a check until it passes or has no retry left.
func (r Runner) withRetries(ctx context.Context, c *checkfile.Check, login func() Outcome, isLogin bool) Outcome {
	if reason := skipReason(c); reason != "" {
		return Outcome{Check: c, Result: check.Result{Verdict: "skip"}, Skipped: reason}
	}
	var earlier []Outcome
	for {
		o := r.run(ctx, c, login, isLogin)
		lacksBaseline := slices.ContainsFunc(
			o.Failures(),
			func(f *check.Failure) bool { return o.Comparison(f) != nil && o.Comparison(f).State == check.Missing },
		)
		if o.Verdict != "fail" || len(earlier) == r.Retries || lacksBaseline || o.Updated != nil {
			o.Earlier = earlier
			return o
		} else if earlier = append(earlier, o); r.Trace != "" {
			r.Trace = check.FullTrace // a check that has failed is worth the time
		}
	}
}

// NewID is a value for ${UNIQUE} or ${RUN_ID}: ten small letters and digits, of which the first is a letter.
func NewID() string { return "u" + strings.ToLower(rand.Text()[:9]) }

func (r Runner) run(ctx context.Context, c *checkfile.Check, login func() Outcome, isLogin bool) Outcome {
	input := maps.Clone(c.Input)
	input["secrets"], input["update"], input["keep_storage"] = c.Secrets, r.Update, isLogin
	if approved := r.approvedOf(c); approved != nil {
		input["approve"] = approved
	}
	if r.Trace != "" {
		input["trace"], input["name"] = r.Trace, c.Name
	}
	if login != nil {
		input["storage_state"] = login().StorageState
		if login().Failure != nil {
			return Unrun(c, fault.New(fault.ExpectationFailed, "not run, since its sign-in, %s, failed", c.Login.File))
		}
	}
	baselines, err := readBaselines(c)
	var files []map[string]string
	for name, data := range baselines {
		files = append(
			files,
			map[string]string{"name": name, "content_base64": base64.StdEncoding.EncodeToString(data)},
		)
	}
	outcome := Outcome{Check: c}
	input["baselines"] = files
	if err == nil {
		var fresh []string
		values := map[string]string{checkfile.Unique: NewID(), checkfile.RunID: r.RunID}
		for _, name := range c.Fresh {
			fresh = append(fresh, check.Placeholder(name), values[name])
		}
		outcome.Result, err = r.call(ctx, input, fresh...)
	}
	if err == nil {
		err = r.keepBaselines(&outcome, baselines)
	}
	if ctx.Err() != nil && err != nil {
		return Unrun(c, fault.New(fault.Conflict, "not finished, since the run was interrupted"))
	} else if err != nil {
		return Unrun(c, err)
	}
	return outcome
}

// call takes pairs of a placeholder and its value.
func (r Runner) call(ctx context.Context, input map[string]any, fresh ...string) (result check.Result, err error) {
	encoded, err := json.Marshal(input)
	if err != nil {
		return result, err
	}
	if fresh != nil {
		encoded = []byte(strings.NewReplacer(fresh...).Replace(string(encoded)))
	}
	reply, err := client.CallWithRetry(ctx, r.Caller, action.Call{Action: "run_check", Input: encoded})
	if err != nil {
		return result, err
	}
	return result, json.Unmarshal(reply.JSON, &result)
}

// Preflight has the browser parse every selector, so that a mistake in one stops the run before it begins.
func (r Runner) Preflight(ctx context.Context, checks []*checkfile.Check) error {
	type place struct {
		check *checkfile.Check
		step  int
	}
	var probes []any
	var places []place
	seen := map[string]bool{}
	for _, c := range checks {
		for i, step := range c.Steps {
			for _, target := range step.Targets {
				if !seen[target] {
					seen[target], probes, places = true, append(
						probes,
						map[string]string{"action": "hover", "target": target},
					), append(
						places,
						place{c, i},
					)
				}
			}
		}
	}
	// With no target at all, one call still shows that there is a browser.
	for from := 0; from == 0 || from < len(probes); from += check.MaxSteps {
		if _, err := r.call(
			ctx,
			map[string]any{"dry_run": true, "steps": probes[from:min(len(probes), from+check.MaxSteps)]},
		); err != nil {
			if failure := fault.From(err); failure.Step != nil {
				at := places[from+*failure.Step]
				return checkfile.Mistakes{
					at.check.Blame(
						fault.New(failure.Code, "%s", scrub.Hider(at.check.Secrets)(failure.Message)).AtStep(at.step),
					),
				}
			}
			return err
		}
	}
	return nil
}
