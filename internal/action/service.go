package action

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"sync"
	"time"

	"go.uber.org/zap"

	"sightline/browser"
	"sightline/internal/base/config"
	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
	"sightline/internal/base/scrub"
	"sightline/internal/notes/agent"
	"sightline/internal/notes/annotation"
	"sightline/internal/notes/proof"
	"sightline/internal/page/source/project"
	"sightline/internal/preview"
	"sightline/internal/session"
	"sightline/internal/session/localsite"
	"sightline/internal/session/pool"
)

// Service runs actions in this process. It is safe for concurrent use.
type Service struct {
	Settings config.Settings
	Sessions *session.Table
	Log      *zap.Logger

	startedAt    time.Time
	metrics      *metrics
	links        project.Links
	signer       signer
	previews     preview.Cache[File]
	pictureCache session.PictureCache
	stop         context.CancelFunc
	running      sync.WaitGroup
	notes        *annotation.Store
	prover       proof.Prover
	cursors      cursorTable
	// demoURL starts the demo app when it is first asked for.
	demoURL func() (string, error)

	mu       sync.Mutex
	demoSite *localsite.Site
}

// NewService starts no browser yet, unless the settings are Eager.
// own is the address that it will be served on, which no page may reach.
// With no DataDir it keeps no notes, and serves only the actions on pages.
func NewService(ctx context.Context, settings config.Settings, own netip.AddrPort, log *zap.Logger) (*Service, error) {
	policy, err := networkPolicy(settings, own)
	if err != nil {
		return nil, err
	}

	s := &Service{Settings: settings, Log: log, startedAt: time.Now()}
	s.demoURL = sync.OnceValues(s.startDemo)
	s.Sessions = session.NewTable(session.Config{
		Browser:     BrowserOptions(settings),
		Policy:      policy,
		Node:        settings.NodeName,
		MaxSessions: settings.MaxSessions,
		Idle:        settings.IdleTimeout,
		AllowFiles:  settings.AllowFiles,
		AllowRoots:  settings.AllowRoots,
		AllowAttach: settings.AllowAttach,
		Links:       &s.links,
		Vision:      visionModel(settings.Vision),
		Renewal:     pool.Renewal{Age: settings.RenewAfter, Sessions: settings.RenewAfterSessions},
		Log:         log,
	})
	s.prover = proof.Prover{Sessions: s.Sessions, ReadsProjects: settings.AllowRoots}
	s.metrics = newMetrics(s)
	if settings.Eager {
		s.Sessions.Warm() // the browser starts while the store opens
	}

	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	s.stop = stop
	if settings.DataDir == "" {
		return s, nil
	}

	if err := s.openNotes(ctx); err != nil {
		log.Error("notes are off", zap.Error(err))
		s.notes = annotation.Unavailable(err)
		return s, nil
	}
	if settings.AllowAutomatic {
		s.answerNotesAutomatically(background)
	}
	return s, nil
}

func networkPolicy(settings config.Settings, own netip.AddrPort) (netpolicy.Policy, error) {
	hosts, err := netpolicy.ParseHosts(settings.AllowHosts)
	if err != nil {
		return netpolicy.Policy{}, fault.New(fault.Invalid, "in --allow-hosts, %v", err)
	}
	aliases, err := netpolicy.ParseHosts(settings.PublicHosts)
	if err != nil {
		return netpolicy.Policy{}, fault.New(fault.Invalid, "in --public-hosts, %v", err)
	}
	upstream, err := settings.Upstream()
	if err != nil {
		return netpolicy.Policy{}, err
	}

	return netpolicy.Policy{
		Hosts:      hosts,
		PublicOnly: !settings.AllowPrivate,
		Service:    own,
		Local:      localAddresses(),
		Aliases:    aliases,
		Upstream:   upstream,
	}, nil
}

func (s *Service) answerNotesAutomatically(ctx context.Context) {
	automatic := agent.Automatic{
		Notes:   s.notes,
		Paths:   s.agentPaths(),
		Quiet:   s.Settings.QuietTime,
		Doubt:   s.doubt,
		Resolve: s.resolveAs,
		Log:     s.Log,
	}
	s.running.Go(func() { automatic.Run(ctx) })
}

// BrowserOptions says which browser the settings ask for.
func BrowserOptions(settings config.Settings) browser.Options {
	return browser.Options{
		Path:      settings.Browser,
		Headed:    settings.Headed,
		NoSandbox: settings.NoSandbox,
		URL:       settings.CDPURL,
	}
}

func (s *Service) openNotes(ctx context.Context) (err error) {
	if err := os.MkdirAll(s.Settings.DataDir, 0o700); err != nil {
		return fault.New(fault.StorageFailed, "the data folder cannot be made: %v", err)
	}
	s.notes, err = annotation.OpenStore(ctx, s.Settings.DataDir)
	if err != nil {
		return err
	}
	links, err := s.notes.Links(ctx)
	if err != nil {
		_ = s.notes.Close()
		return annotation.Explain(err)
	}
	for _, link := range links {
		root, err := project.Named(link.Root.Dir, link.Root.FoundBy)
		if err != nil || !s.Settings.AllowRoots {
			continue // the folder may be on a disk that is not there today, so the link stays stored
		}
		link.Root = root
		s.links.Add(link)
	}
	return nil
}

func localAddresses() []netip.Addr {
	var local []netip.Addr
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil {
			local = append(local, prefix.Addr())
		}
	}
	return local
}

// Notes is the store of annotations.
func (s *Service) Notes() *annotation.Store { return s.notes }

// Close ends every session, run and server of the service.
func (s *Service) Close() {
	s.stop()
	s.refreshLogins()
	s.Sessions.Close()
	s.running.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.demoSite != nil {
		s.demoSite.Close()
	}
	if s.notes != nil {
		_ = s.notes.Close()
	}
}

// Call runs an action, within the action timeout.
func (s *Service) Call(ctx context.Context, call Call) (_ Reply, err error) {
	a, ok := Lookup(call.Action)
	if !ok {
		return Reply{}, fault.New(fault.NotFound, "there is no action %q", call.Action)
	}
	defer func(start time.Time) { s.metrics.observe(a.Name, err, time.Since(start)) }(time.Now())
	limit := s.Settings.ActionTimeout
	if !a.Unhurried {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	call.definition = a
	scrubber := newScrubber(call)
	ctx = scrub.With(ctx, scrubber)
	result, err := a.run(ctx, s, call)
	if err != nil {
		failure := *fault.From(annotation.Explain(err))
		if errors.Is(ctx.Err(), context.DeadlineExceeded) && failure.Code == fault.Timeout {
			failure.Message = "the call passed its limit of " + limit.String() + " (--action-timeout): " + failure.Message
		}
		return Reply{}, scrubbedFailure(failure, scrubber)
	}
	return replyOf(result, scrubber)
}

// Depart releases what a client that has disconnected had pinned.
func (s *Service) Depart(ctx context.Context, client string) {
	for _, open := range s.Sessions.List() {
		open.ReleasePin(ctx, client)
	}
	s.forgetCursors(client)
}
