package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpproxy"

	"sightline/browser"
	"sightline/internal/action"
	"sightline/internal/base/config"
	"sightline/internal/base/install"
)

var installableParts = []string{"browser", "axe-core"}

func (a *app) installCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:       "install [browser|axe-core]",
		Short:     "Fetch a headless browser and axe-core, and verify their checksums",
		ValidArgs: installableParts,
		Args:      cobra.OnlyValidArgs,
	}
	flags := cmd.Flags()
	flags.String(
		"browser-mirror",
		"",
		"Address of a copy of Chrome for Testing's files (default: SIGHTLINE_BROWSER_MIRROR, or Google's)",
	)
	flags.String(
		"npm-mirror",
		"",
		"Address of the npm registry that has axe-core (default: SIGHTLINE_NPM_MIRROR, or npm's)",
	)
	var build install.Shell
	flags.StringVar(
		&build.Version,
		"browser-version",
		"",
		"Another version of the headless shell than "+install.ShellVersion,
	)
	flags.StringVar(&build.SHA256, "browser-sha256", "", "SHA-256 of that version's archive for this platform")

	cmd.RunE = func(cmd *cobra.Command, parts []string) error {
		if len(parts) == 0 {
			parts = installableParts
		}
		installed, err := a.installParts(cmd, parts, build)
		if err != nil {
			return err
		}
		return a.printInstalled(installed)
	}
	return cmd
}

func (a *app) installParts(cmd *cobra.Command, parts []string, build install.Shell) ([]install.Installed, error) {
	// Every flag is checked before a long download begins.
	google, err := a.source(cmd, "browser-mirror", install.ChromeForTesting)
	if err != nil {
		return nil, err
	}
	npm, err := a.source(cmd, "npm-mirror", install.NPMRegistry)
	if err != nil {
		return nil, err
	}
	if _, err := a.settings.Upstream(); err != nil {
		return nil, err
	}

	var installed []install.Installed
	if slices.Contains(parts, "browser") {
		shell, err := a.installShell(cmd.Context(), google, build.Version, build.SHA256)
		if err != nil {
			return nil, err
		}
		installed = append(installed, shell)
	}
	if !slices.Contains(parts, "axe-core") {
		return installed, nil
	}

	axe, err := install.Axe(cmd.Context(), npm)
	if err != nil && len(installed) > 0 {
		warn("the browser is installed, but axe-core is not")
	}
	return append(installed, axe), err
}

func (a *app) printInstalled(installed []install.Installed) error {
	var lines []string
	for _, part := range installed {
		state := "was already"
		if part.Fetched {
			state = "is now"
		}
		lines = append(lines, fmt.Sprintf("%s %s %s at %s", part.Name, part.Version, state, part.Path))
	}
	text := strings.Join(lines, "\n")
	encoded, err := action.Encode(map[string]any{"installed": installed}, text)
	if err != nil {
		return err
	}
	a.print(action.Reply{JSON: encoded, Text: text})
	return nil
}

func (a *app) installShell(ctx context.Context, from install.Source, version, sum string) (install.Installed, error) {
	shell, err := install.ChooseShell(version, sum)
	if err != nil {
		return install.Installed{}, err
	}
	done, err := shell.Install(ctx, from)
	if err != nil {
		return done, err
	}

	// The machine may lack its libraries or a sandbox. That is only a warning, since another browser may do.
	launched, err := browser.Launch(ctx, browser.Options{Path: done.Path, NoSandbox: a.settings.NoSandbox})
	if err == nil {
		launched.Close()
	} else if !errors.Is(ctx.Err(), context.Canceled) {
		warn(err.Error())
	}
	return done, nil
}

// source is the mirror that a flag or its variable names, or else the maker's server.
func (a *app) source(cmd *cobra.Command, flag, maker string) (install.Source, error) {
	address := cmp.Or(cmd.Flag(flag).Value.String(), os.Getenv(config.Variable(flag)), maker)
	source, err := install.NewSource(flag, address)
	if err != nil {
		return install.Source{}, err
	}

	if a.settings.Proxy != "none" {
		proxies := httpproxy.Config{
			HTTPSProxy: a.settings.Proxy,
			HTTPProxy:  cmp.Or(a.settings.PlainProxy, a.settings.Proxy),
			NoProxy:    a.settings.NoProxy,
		}
		proxyFor := proxies.ProxyFunc()
		source.Proxy = func(r *http.Request) (*url.URL, error) { return proxyFor(r.URL) }
	}
	if stderrIsTerminal() {
		source.Progress = downloadBar
	}
	return source, nil
}

// byteBar never fails, since a bar that cannot be drawn is no reason to end a download.
type byteBar struct{ bar *progressbar.ProgressBar }

func downloadBar(name string, size int64) io.WriteCloser {
	const unknownSize = -1
	bar := progressbar.NewOptions64(
		cmp.Or(size, unknownSize),
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetDescription(name),
		progressbar.OptionShowBytes(true),
		progressbar.OptionShowCount(),
		progressbar.OptionShowTotalBytes(true),
		progressbar.OptionSetWidth(10),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)
	return byteBar{bar: bar}
}

func (b byteBar) Write(data []byte) (int, error) {
	_ = b.bar.Add(len(data))
	return len(data), nil
}

func (b byteBar) Close() error { return errors.Join(b.bar.Finish(), b.bar.Clear()) }
