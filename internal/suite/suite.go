// Package suite runs the checks of a set of files: in parallel, in this process or on a service, with their baselines.
package suite

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"maps"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/check"
	"sightline/internal/client"
	"sightline/internal/page/drive"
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
	// RunFlags are the words of the command line that it takes to run one of these checks again in the same way.
	RunFlags []string
	// Retries is how often a check that fails is run again.
	Retries int
	// Trace is the kind of trace that a failed check gets, if any.
	Trace string
	// RunID is the value of ${RUN_ID}.
	RunID string
	// Done is told of each outcome, one at a time.
	Done func(Outcome)
}

// job is one check of a run. It runs once, however many others wait for it to sign in.
type job struct {
	check *checkfile.Check
	// login is the job that this one starts from, and isLogin says that others start from this one.
	login   *job
	isLogin bool
	outcome func() Outcome
}

// Run takes checks as WithLogins orders them, and gives their outcomes in that order.
func (r Runner) Run(ctx context.Context, checks []*checkfile.Check) []Outcome {
	jobs := map[*checkfile.Check]*job{}
	for _, c := range checks {
		j := &job{check: c, login: jobs[c.Login]}
		j.outcome = sync.OnceValue(func() Outcome { return r.withRetries(ctx, j) })
		if j.login != nil {
			j.login.isLogin = true
		}
		jobs[c] = j
	}

	outcomes := make([]Outcome, len(checks))
	var telling sync.Mutex
	var running sync.WaitGroup
	slots := make(chan struct{}, r.Jobs)
	for i, c := range checks {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			outcomes[i] = jobs[c].outcome()
			outcomes[i].StorageState = nil // a sign-in goes into no report

			telling.Lock()
			defer telling.Unlock()
			r.Done(outcomes[i])
		})
	}
	running.Wait()
	return outcomes
}

// withRetries runs a check until it passes or has no retry left.
func (r Runner) withRetries(ctx context.Context, j *job) Outcome {
	if reason := skipReason(j.check); reason != "" {
		return Outcome{Check: j.check, Result: check.Result{Verdict: "skip"}, Skipped: reason}
	}

	var earlier []Outcome
	for {
		outcome, err := r.attempt(ctx, j)
		if err != nil && ctx.Err() != nil {
			err = fault.New(fault.Conflict, "not finished, since the run was interrupted")
		}
		if err != nil {
			outcome = Unrun(j.check, err)
		}
		if len(earlier) == r.Retries || !outcome.isWorthRetrying() {
			outcome.Earlier = earlier
			return outcome
		}

		earlier = append(earlier, outcome)
		if r.Trace != "" {
			r.Trace = check.FullTrace // a check that has failed is worth the time
		}
	}
}

func (r Runner) attempt(ctx context.Context, j *job) (Outcome, error) {
	baselines, err := readBaselines(j.check)
	if err != nil {
		return Outcome{}, err
	}
	input, err := r.inputOf(j, baselines)
	if err != nil {
		return Outcome{}, err
	}
	encoded, err := json.Marshal(input)
	if err != nil {
		return Outcome{}, err
	}
	result, err := r.call(ctx, r.withFreshValues(j.check, encoded))
	if err != nil {
		return Outcome{}, err
	}

	outcome := Outcome{Check: j.check, Result: result}
	r.noteDifferences(&outcome, baselines)
	err = r.keepBaselines(&outcome)
	return outcome, err
}

// inputOf adds to a check what its run knows. It waits for the check's sign-in.
func (r Runner) inputOf(j *job, baselines map[string][]byte) (map[string]any, error) {
	input := maps.Clone(j.check.Input)
	input["secrets"] = j.check.Secrets
	input["update"] = r.Update
	input["keep_storage"] = j.isLogin
	if approved := r.approvedOf(j.check); len(approved) > 0 {
		input["approve"] = approved
	}
	if r.Trace != "" {
		input["trace"] = r.Trace
		input["name"] = j.check.Name
	}

	var files []drive.File
	for name, data := range baselines {
		files = append(files, drive.File{Name: name, Content: base64.StdEncoding.EncodeToString(data)})
	}
	input["baselines"] = files

	if j.login != nil {
		signedIn := j.login.outcome()
		if signedIn.Failure != nil {
			return nil, fault.New(
				fault.ExpectationFailed,
				"not run, since its sign-in, %s, failed",
				signedIn.Check.File,
			)
		}
		input["storage_state"] = signedIn.StorageState
	}
	return input, nil
}

// NewID is a value for ${UNIQUE} or ${RUN_ID}: ten small letters and digits, of which the first is a letter.
func NewID() string { return "u" + strings.ToLower(rand.Text()[:9]) }

// withFreshValues fills in the variables that differ from attempt to attempt, or from run to run.
func (r Runner) withFreshValues(c *checkfile.Check, input []byte) []byte {
	values := map[string]string{checkfile.Unique: NewID(), checkfile.RunID: r.RunID}
	for _, name := range c.Fresh {
		input = bytes.ReplaceAll(input, []byte(check.Placeholder(name)), []byte(values[name]))
	}
	return input
}

func (r Runner) call(ctx context.Context, input []byte) (check.Result, error) {
	reply, err := client.CallWithRetry(ctx, r.Caller, action.Call{Action: "run_check", Input: input})
	if err != nil {
		return check.Result{}, err
	}
	var result check.Result
	err = json.Unmarshal(reply.JSON, &result)
	return result, err
}
