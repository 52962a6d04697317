// Package suite runs the checks of a set of files: in parallel, in this process or on a service, with their baselines.
package suite

import (
	"context"
	"encoding/base64"
	"fmt"
	"maps"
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

// Outcome is how one check ended.
type Outcome struct {
	Check *checkfile.Check
	// Verdict is also "error" here, for a check that could not be run. Failure then says why.
	check.Result
	// Expected is the baseline that a failed screenshot differs from.
	Expected []byte
	// Updated lists the baselines that were written.
	Updated []string
}

// Unrun is the outcome of a check that an error kept from running.
func Unrun(c *checkfile.Check, err error) Outcome {
	cause := fault.From(err)
	return Outcome{Check: c, Result: check.Result{Verdict: "error", Failure: &check.Failure{Code: cause.Code, Message: scrub.Hider(c.Secrets)(cause.Message), Step: cause.Step}}}
}

// Line is that of the step that failed, or else of the check.
func (o Outcome) Line() int {
	if o.Failure != nil && o.Failure.Step != nil {
		return o.Check.Steps[*o.Failure.Step].Line
	}
	return o.Check.Line
}

// Shard keeps every Nth check, from the Kth on. It takes K/N, and keeps all for "".
func Shard(checks []*checkfile.Check, written string) (own []*checkfile.Check, err error) {
	var k, n int
	if written == "" {
		return checks, nil
	} else if _, err := fmt.Sscanf(written+"$", "%d/%d$", &k, &n); err != nil || k < 1 || k > n {
		return nil, fault.New(fault.Invalid, "--shard is K/N with K from 1 to N, such as 1/3, not %s", scrub.Quote(written))
	} else if k > len(checks) {
		return nil, fault.New(fault.Invalid, "shard %s is empty, since there are only %d checks; use fewer shards", written, len(checks))
	}
	for i := k - 1; i < len(checks); i += n {
		own = append(own, checks[i])
	}
	return own, nil
}

// WithLogins puts before the checks those that they sign in with.
func WithLogins(checks []*checkfile.Check) (all []*checkfile.Check) {
	added := map[*checkfile.Check]bool{nil: true}
	var add func(*checkfile.Check)
	add = func(c *checkfile.Check) {
		if !added[c] {
			added[c] = true
			add(c.Login)
			all = append(all, c)
		}
	}
	for _, c := range checks {
		add(c.Login)
	}
	for _, c := range checks {
		add(c)
	}
	return all
}

// Runner runs checks.
type Runner struct {
	Caller action.Caller
	Jobs   int
	// Update writes the baselines that are missing or differ, for each check that passes otherwise.
	Update bool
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
		once[c] = sync.OnceValue(func() Outcome { return r.run(ctx, c, once[c.Login], isLogin[c]) })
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

func (r Runner) run(ctx context.Context, c *checkfile.Check, login func() Outcome, isLogin bool) Outcome {
	input := maps.Clone(c.Input)
	input["secrets"], input["update"], input["keep_storage"] = c.Secrets, r.Update, isLogin
	if login != nil {
		input["storage_state"] = login().StorageState
		if login().Failure != nil {
			return Unrun(c, fault.New(fault.ExpectationFailed, "not run, since its sign-in, %s, failed", c.Login.File))
		}
	}
	baselines, err := readBaselines(c)
	var files []map[string]string
	for name, data := range baselines {
		files = append(files, map[string]string{"name": name, "content_base64": base64.StdEncoding.EncodeToString(data)})
	}
	outcome := Outcome{Check: c}
	input["baselines"] = files
	if err == nil {
		outcome.Result, err = r.call(ctx, input)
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

func (r Runner) call(ctx context.Context, input map[string]any) (result check.Result, err error) {
	encoded, err := json.Marshal(input)
	if err != nil {
		return result, err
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
					seen[target], probes, places = true, append(probes, map[string]string{"action": "hover", "target": target}), append(places, place{c, i})
				}
			}
		}
	}
	// With no target at all, one call still shows that there is a browser.
	for from := 0; from == 0 || from < len(probes); from += check.MaxSteps {
		if _, err := r.call(ctx, map[string]any{"dry_run": true, "steps": probes[from:min(len(probes), from+check.MaxSteps)]}); err != nil {
			if failure := fault.From(err); failure.Step != nil {
				at := places[from+*failure.Step]
				return checkfile.Mistakes{at.check.Blame(fault.New(failure.Code, "%s", scrub.Hider(at.check.Secrets)(failure.Message)).AtStep(at.step))}
			}
			return err
		}
	}
	return nil
}
