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
// Copies of it share its Action, so that is replaced and never changed.
type entry struct {
	Step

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
	for n := len(j.entries); n > 0 && !j.overflow && (last.Action == nil || last.Kind().MayAct); n-- {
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
	if step.Kind().Unrecorded {
		return
	}
	step = step.clone()
	if action, ok := step.Action.(scoped); ok && action.scope().hasRef() {
		switch {
		case result.named != nil:
			*action.scope() = *result.named
		case result.element != nil:
			*action.scope() = stableScope(*result.element)
		default:
			return // what is gone by now cannot be named any more
		}
	}
	switch action := step.Action.(type) {
	case *DragStep:
		if end := result.end; end != nil && (Scope{Target: action.To.Target}).hasRef() {
			action.To = &Destination{Target: cmp.Or(end.Selector, end.Label())}
		}
	case *UploadStep:
		action.Files = keptFiles(action.Files)
	}
	e := entry{Step: step, at: result.at}
	if result.secret {
		e.secretField = cmp.Or(result.element.Name, "secret")
	}
	d.journal.add(e)
}

func keptFiles(files []File) []File {
	kept := slices.Clone(files)
	for i, file := range kept {
		if len(file.Content) > maxKeptFileBytes {
			kept[i] = File{Name: file.Name, byPath: true}
		}
	}
	return kept
}

// withoutRefs renames the refs of a step that acts on no element, while those are still there.
// It is nil if that is not needed or possible.
func (b *batch) withoutRefs(ctx context.Context, locator Locator) *Scope {
	if !locator.hasRef() || b.Tab().Location().Leaving {
		return nil
	}
	target := locator.target()
	ref := target
	if !target.IsRef() {
		ref = *target.Within
	}
	e, err := b.Observer.Resolve(ctx, b.Tab(), ref)
	if err != nil {
		return nil
	}
	if target.IsRef() {
		return new(stableScope(e))
	}
	return &Scope{Target: locator.Target, Within: cmp.Or(e.Selector, e.Label())}
}

// NoteTabs adds a change of tab that succeeded to the journal.
func (d *Driver) NoteTabs(request TabsRequest) {
	if request != (TabsRequest{}) {
		d.journal.add(entry{Step: Step{Action: &TabsStep{request}}})
	}
}

// stableScope names an element in a way that does not depend on this session.
func stableScope(e snapshot.Element) Scope {
	if e.Within != "" {
		return Scope{Target: e.Label(), Within: e.Within}
	}
	return Scope{Target: cmp.Or(e.Selector, e.Label())}
}

// openedURL is the address that the entry navigates to, or "".
func (e entry) openedURL() string {
	if navigation, ok := e.Action.(*NavigateStep); ok {
		return navigation.URL
	}
	return ""
}

// scope is the entry's target, which is empty if it has none.
func (e entry) scope() Scope {
	if action, ok := e.Action.(scoped); ok {
		return *action.scope()
	}
	return Scope{}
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
