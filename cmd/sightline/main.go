// Command sightline drives Chromium so that a person and a coding agent see the same page.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sightline/internal/action"
	"sightline/internal/base/config"
	"sightline/internal/base/fault"
	"sightline/internal/client"
)

const overview = `Sightline drives Chromium, so that a person and a coding agent see the same page.

  sightline serve                      the workbench, with a demo app
  sightline open localhost:5173        open a page; prints its tree, with refs such as e3
  sightline click e3                   act; prints what changed, or "no change"
  sightline type 'textbox "Email"' a@b.test --submit
  sightline check checks --base-url localhost:5173     run check files, as CI does

A TARGET is a ref (e3), a role and name as printed ('button "Save"'), text=Save, or a CSS selector.
Dialogs are dismissed unless a step has --dialog accept. A download is saved in the working folder.
Commands start the service in the background when none runs, and "sightline stop" ends it.`

// app is what the commands share.
type app struct {
	settings config.Settings
	// settingFlags are the flags of settings, which a service that is started in the background inherits.
	settingFlags *pflag.FlagSet
	session      string
	json         bool
}

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), endingSignals()...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the program at once

	a := &app{}
	argumentsWereRead := false
	root := a.root()
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		argumentsWereRead = true
		if cmd.Name() == "hook" { // it must not fail, whatever the settings
			return nil
		}
		return a.settings.Complete(a.settingFlags)
	}

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if !argumentsWereRead {
		err = fault.New(fault.Invalid, "%v\nusage: %s (see --help)", err, cmd.UseLine())
	}
	a.report(err)
	return fault.From(err).Code.Exit()
}

// endingSignals end a command in order, so that it leaves no browser or app behind.
func endingSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// A terminal that closes sends SIGHUP. To listen for it under nohup would undo what that is for.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

func (a *app) report(err error) {
	sent, fromService := errors.AsType[*client.Failure](err)
	switch {
	case !a.json:
		fmt.Fprintln(os.Stderr, client.ErrorText(err))
	case fromService:
		fmt.Println(string(sent.JSON))
	default:
		encoded, _ := action.Encode(map[string]any{"error": fault.From(err)}, client.ErrorText(err))
		fmt.Println(string(encoded))
	}
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "sightline",
		Long:          overview,
		Version:       config.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	a.addSharedFlags(root.PersistentFlags())

	cobra.EnableCommandSorting = false
	addGroup(root, "See a page:", a.lookCommands()...)
	addGroup(root, "Act on it:", a.stepCommands()...)
	addGroup(root, "Notes and agents:", a.notesCommand(), a.initCommand(), a.mcpCommand(), a.hookCommand())
	addGroup(root, "The service:",
		a.serveCommand(),
		a.workbenchCommand(),
		a.attachCommand(),
		a.extensionCommand(),
		a.actionCommand("demo", "demo", ""),
		a.stopCommand(),
		a.tokenCommand(),
		a.installCommand(),
		a.doctorCommand(),
	)
	return root
}

func (a *app) addSharedFlags(flags *pflag.FlagSet) {
	a.settingFlags = pflag.NewFlagSet("settings", pflag.ContinueOnError)
	a.settings.Bind(a.settingFlags)
	flags.AddFlagSet(a.settingFlags)
	a.settingFlags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true }) // serve lists them

	flags.StringVar(&a.session, "session", os.Getenv("SIGHTLINE_SESSION"), `Name of the session (default "default")`)
	flags.BoolVar(&a.json, "json", false, "Print the reply as JSON")
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

func (a *app) sessionName() string { return cmp.Or(a.session, "default") }

// connect returns a client that starts a local service when it finds none.
func (a *app) connect() (*client.Client, error) {
	if a.settings.Server != "" {
		token, _ := a.settings.KnownToken() // without one, the service says what is missing
		remote := a.newClient(token)
		remote.RememberReplica(a.settings.DataDir)
		return remote, nil
	}

	token, err := a.settings.Token()
	if err != nil {
		return nil, err
	}
	arguments := a.handOverSettings()
	local := a.newClient(token)
	local.StartInBackground(a.settings.DataDir, arguments)
	return local, nil
}

func (a *app) newClient(token string) *client.Client {
	c := client.New(a.settings.URL(), token)
	c.Warn = warn
	c.Expect = a.settings.Expectation(a.settingFlags)
	return c
}

// handOverSettings gives the command line of a background service that has this command's settings.
func (a *app) handOverSettings() []string {
	arguments := []string{"serve", "--background"}
	a.settingFlags.VisitAll(func(flag *pflag.Flag) {
		switch {
		case flag.Changed && flag.Name == "cdp-url":
			// It may hold a key, and every user can read a command line.
			_ = os.Setenv(config.Variable(flag.Name), flag.Value.String()) // fails only on a NUL, which no flag holds
		case flag.Changed || flag.Name == "data-dir":
			arguments = append(arguments, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	return arguments
}

func warn(message string) { fmt.Fprintln(os.Stderr, "warning:", message) }

func (a *app) print(reply action.Reply) {
	if a.json {
		fmt.Println(string(reply.JSON))
	} else {
		fmt.Println(reply.Text)
	}
}
