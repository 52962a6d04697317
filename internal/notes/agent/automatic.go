package agent

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"

	"sightline/internal/notes/annotation"
)

const (
	maxRun = 15 * time.Minute
	// pollInterval is how often the queue is looked at while notes wait in it.
	pollInterval = 50 * time.Millisecond
)

// Automatic hands a project's new notes to an agent, if the person has switched that on for the project.
type Automatic struct {
	Notes *annotation.Store
	// Paths gives each agent's executable.
	Paths map[string]string
	// Quiet is how long a project must have had no new note before a run begins.
	Quiet time.Duration
	// Limit cuts a run off. Zero means 15 minutes.
	Limit time.Duration
	// Doubt says why a note may not be its project's, or gives "".
	Doubt   func(context.Context, *annotation.Annotation) string
	Resolve func(ctx context.Context, id, role, summary string) (*annotation.Annotation, error)
	Log     *zap.Logger
}

// Run works until ctx ends, and then ends the runs that it began. It goes on where the last one left off.
func (m Automatic) Run(ctx context.Context) {
	if err := m.loop(ctx); err != nil && ctx.Err() == nil {
		m.Log.Error("automatic mode has stopped, since the notes cannot be read", zap.Error(err))
	}
}

func (m Automatic) loop(ctx context.Context) error {
	if err := m.endCutOffRuns(ctx); err != nil {
		return err
	}
	cursor, err := m.Notes.RunCursor(ctx)
	if err != nil {
		return err
	}
	due, err := m.Notes.Due(ctx)
	if err != nil {
		return err
	}

	projects := schedule{dueAt: map[string]time.Time{}}
	defer projects.runs.Wait()
	for ctx.Err() == nil {
		for _, a := range due {
			projects.dueAt[a.ProjectRoot] = time.Now().Add(m.Quiet)
		}
		projects.startDue(func(root string) { m.work(ctx, root) })

		cursor, due, err = m.queueNew(ctx, cursor, projects.patience())
		if err != nil {
			return err
		}
	}
	return nil
}

// schedule starts each project's run when it is due, and never two of one project at once.
type schedule struct {
	// dueAt is when each project with waiting notes is to run, by its root.
	dueAt map[string]time.Time
	// running holds the roots of the projects that are in a run.
	running sync.Map
	runs    sync.WaitGroup
}

func (s *schedule) startDue(run func(root string)) {
	for root, at := range s.dueAt {
		_, busy := s.running.Load(root)
		if busy || time.Now().Before(at) {
			continue
		}

		delete(s.dueAt, root)
		s.running.Store(root, true)
		s.runs.Go(func() {
			defer s.running.Delete(root)
			run(root)
		})
	}
}

// patience is how long startDue can wait.
func (s *schedule) patience() time.Duration {
	if len(s.dueAt) > 0 {
		return pollInterval
	}
	return time.Hour
}

// endCutOffRuns closes the runs that were going when the service was killed.
func (m Automatic) endCutOffRuns(ctx context.Context) error {
	cutOff, err := m.Notes.Going(ctx)
	if err != nil {
		return err
	}
	const message = "The run was cut off when the service ended. It may have changed files. Reply to run it again."
	for _, a := range cutOff {
		m.warn(a, m.say(ctx, a, message))
		m.warn(a, m.Notes.EndRun(ctx, a))
	}
	return nil
}

// queueNew waits for events, and queues the notes that an agent may run on. It returns them, with the next cursor.
func (m Automatic) queueNew(
	ctx context.Context,
	cursor int64,
	patience time.Duration,
) (int64, []*annotation.Annotation, error) {
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	events, err := m.Notes.Events(waiting, cursor)
	if err != nil || len(events) == 0 {
		return cursor, nil, err
	}

	// Reading stops with the service. The events are then seen again by the next.
	var due []*annotation.Annotation
	for _, event := range events {
		if !event.IsForAgents() {
			continue
		}
		a, err := m.Notes.Get(ctx, event.NoteID)
		if err == nil && m.agentFor(ctx, a) != "" {
			due = append(due, a)
		}
	}

	cursor = events[len(events)-1].Seq
	if err := m.Notes.Enqueue(ctx, due, cursor); err != nil && ctx.Err() == nil {
		m.Log.Warn("notes were not queued for a run", zap.Error(err))
	}
	return cursor, due, nil
}

// agentFor is the agent that may run on a note, or "". The person must have sent the note, and allowed its project.
func (m Automatic) agentFor(ctx context.Context, a *annotation.Annotation) string {
	if a.Held || a.ProjectRoot == "" {
		return ""
	}
	consent, err := m.Notes.Consent(ctx, a.ProjectRoot, a.URL)
	if err != nil {
		return "" // a consent that cannot be read is none
	}
	return consent.Agent
}

// work runs a project's due notes.
func (m Automatic) work(ctx context.Context, root string) {
	due, err := m.Notes.Due(ctx)
	if err != nil && ctx.Err() == nil {
		m.Log.Warn("the queued notes were not read", zap.Error(err))
	}

	byAgent := map[string][]*annotation.Annotation{}
	for _, a := range due {
		if a.ProjectRoot != root {
			continue
		}
		if agent := m.begin(ctx, a); agent != "" {
			byAgent[agent] = append(byAgent[agent], a)
		}
	}

	lasting := context.WithoutCancel(ctx) // a run that the service's stop cuts off must still say so
	for agent, notes := range byAgent {
		answer, failure := m.run(ctx, agent, root, notes)
		for _, a := range notes {
			m.warn(a, m.report(lasting, a, answer, failure))
			m.warn(a, m.Notes.EndRun(lasting, a))
		}
	}
}

// begin takes a note from the queue, and gives the agent that is to run on it.
// That is "" unless the note is still open, still has consent, and is surely its project's.
func (m Automatic) begin(ctx context.Context, a *annotation.Annotation) string {
	agent := m.agentFor(ctx, a)
	doubt := m.Doubt(ctx, a)
	if ctx.Err() != nil {
		return "" // it stays queued for the next service
	}

	ctx = context.WithoutCancel(ctx)
	begun, err := m.Notes.BeginRun(ctx, a)
	m.warn(a, err)
	if !begun {
		return ""
	}

	mayRun := agent != "" && a.IsOpen()
	if mayRun && doubt == "" {
		m.warn(a, m.say(ctx, a, "Automatic mode began a run of "+agent+"."))
		return agent
	}
	if mayRun {
		m.warn(a, m.say(ctx, a, "Automatic mode did not run: "+doubt+"."))
	}
	m.warn(a, m.Notes.EndRun(ctx, a))
	return ""
}

func (m Automatic) say(ctx context.Context, a *annotation.Annotation, text string) error {
	_, err := m.Notes.Post(ctx, a.ID, annotation.System, annotation.Run, text)
	return err
}

// warn logs a failure to write about a run, which nobody else would hear of.
func (m Automatic) warn(a *annotation.Annotation, err error) {
	if err != nil {
		m.Log.Warn("a run's outcome was not written", zap.Int64("note", a.Number), zap.Error(err))
	}
}
