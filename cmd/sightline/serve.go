package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"sightline/api"
	"sightline/internal/action"
	"sightline/internal/base/config"
	"sightline/internal/base/fault"
	"sightline/internal/base/userfile"
	"sightline/internal/client"
)

func (a *app) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve [ADDRESS]",
		Short: "Run the service, and print the workbench's link",
		Args:  cobra.MaximumNArgs(1),
	}
	cmd.Long = cmd.Short + ".\nWith an ADDRESS, or \"demo\", that page is opened in the default session.\n\n" +
		"Every command takes these settings, each also as a variable: --data-dir is SIGHTLINE_DATA_DIR.\n" + config.Usage()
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
	if err != nil && client.New(a.settings.URL(), token).Running(ctx) {
		return fault.New(
			fault.Conflict,
			"Sightline already runs at %s; `sightline workbench` prints its link, and `sightline stop` ends it",
			a.settings.URL(),
		)
	} else if errors.Is(err, syscall.EADDRINUSE) {
		return fault.New(
			fault.Unreachable,
			"%s is in use by another program; choose another address with --listen",
			a.settings.Listen,
		)
	} else if err != nil {
		return fault.New(fault.Unreachable, "%v; choose another address with --listen", err)
	}
	defer listener.Close()
	own := listener.Addr().(*net.TCPAddr).AddrPort()
	host, _, _ := net.SplitHostPort(a.settings.Listen)
	a.settings.Listen, a.settings.Server = net.JoinHostPort(host, fmt.Sprint(own.Port())), ""
	a.settings.Eager = true
	log, flush := a.logger(background)
	defer flush()
	service, err := action.NewService(ctx, a.settings, own, log)
	if err != nil {
		return err
	}
	// `sightline stop` waits for this lock, which is held until the browser has gone too.
	running := a.runningLock()
	_, _ = running.TryLock()
	defer running.Close()
	defer service.Close()
	if !background {
		if err := openFirst(ctx, service, a.sessionName(), args); err != nil {
			fmt.Fprintln(os.Stderr, client.ErrorText(err))
		}
		a.announce(token)
	}
	log.Info("serving", zap.String("listen", a.settings.Listen), zap.String("version", config.Version))
	return api.Serve(ctx, listener, service, token)
}

// runningLock is for one port, since several services may share a data folder.
func (a *app) runningLock() *flock.Flock {
	_, port, _ := net.SplitHostPort(a.settings.Listen)
	return flock.New(filepath.Join(a.settings.DataDir, "running-"+port+".lock"))
}

func openFirst(ctx context.Context, caller action.Caller, session string, args []string) error {
	if len(args) == 0 {
		return nil
	}
	input := map[string]any{"url": args[0]}
	if args[0] == "demo" {
		reply, err := call(ctx, caller, "demo", "", nil)
		if err != nil {
			return err
		}
		input["url"] = reply.Text
	} else if err := userfile.Localize(input); err != nil {
		return err
	}
	_, err := call(ctx, caller, "open", session, input)
	return err
}

func (a *app) link(token string) string {
	return a.settings.URL() + "/#token=" + url.QueryEscape(token)
}

func (a *app) announce(token string) {
	if a.settings.Local() {
		fmt.Printf("Sightline is running. Open the workbench:\n\n  %s\n\n", a.link(token))
	} else { // this output is a container's log
		fmt.Printf("Sightline listens on %s. The workbench at / asks for the token.\n", a.settings.Listen)
	}
}

func (a *app) workbenchCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "workbench [ADDRESS]",
		Short: "Print the link that signs you in to the workbench",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			service, err := a.connect()
			if err == nil {
				_, err = call(cmd.Context(), service, "sessions", "", nil)
			}
			if err == nil {
				err = openFirst(cmd.Context(), service, a.sessionName(), args)
			}
			if token, _ := a.settings.KnownToken(); err == nil {
				a.say("url", a.link(token))
			}
			return err
		},
	}
}

// say prints one value, or with --json an object that holds it.
func (a *app) say(field, value string) {
	encoded, _ := json.Marshal(map[string]string{field: value, "text": value})
	a.print(action.Reply{JSON: encoded, Text: value})
}

func (a *app) tokenCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "token",
		Short: "Print the token for the HTTP API",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			token, err := a.settings.Token()
			if err == nil {
				a.say("token", token)
			}
			return err
		},
	}
}

func (a *app) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "End the service and its browser",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, cancel := context.WithTimeout(cmd.Context(), a.settings.ActionTimeout+30*time.Second)
			defer cancel()
			token, _ := a.settings.KnownToken()
			service := client.New(a.settings.URL(), token)
			if a.settings.Server == "" && !service.Running(ctx) {
				a.say("text", "no service was running")
				return nil
			}
			response, err := service.Do(ctx, http.MethodPost, "/v1/stop", nil, "")
			if err != nil {
				return err
			}
			_ = response.Body.Close()
			if a.settings.Server != "" { // there is no telling when its calls have finished
				a.say("text", "stopping")
				return nil
			}
			for service.Running(ctx) {
				time.Sleep(10 * time.Millisecond)
			}
			running := a.runningLock()
			defer running.Close()
			_, _ = running.TryLockContext(ctx, 10*time.Millisecond)
			if ctx.Err() != nil {
				return fault.New(fault.Timeout, "the service takes no new calls, but has not ended yet")
			}
			a.say("text", "stopped")
			return nil
		},
	}
}
