package agent

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"sightline/internal/annotation"
	"sightline/internal/source"
)

const longestRun = 15 * time.Minute

// Automatic hands a site's new notes to an agent, if the person has switched that on for the site.
type Automatic struct {
	Notes *annotation.Store
	// Paths gives each agent's executable.
	Paths map[string]string
	// Quiet is how long a site must have had no new note before a run begins.
	Quiet time.Duration
	// Limit cuts a run off. Zero means 15 minutes.
	Limit   time.Duration
	Resolve func(ctx context.Context, id, role, summary string) (*annotation.Annotation, error)
	Log     *zap.Logger
}

// waiting is the notes of one site that no run has taken yet.
type waiting struct {
	ids []string
	due time.Time
}

// Run works on the events after a cursor until ctx ends, and then ends the runs that it began.
func (m Automatic) Run(ctx context.Context, cursor int64) {
	var runs sync.WaitGroup
	defer runs.Wait()
	sites := map[string]*waiting{}
	running := map[string]chan struct{}{} // by project root, and closed when its run has ended
	for ctx.Err() == nil {
		tick, cancel := context.WithTimeout(ctx, map[bool]time.Duration{true: time.Hour, false: 50 * time.Millisecond}[len(sites) == 0])
		events, err := m.Notes.Events(tick, cursor)
		if cancel(); err != nil {
			m.Log.Error("automatic mode has stopped, since the notes cannot be read", zap.Error(err))
			return
		}
		for _, event := range events {
			cursor = event.Seq
			if origin := m.automaticSite(ctx, event); origin != "" {
				queue := cmp.Or(sites[origin], &waiting{})
				sites[origin] = &waiting{append(slices.DeleteFunc(queue.ids, func(id string) bool { return id == event.NoteID }), event.NoteID), time.Now().Add(m.Quiet)}
			}
		}
		for origin, queue := range sites {
			site, err := m.Notes.Site(ctx, origin)
			if err != nil || time.Now().Before(queue.due) || isOpen(running[site.Root]) {
				continue
			}
			if delete(sites, origin); site.Agent != "" {
				ended := make(chan struct{})
				running[site.Root] = ended
				runs.Go(func() {
					defer close(ended)
					m.work(ctx, site, queue.ids)
				})
			}
		}
	}
}

func isOpen(ended chan struct{}) bool {
	select {
	case <-ended:
		return false
	default:
		return ended != nil
	}
}

func (m Automatic) automaticSite(ctx context.Context, event annotation.Event) string {
	if event.Kind != annotation.Created && event.Kind != annotation.Renewed {
		return ""
	}
	a, err := m.Notes.Get(ctx, event.NoteID)
	if err != nil {
		return ""
	}
	if site, _ := m.Notes.Site(ctx, source.Origin(a.URL)); site.Agent != "" {
		return site.Origin
	}
	return ""
}

// work is one run: it takes the notes that are still open, and writes in each thread how it ended.
func (m Automatic) work(ctx context.Context, site annotation.Site, ids []string) {
	lasting := context.WithoutCancel(ctx) // a run that the service's stop cuts off must still say so
	var notes []*annotation.Annotation
	for _, id := range ids {
		if a, err := m.Notes.Get(ctx, id); err == nil && a.IsOpen() {
			notes = append(notes, a)
			_, _ = m.Notes.Post(lasting, id, annotation.System, "run", "Automatic mode began a run of "+site.Agent+".")
		}
	}
	if len(notes) == 0 {
		return
	}
	limited, cancel := context.WithTimeout(ctx, cmp.Or(m.Limit, longestRun))
	defer cancel()
	said, failure := m.run(limited, site, notes)
	for _, a := range notes {
		verdict, message := verdictOn(said, a.Number)
		var err error
		switch {
		case failure != nil:
			_, err = m.Notes.Post(lasting, a.ID, annotation.System, "run", "The run failed, and the note stays open: "+failure.Error())
		case verdict == "resolved":
			_, err = m.Resolve(lasting, a.ID, annotation.Agent, message)
		case verdict != "":
			_, err = m.Notes.Post(lasting, a.ID, annotation.Agent, "reply", cmp.Or(message, "I could not do this."))
		default:
			_, err = m.Notes.Post(lasting, a.ID, annotation.System, "run", "The run ended with no verdict on this note, so it stays open. The agent said: "+tail(said))
		}
		if err != nil {
			m.Log.Warn("a run's outcome was not written", zap.Int64("note", a.Number), zap.Error(err))
		}
	}
}
