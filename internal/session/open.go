package session

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/audit"
	"sightline/internal/page/drive"
	"sightline/internal/page/source"
	"sightline/internal/page/source/project"
	"sightline/internal/session/localsite"
	"sightline/internal/session/pool"
	"sightline/pick"
)

// Open makes a session and shows its first page. If that fails, no session is left.
func (t *Table) Open(ctx context.Context, name string, options Options) (*Session, drive.Page, error) {
	create := func(ctx context.Context) (*Session, error) { return t.Scratch(ctx, options) }
	return t.publish(ctx, name, options.Page, create)
}

// publish makes a session, shows its first page, and only then lets others find it.
func (t *Table) publish(
	ctx context.Context,
	name string,
	first Page,
	create func(context.Context) (*Session, error),
) (*Session, drive.Page, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if name != "" {
		release, err := t.reserve(ctx, name, cancel)
		if err != nil {
			return nil, drive.Page{}, err
		}
		defer release()
	}

	var page drive.Page
	s, err := create(ctx)
	if err == nil {
		err = s.Do(ctx, func(ctx context.Context, turn *Turn) (err error) {
			page, err = turn.Show(ctx, first)
			return err
		})
	}
	if errors.Is(context.Cause(ctx), errClosedWhileOpening) {
		err = errClosedWhileOpening
	}
	if err != nil {
		if s != nil {
			t.Remove(s)
		}
		return nil, page, err
	}

	t.list(s, name)
	return s, page, nil
}

var errClosedWhileOpening = fault.New(fault.NotFound, "the session was closed while it opened")

// opening is a named session that is not listed yet.
type opening struct {
	cancel context.CancelCauseFunc
	ended  chan struct{}
}

// StopOpening cancels the opening of a session with a name, and reports whether there was one.
// It may have been too far along to stop, and is then listed when this returns.
func (t *Table) StopOpening(ctx context.Context, name string) bool {
	t.mu.Lock()
	o := t.reserved[name]
	t.mu.Unlock()
	if o == nil {
		return false
	}
	o.cancel(errClosedWhileOpening)
	select {
	case <-o.ended:
	case <-ctx.Done():
	}
	return true
}

// list lets others find a session. It takes the place of a lost one of the same name.
func (t *Table) list(s *Session, name string) {
	t.mu.Lock()
	lost := t.lookup(name)
	s.Name = name
	s.use()() // its idle time begins now, however long the load took
	t.sessions = append(t.sessions, s)
	t.forgetDeparture(name)
	t.mu.Unlock()
	if lost != nil {
		t.Remove(lost)
	}
}

// reserve holds a name while its session opens. It waits for another opening of the same name to end.
func (t *Table) reserve(ctx context.Context, name string, cancel context.CancelCauseFunc) (release func(), err error) {
	if !plainName.MatchString(name) {
		return nil, invalid(
			"a session's name is up to 64 letters, digits, dots, hyphens and underscores, not %s",
			scrub.Quote(scrub.Clip(name, 80)),
		)
	}

	t.mu.Lock()
	for other := t.reserved[name]; other != nil; other = t.reserved[name] {
		t.mu.Unlock()
		select {
		case <-other.ended:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		t.mu.Lock()
	}
	defer t.mu.Unlock()

	if s := t.lookup(name); s != nil && s.Context().Err() == nil {
		return nil, fault.New(
			fault.Conflict,
			"a session named %s is open; navigate it, close it, or choose another name",
			name,
		)
	}

	t.reserved[name] = &opening{cancel: cancel, ended: make(chan struct{})}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		close(t.reserved[name].ended)
		delete(t.reserved, name)
	}, nil
}

// InScratch runs work in a blank session that nobody else can find, and then closes that.
func (t *Table) InScratch(ctx context.Context, options Options, work Work) error {
	s, err := t.Scratch(ctx, options)
	if err != nil {
		return err
	}
	defer t.Remove(s)
	if err := s.Do(ctx, work); err != nil {
		return err
	}
	// The work's result is made by now, so work that must know of an unanswered write asks for that itself.
	_, err = s.FinishWrites(ctx)
	return err
}

// Scratch makes a blank session that nobody else can find. Remove it when done.
func (t *Table) Scratch(ctx context.Context, options Options) (*Session, error) {
	s, err := t.create(ctx, options)
	if err != nil {
		return nil, err
	}

	if options.StorageState != nil {
		err = s.Context().Restore(ctx, browser.StorageState(*options.StorageState))
	}
	if err == nil && !reflect.ValueOf(options.Conditions).IsZero() {
		wanted, _ := options.Over(s.Context().Conditions())
		err = s.Context().SetOpeningConditions(ctx, wanted)
	}
	if err != nil {
		t.Remove(s)
		return nil, err
	}
	return s, nil
}

func (t *Table) create(ctx context.Context, options Options) (*Session, error) {
	wanted, err := options.contextOptions()
	if err != nil {
		return nil, err
	}
	s, err := t.admit(ctx, options, func() (pool.Lease, error) { return t.pool.Take(ctx, wanted) })
	if err == nil && wanted.Credentials != nil {
		s.driver.Observer.NoteSecret(wanted.Credentials.Password)
	}
	return s, err
}

// admit makes a session on what provide gives, once there is room for one.
func (t *Table) admit(ctx context.Context, options Options, provide func() (pool.Lease, error)) (*Session, error) {
	sources := &source.Resolver{Projects: project.Finder{Links: t.config.Links, Discover: t.config.AllowRoots}}
	if options.ProjectRoot != "" {
		root, err := t.NamedRoot(options.ProjectRoot, project.ByPerson)
		if err != nil {
			return nil, err
		}
		sources.Projects.Fixed = &root
	}

	if err := t.slots.take(ctx); err != nil {
		return nil, err
	}
	lease, err := provide()
	if err != nil {
		t.slots.give()
		return nil, err
	}
	s := t.newSession(lease.Tab, sources, options)
	scrub.Involve(ctx, s.Secrets())

	t.mu.Lock()
	defer t.mu.Unlock()
	t.opened++
	for origin := range t.own {
		s.Context().Admit(strings.TrimPrefix(origin, "http://"))
	}
	go t.dispose(s, lease) // it ends by giving up the slot, which Close waits for
	return s, nil
}

func (t *Table) newSession(tab *browser.Tab, sources *source.Resolver, options Options) *Session {
	driver := drive.New(tab, sources)
	s := &Session{
		ID:       t.config.Node + "-" + newID(),
		Opened:   time.Now(),
		Options:  options,
		driver:   driver,
		picker:   pick.New(driver.Observer, sources),
		auditor:  &audit.Auditor{Driver: driver, Model: t.config.Vision},
		table:    t,
		taken:    make(chan struct{}, 1),
		guests:   make(chan func()),
		lastUsed: time.Now(),
		watchers: map[chan Activity]bool{},
		sites:    map[string]*localsite.Site{},
	}
	s.life, s.end = context.WithCancelCause(context.Background())
	s.learnSecrets(options)

	sources.Projects.Static = s.staticRoot
	driver.Opening = options.opening()
	driver.FileAt = s.FileAt
	driver.DownloadURL = s.DownloadURL
	driver.OnAim = func(box browser.Box) { s.Announce(Activity{Action: "steps", Box: &box}) }
	return s
}

// NamedRoot checks a project root against the service's settings.
func (t *Table) NamedRoot(dir, by string) (project.Root, error) {
	if !t.config.AllowRoots {
		return project.Root{}, fault.New(
			fault.Forbidden,
			"this service reads no project files; start it with --allow-roots",
		)
	}
	return project.Named(dir, by)
}
