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
	"golang.org/x/term"

	"sightline/browser"
	"sightline/internal/action"
	"sightline/internal/base/config"
	"sightline/internal/base/install"
)

func (a *app) installCommand() *cobra.Command {
	parts := []string{"browser", "axe-core"}
	cmd := &cobra.Command{
		Use:       "install [browser|axe-core]",
		Short:     "Fetch a headless browser and axe-core, and verify their checksums",
		ValidArgs: parts,
		Args:      cobra.OnlyValidArgs,
	}
	cmd.Flags().
		String("browser-mirror", "", "Address of a copy of Chrome for Testing's files (default: SIGHTLINE_BROWSER_MIRROR, or Google's)")
	cmd.Flags().
		String("npm-mirror", "", "Address of the npm registry that has axe-core (default: SIGHTLINE_NPM_MIRROR, or npm's)")
	version := cmd.Flags().
		String("browser-version", "", "Another version of the headless shell than "+install.ShellVersion)
	sum := cmd.Flags().String("browser-sha256", "", "SHA-256 of that version's archive for this platform")
	cmd.RunE = func(cmd *cobra.Command, wanted []string) error {
		if len(wanted) == 0 {
			wanted = parts
		}
		google, badGoogle := a.source(cmd, "browser-mirror", install.ChromeForTesting)
		npm, badNPM := a.source(cmd, "npm-mirror", install.NPMRegistry)
		_, badProxy := a.settings.Upstream()
		if err := cmp.Or(badGoogle, badNPM, badProxy); err != nil {
			return err
		}
		var done []install.Installed
		if slices.Contains(wanted, "browser") {
			shell, err := a.installShell(cmd.Context(), google, *version, *sum)
			if err != nil {
				return err
			}
			done = append(done, shell)
		}
		if slices.Contains(wanted, "axe-core") {
			axe, err := install.Axe(cmd.Context(), npm)
			if err != nil {
				if len(done) > 0 {
					warn("the browser is installed, but axe-core is not")
				}
				return err
			}
			done = append(done, axe)
		}
		var lines []string
		for _, part := range done {
			lines = append(
				lines,
				fmt.Sprintf(
					"%s %s %s at %s",
					part.Name,
					part.Version,
					map[bool]string{true: "is now", false: "was already"}[part.Fetched],
					part.Path,
				),
			)
		}
		text := strings.Join(lines, "\n")
		encoded, err := action.Encode(map[string]any{"installed": done}, text)
		a.print(action.Reply{JSON: encoded, Text: text})
		return err
	}
	return cmd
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
	if b, err := browser.Launch(ctx, browser.Options{Path: done.Path, NoSandbox: a.settings.NoSandbox}); err == nil {
		b.Close()
	} else if !errors.Is(ctx.Err(), context.Canceled) {
		warn(err.Error())
	}
	return done, nil
}

func (a *app) source(cmd *cobra.Command, flag, maker string) (install.Source, error) {
	source, err := install.NewSource(
		flag,
		cmp.Or(cmd.Flag(flag).Value.String(), os.Getenv(config.Variable(flag)), maker),
	)
	if s := a.settings; s.Proxy != "none" {
		proxyFor := (&httpproxy.Config{HTTPSProxy: s.Proxy, HTTPProxy: cmp.Or(s.PlainProxy, s.Proxy), NoProxy: s.NoProxy}).ProxyFunc()
		source.Proxy = func(r *http.Request) (*url.URL, error) { return proxyFor(r.URL) }
	}
	if term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" {
		source.Progress = downloadBar
	}
	return source, err
}

// byteBar never fails, since a bar that cannot be drawn is no reason to end a download.
type byteBar struct{ bar *progressbar.ProgressBar }

func downloadBar(name string, size int64) io.WriteCloser {
	return byteBar{
		progressbar.NewOptions64(
			cmp.Or(size, -1),
			progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetDescription(name),
			progressbar.OptionShowBytes(
				true,
			),
			progressbar.OptionShowCount(),
			progressbar.OptionShowTotalBytes(true),
			progressbar.OptionSetWidth(10),
			progressbar.OptionThrottle(
				100*time.Millisecond,
			),
			progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionClearOnFinish(),
		),
	}
}

func (b byteBar) Write(data []byte) (int, error) {
	_ = b.bar.Add(len(data))
	return len(data), nil
}

func (b byteBar) Close() error { return errors.Join(b.bar.Finish(), b.bar.Clear()) }
