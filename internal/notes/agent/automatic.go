package agent

import (
	"cmp"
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
	var runs sync.WaitGroup
	defer runs.Wait()
	// When each project's notes are to run, and a channel that is closed when its last run has ended.
	dueAt, running := map[string]time.Time{}, map[string]chan struct{}{}
	cursor, due, err := m.resume(ctx)
	for err == nil && ctx.Err() == nil {
		for _, a := range due {
			dueAt[a.ProjectRoot] = time.Now().Add(m.Quiet)
		}
		for root, at := range dueAt {
			if time.Now().Before(at) || isOpen(running[root]) {
				continue
			}
			delete(dueAt, root)
			ended := make(chan struct{})
			running[root] = ended
			runs.Go(func() {
				defer close(ended)
				m.work(ctx, root)
			})
		}
		wait := time.Hour
		if len(dueAt) > 0 {
			wait = pollInterval
		}
		cursor, due, err = m.queueNew(ctx, cursor, wait)
	}
	return err
}

// resume ends the runs that a kill cut off, and returns the notes that were still waiting.
func (m Automatic) resume(ctx context.Context) (cursor int64, due []*annotation.Annotation, err error) {
	cutOff, err := m.Notes.Going(ctx)
	for _, a := range cutOff {
		m.end(
			ctx,
			a,
			m.say(
				ctx,
				a,
				"The run was cut off when the service ended. It may have changed files. Reply to run it again.",
			),
		)
	}
	if err == nil {
		cursor, err = m.Notes.RunCursor(ctx)
	}
	if err == nil {
		due, err = m.Notes.Due(ctx)
	}
	return cursor, due, err
}

// queueNew waits for events, and queues the notes of projects that have consent.
func (m Automatic) queueNew(
	ctx context.Context,
	cursor int64,
	wait time.Duration,
) (next int64, due []*annotation.Annotation, _ error) {
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	events, err := m.Notes.Events(waiting, cursor)
	if err != nil || len(events) == 0 {
		return cursor, nil, err
	}
	// Reading stops with the service. The events are then seen again by the next.
	for _, event := range events {
		if event.Kind != annotation.Created && event.Kind != annotation.Renewed {
			continue
		}
		if a, err := m.Notes.Get(ctx, event.NoteID); err == nil && m.agentFor(ctx, a) != "" {
			due = append(due, a)
		}
	}
	next = events[len(events)-1].Seq
	if err := m.Notes.Enqueue(ctx, due, next); err != nil && ctx.Err() == nil {
		m.Log.Warn("notes were not queued for a run", zap.Error(err))
	}
	return next, due, nil
}

func isOpen(ended chan struct{}) bool {
	select {
	case <-ended:
		return false
	default:
		return ended != nil
	}
}

// agentFor is the agent that the person has allowed for a note's project, or "".
func (m Automatic) agentFor(ctx context.Context, a *annotation.Annotation) string {
	if a.ProjectRoot == "" {
		return ""
	}
	consent, _ := m.Notes.Consent(ctx, a.ProjectRoot, a.URL)
	return consent.Agent
}

// work runs a project's due notes: those that are still open, still have consent, and are surely the project's.
func (m Automatic) work(ctx context.Context, root string) {
	due, _ := m.Notes.Due(ctx)
	lasting := context.WithoutCancel(ctx) // a run that the service's stop cuts off must still say so
	byAgent := map[string][]*annotation.Annotation{}
	for _, a := range due {
		if a.ProjectRoot != root {
			continue
		}
		agent, doubt := m.agentFor(ctx, a), m.Doubt(ctx, a)
		switch {
		case ctx.Err() != nil || !m.Notes.BeginRun(lasting, a):
		case agent == "" || !a.IsOpen():
			m.end(lasting, a, nil)
		case doubt != "":
			m.end(lasting, a, m.say(lasting, a, "Automatic mode did not run: "+doubt+"."))
		default:
			_ = m.say(lasting, a, "Automatic mode began a run of "+agent+".")
			byAgent[agent] = append(byAgent[agent], a)
		}
	}
	for agent, notes := range byAgent {
		limited, cancel := context.WithTimeout(ctx, cmp.Or(m.Limit, maxRun))
		said, failure := m.run(limited, agent, root, notes)
		cancel()
		for _, a := range notes {
			m.end(lasting, a, m.report(lasting, a, said, failure))
		}
	}
}

// report writes in a note's thread how its run ended.
func (m Automatic) report(ctx context.Context, a *annotation.Annotation, said string, failure error) error {
	now, err := m.Notes.Get(ctx, a.ID)
	if err != nil {
		return nil //nolint:nilerr // the note was deleted
	}
	verdict, message := verdictOn(said, a.Number)
	switch {
	case !now.IsOpen() && failure != nil:
		return m.say(ctx, a, "The note was "+now.Status+" meanwhile, and the run failed: "+failure.Error())
	case !now.IsOpen():
		return m.say(
			ctx,
			a,
			"The run has ended. The note was "+now.Status+" meanwhile. The agent said: "+cmp.Or(message, tail(said)),
		)
	case failure != nil:
		return m.say(ctx, a, "The run failed, and the note stays open: "+failure.Error())
	case verdict == "resolved":
		_, err = m.Resolve(ctx, a.ID, annotation.Agent, message)
	case verdict == "dismissed":
		_, err = m.Notes.Post(ctx, a.ID, annotation.Agent, "dismiss", message)
	case verdict == "failed":
		err = m.say(ctx, a, "The agent failed, and the note stays open: "+cmp.Or(message, "it gave no reason"))
	case verdict == "question" && message != "":
		_, err = m.Notes.Post(ctx, a.ID, annotation.Agent, "reply", message)
	default:
		err = m.say(ctx, a, "The run ended with no verdict on this note, so it stays open. The agent said: "+tail(said))
	}
	return err
}

func (m Automatic) say(ctx context.Context, a *annotation.Annotation, text string) error {
	_, err := m.Notes.Post(ctx, a.ID, annotation.System, "run", text)
	return err
}

// end takes a note out of its run, and logs a failure to write how that ended.
func (m Automatic) end(ctx context.Context, a *annotation.Annotation, failure error) {
	if err := cmp.Or(m.Notes.EndRun(ctx, a), failure); err != nil {
		m.Log.Warn("a run's outcome was not written", zap.Int64("note", a.Number), zap.Error(err))
	}
}
