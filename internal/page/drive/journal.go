package drive

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

const (
	maxJournalEntries = 1000
	// The journal lives as long as the session, so a larger upload is kept by its name.
	maxKeptFileBytes = 1 << 16
)

// entry is one thing that was done, with targets that outlive the session's refs.
type entry struct {
	Step
	TabsRequest
	// Files shadows the step's, so that it can hold a name alone.
	Files []any `json:"files,omitzero"`

	// secretField names the field that Text went into, if that is a secret one.
	secretField string
	byPerson    bool
	// at is the address that it began on.
	at string
}

// journal is what an agent or a person has done in a session. It is safe for concurrent use.
type journal struct {
	mu      sync.Mutex
	entries []entry
	// statuses are the error statuses of the pages that were acted on.
	statuses []int
	overflow bool
}

func (j *journal) add(e entry) {
	j.amend(func(*entry) *entry { return &e })
}

// amend lets change alter the last entry, which is a blank one at first, or return one to follow it.
func (j *journal) amend(change func(last *entry) *entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	last := &entry{}
	// An agent may look at the page while a person types.
	for n := len(j.entries); n > 0 && !j.overflow && (last.Action == "" || last.Kind().mayAct); n-- {
		last = &j.entries[n-1]
	}
	if next := change(last); next != nil && len(j.entries) < maxJournalEntries {
		j.entries = append(j.entries, *next)
	} else if next != nil {
		j.overflow = true
	}
}

func (d *Driver) noteStatus() {
	status := d.Tab().Location().Status
	d.journal.mu.Lock()
	defer d.journal.mu.Unlock()
	if status >= 400 && !slices.Contains(d.journal.statuses, status) {
		d.journal.statuses = append(d.journal.statuses, status)
	}
}

// note adds a step that succeeded to the journal.
func (d *Driver) note(step Step, result StepResult) {
	d.noteStatus()
	if step.Kind().unrecorded {
		return
	}
	if result.named != nil {
		step = *result.named
	} else if step.hasRef() {
		if result.element == nil {
			return // what is gone by now cannot be named any more
		}
		step.Target, step.Within = stable(*result.element)
	}
	if end := result.end; end != nil && (Step{Target: step.To.Target}).hasRef() {
		step.To = &Destination{Target: cmp.Or(end.Selector, end.Label())}
	}
	e := entry{Step: step, at: result.at}
	if result.secret {
		e.secretField = cmp.Or(result.element.Name, "secret")
	}
	for _, file := range step.Files {
		e.Files = append(e.Files, keptFile(file))
	}
	e.Step.Files = nil
	d.journal.add(e)
}

func keptFile(file File) any {
	if len(file.Content) > maxKeptFileBytes {
		return file.Name
	}
	return file
}

func (s Step) hasRef() bool {
	target := s.target()
	return target.IsRef() || target.Within != nil && target.Within.IsRef()
}

// withoutRefs renames the refs of a step that acts on no element, while those are still there. It is nil if that is not needed or possible.
func (b *batch) withoutRefs(ctx context.Context, s Step) *Step {
	target := s.target()
	if !s.hasRef() || b.Tab().Location().Leaving {
		return nil
	} else if !target.IsRef() {
		target = *target.Within
	}
	e, err := b.Observer.Resolve(ctx, b.Tab(), target)
	if err != nil {
		return nil
	} else if s.target().IsRef() {
		s.Target, s.Within = stable(e)
	} else {
		s.Within = cmp.Or(e.Selector, e.Label())
	}
	return &s
}

// NoteTabs adds a change of tab that succeeded to the journal.
func (d *Driver) NoteTabs(request TabsRequest) {
	if request != (TabsRequest{}) {
		d.journal.add(entry{Step: Step{Action: "tabs"}, TabsRequest: request})
	}
}

// stable is a target for an element that does not depend on this session.
func stable(e snapshot.Element) (target, within string) {
	if e.Within != "" {
		return e.Label(), e.Within
	}
	return cmp.Or(e.Selector, e.Label()), ""
}

var notInVariable = regexp.MustCompile(`[^A-Z0-9]+`)

// variables gives each secret value a name.
type variables struct {
	names, values []string
	known         scrub.Secrets
}

// of returns the marked name of a value's variable, which a label suggests.
func (v *variables) of(label, value string) string {
	at := slices.Index(v.values, value)
	if at < 0 {
		base := strings.Trim(notInVariable.ReplaceAllString(strings.ToUpper(label), "_"), "_0123456789")
		if base == "" || len(base) > 30 {
			base = "SECRET"
		}
		name := base
		for n := 2; slices.Contains(v.names, name); n++ {
			name = fmt.Sprintf("%s_%d", base, n)
		}
		at, v.names, v.values = len(v.names), append(v.names, name), append(v.values, value)
		v.known.Add(value)
	}
	return markOpen + v.names[at] + "}"
}

// markOpen stands for the "${" of a variable until those that a text holds by chance have been escaped.
const markOpen = "\ufdd0"

var lookalike = regexp.MustCompile(`\$\{[A-Za-z_]\w*(?::-[^}\n]*)?\}`)

// write is a text as a check file holds it. A secret may also have gone into an address, an expectation or a script.
func (v *variables) write(text string, hide func(string) string) string {
	if strings.HasPrefix(text, markOpen) {
		return strings.Replace(text, markOpen, "${", 1)
	}
	for _, value := range v.values {
		if v.known.Hide(value) != value && v.known.Hide(text) != text {
			text = strings.ReplaceAll(text, value, v.of("", value))
		}
	}
	return strings.ReplaceAll(lookalike.ReplaceAllString(hide(text), "$$$0"), markOpen, "${")
}
