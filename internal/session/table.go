package session

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
	"sightline/internal/base/scrub"
	"sightline/internal/page/source/project"
	"sightline/internal/page/vision"
	"sightline/internal/session/localsite"
	"sightline/internal/session/pool"
)

// Config is what the table needs to know of the service.
type Config struct {
	Browser                             browser.Options
	Policy                              netpolicy.Policy
	Node                                string
	MaxSessions                         int
	Idle                                time.Duration // zero for the defaults
	AllowFiles, AllowRoots, AllowAttach bool
	// Links are the project roots that have been named for sites.
	Links   *project.Links
	Vision  vision.Model
	Renewal pool.Renewal
	Log     *zap.Logger
}

// Table holds the open sessions. It is safe for concurrent use.
type Table struct {
	config  Config
	pool    *pool.Pool
	slots   *slots
	stop    context.CancelFunc
	stopped <-chan struct{}
	running sync.WaitGroup

	mu       sync.Mutex
	sessions []*Session
	reserved map[string]*opening // names of sessions that are opening
	departed []departure
	own      map[string]string // the folders that the service itself serves, by origin
	opened   int
	ended    map[Ending]int
}

// NewTable returns an empty table. Close it when done.
func NewTable(config Config) *Table {
	ctx, stop := context.WithCancel(context.Background())
	t := &Table{
		config:   config,
		pool:     pool.New(config.Browser, config.Policy, config.Renewal, config.Log),
		slots:    newSlots(config.MaxSessions),
		stop:     stop,
		stopped:  ctx.Done(),
		reserved: map[string]*opening{},
		own:      map[string]string{},
		ended:    map[Ending]int{},
	}
	t.running.Go(func() { t.reapLoop(ctx) })
	return t
}

// Browser returns the browser that new sessions go to, after starting it if need be.
func (t *Table) Browser(ctx context.Context) (*browser.Browser, error) {
	return t.pool.Browser(ctx)
}

// Warm starts the browser ahead of the first session, which reports any failure. It does not wait.
func (t *Table) Warm() { t.pool.Warm() }

// Admit lets every later session reach a folder that the service itself serves.
func (t *Table) Admit(site *localsite.Site, dir string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.own["http://"+site.Host] = dir
}

// lookup is called with the lock held.
func (t *Table) lookup(idOrName string) *Session {
	for _, s := range t.sessions {
		if s.ID == idOrName || s.Name == idOrName && s.Name != "" {
			return s
		}
	}
	return nil
}

// Find returns a session by its id or its name. Of one that the service has closed, it says why.
func (t *Table) Find(idOrName string) (*Session, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.lookup(idOrName); s != nil {
		return s, nil
	}

	code, cause := fault.NotFound, "there is no session "+scrub.Quote(scrub.Clip(idOrName, 80))
	if gone := t.departure(idOrName); gone != nil {
		code, cause = gone.code, gone.cause
	}

	var open []string
	for _, s := range t.sessions {
		// These sessions have no part in the call, so its scrubber does not know their secrets.
		address := scrub.NewScrubber(s.Secrets()).Text(s.URL())
		open = append(open, fmt.Sprintf("%s %s", s.Label(), scrub.Clip(address, 100)))
	}
	return nil, fault.New(
		code,
		"%s; open one with an address. Open sessions: %s",
		cause,
		cmp.Or(strings.Join(open, ", "), "none"),
	)
}

// Label is the session's id, with its name if it has one.
func (s *Session) Label() string {
	if s.Name == "" {
		return s.ID
	}
	return s.ID + " (" + s.Name + ")"
}

// URL is the address of the current tab. It may be called at any time.
func (s *Session) URL() string {
	return scrub.Address(s.driver.Tab().Location().URL)
}

// List returns the open sessions, oldest first.
func (t *Table) List() []*Session {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.sessions)
}

// Stats is the state of a table, and its counts since it was made.
type Stats struct {
	// Held counts the slots in use, and Waiting the calls that queue for one.
	Held, Waiting int
	Opened        int
	Ended         map[Ending]int
	// Browsers counts those that run: the current one, and any that drain.
	Browsers, BrowserStarts, BrowserLosses int
}

// Stats starts no browser.
func (t *Table) Stats() Stats {
	t.mu.Lock()
	stats := Stats{
		Held:    len(t.slots.held),
		Waiting: int(t.slots.waiting.Load()),
		Opened:  t.opened,
		Ended:   maps.Clone(t.ended),
	}
	t.mu.Unlock()
	stats.Browsers, stats.BrowserStarts, stats.BrowserLosses = t.pool.Stats()
	return stats
}

// Close ends the browser and every session.
func (t *Table) Close() {
	t.stop()
	t.running.Wait()
	t.pool.Close()
	t.slots.close()
}
