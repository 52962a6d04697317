package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"sightline/browser"
	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/install"
	"sightline/internal/notes/annotation"
)

type finding struct {
	Check string `json:"check"`
	// State is ok, warn or fail.
	State  string `json:"state"`
	Detail string `json:"detail"`
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the browser, sandbox, fonts and data folder, and say how to mend each",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (failure error) {
			findings := append(a.checkBrowser(cmd.Context()), checkAxe(), a.checkDataFolder(cmd.Context()))
			var lines []string
			for _, f := range findings {
				lines = append(lines, fmt.Sprintf("%-4s  %-11s  %s", f.State, f.Check, f.Detail))
				if f.State == "fail" && failure == nil {
					code := fault.NoBrowser
					if f.Check == "data folder" {
						code = fault.StorageFailed
					}
					failure = fault.New(code, "mend what is marked fail, and run this again")
				}
			}
			encoded, _ := action.Encode(map[string]any{"checks": findings}, strings.Join(lines, "\n"))
			a.print(action.Reply{JSON: encoded, Text: strings.Join(lines, "\n")})
			a.json = false // one JSON document has been printed
			return failure
		},
	}
}

func (a *app) checkBrowser(ctx context.Context) []finding {
	options := action.BrowserOptions(a.settings)
	b, err := browser.Launch(ctx, options)
	if err != nil {
		return []finding{
			{"browser", "fail", err.Error()},
			{"sandbox", "warn", "not checked without a browser"},
			{"fonts", "warn", "not checked without a browser"},
		}
	}
	defer b.Close()
	if options.URL != "" {
		joined := finding{"browser", "ok", b.Version() + " at --cdp-url"}
		if b.Remote() {
			joined = finding{
				"browser",
				"warn",
				joined.Detail + ", on another network: no html, files or downloads, and hosts are checked by name only",
			}
		}
		return []finding{
			joined,
			{"sandbox", "warn", "not checked: whoever started the browser chose"},
			checkFonts(ctx, b),
		}
	}
	started := finding{"browser", "ok", b.Version() + " at " + b.Path()}
	if first, _ := browser.Find(options.Path, options.Headed); first != b.Path() {
		started.Detail += "; the first choice did not start, and `sightline doctor --browser " + first + "` says why"
	}
	sandbox := finding{"sandbox", "ok", "on"}
	if !options.Sandboxed() {
		sandbox = finding{
			"sandbox",
			"warn",
			"off, so open only pages that you trust; run as a user other than root, without --no-sandbox",
		}
	}
	return []finding{started, sandbox, checkFonts(ctx, b)}
}

func checkFonts(ctx context.Context, b *browser.Browser) finding {
	var missing []string
	c, err := b.NewContext(ctx, browser.ContextOptions{})
	if err == nil {
		defer c.Close()
		var tab *browser.Tab
		var d *browser.Document
		if tab, err = c.NewTab(ctx); err == nil {
			d, err = tab.Document(ctx)
		}
		if err == nil {
			err = d.Call(ctx, &missing, "fonts.missing")
		}
	}
	if err != nil {
		return finding{"fonts", "fail", "the browser cannot show a page: " + err.Error()}
	} else if len(missing) == 0 {
		return finding{"fonts", "ok", "Latin, CJK and emoji are drawn"}
	}
	packages := strings.NewReplacer("Latin", "fonts-liberation", "CJK", "fonts-noto-cjk", "emoji", "fonts-noto-color-emoji").
		Replace(strings.Join(missing, " "))
	return finding{
		"fonts",
		"warn",
		"missing " + strings.Join(
			missing,
			", ",
		) + ", which pictures will show as boxes; on Debian, `sudo apt-get install " + packages + "`",
	}
}

func checkAxe() finding {
	if path, present := install.FindAxe(); present {
		return finding{"axe-core", "ok", install.AxeVersion + " at " + path}
	}
	return finding{
		"axe-core",
		"warn",
		install.AxeVersion + " is not installed; only audits with its rules need it, and `sightline install axe-core` fetches it",
	}
}

func (a *app) checkDataFolder(ctx context.Context) finding {
	failed := func(err error) finding {
		return finding{"data folder", "fail", a.settings.DataDir + ": " + err.Error()}
	}
	if _, err := a.settings.Token(); err != nil {
		return failed(err)
	}
	if err := os.MkdirAll(a.settings.DataDir, 0o700); err != nil {
		return failed(fmt.Errorf("it cannot be made (%w); choose another with --data-dir", err))
	}
	notes, err := annotation.OpenStore(ctx, a.settings.DataDir)
	if err != nil {
		return failed(err)
	}
	if err := cmp.Or(notes.Verify(ctx), notes.Close()); err != nil {
		return failed(err)
	}
	return finding{"data folder", "ok", a.settings.DataDir}
}
