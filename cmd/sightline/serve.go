package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"sightline/api"
	"sightline/internal/action"
	"sightline/internal/base/config"
	"sightline/internal/base/fault"
	"sightline/internal/client"
)

const serveHelp = `.
With an ADDRESS, or "demo", that page is opened in the default session.

Every command takes these settings, each also as a variable: --data-dir is SIGHTLINE_DATA_DIR.
`

func (a *app) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve [ADDRESS]",
		Short: "Run the service, and print the workbench's link",
		Args:  cobra.MaximumNArgs(1),
	}
	cmd.Long = cmd.Short + serveHelp + config.Usage()
	background := cmd.Flags().Bool("background", false, "Print no link, because the output goes to a log")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return a.serve(cmd.Context(), args, *background) }
	return cmd
}

func (a *app) serve(ctx context.Context, args []string, background bool) error {
	if !a.settings.Local() && config.ExplicitToken() == "" {
		return fault.New(fault.Invalid, "listening beyond loopback needs a token of your own: set SIGHTLINE_TOKEN")
	}
	token, err := a.settings.Token()
	if err != nil {
		return err
	}

	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", a.settings.Listen)
	if err != nil {
		return a.whyCannotListen(ctx, token, err)
	}
	defer listener.Close()
	own := listener.Addr().(*net.TCPAddr).AddrPort()
	a.becomeService(own)

	log, flush := a.logger(background)
	defer flush()
	service, err := action.NewService(ctx, a.settings, own, log)
	if err != nil {
		return err
	}

	// `sightline stop` waits for this lock, which is held until the browser has gone too.
	running := a.runningLock()
	if _, err := running.TryLock(); err != nil {
		log.Warn("`sightline stop` will not wait for the browser to end", zap.Error(err))
	}
	defer running.Close()
	defer service.Close()

	if !background {
		// The service is of use without that page, so it runs on.
		if err := a.openForPerson(ctx, service, args); err != nil {
			fmt.Fprintln(os.Stderr, client.ErrorText(err))
		}
		a.announce(token)
	}
	log.Info("serving", zap.String("listen", a.settings.Listen), zap.String("version", config.Version))
	return api.Serve(ctx, listener, service, token)
}

func (a *app) whyCannotListen(ctx context.Context, token string, err error) error {
	if client.New(a.settings.URL(), token).Running(ctx) {
		return fault.New(
			fault.Conflict,
			"Sightline already runs at %s; `sightline workbench` prints its link, and `sightline stop` ends it",
			a.settings.URL(),
		)
	}
	if errors.Is(err, syscall.EADDRINUSE) {
		return fault.New(
			fault.Unreachable,
			"%s is in use by another program; choose another address with --listen",
			a.settings.Listen,
		)
	}
	return fault.New(fault.Unreachable, "%v; choose another address with --listen", err)
}

// becomeService makes the settings name this process, with the port that it has really got.
func (a *app) becomeService(own netip.AddrPort) {
	host, _, _ := net.SplitHostPort(a.settings.Listen) // it is being listened on, so it is valid
	a.settings.Listen = net.JoinHostPort(host, fmt.Sprint(own.Port()))
	a.settings.Server = ""
	a.settings.Eager = true
}

// runningLock is for one port, since several services may share a data folder.
func (a *app) runningLock() *flock.Flock {
	_, port, _ := net.SplitHostPort(a.settings.Listen)
	return flock.New(filepath.Join(a.settings.DataDir, "running-"+port+".lock"))
}

func (a *app) announce(token string) {
	if !a.settings.Local() {
		// This output is a container's log, which must not hold the token.
		fmt.Printf("Sightline listens on %s. The workbench at / asks for the token.\n", a.settings.Listen)
		return
	}
	fmt.Printf("Sightline is running. Open the workbench:\n\n  %s\n\n", a.link(token))
}
