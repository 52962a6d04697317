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
	"sightline/internal/inpage"
	"sightline/internal/notes/annotation"
)

type finding struct {
	Check string `json:"check"`
	// State is ok, warn or fail.
	State  string `json:"state"`
	Detail string `json:"detail"`

	// code is that of the command's error, if this is the first that fails.
	code fault.Code
}

func sound(check, detail string) finding { return finding{Check: check, State: "ok", Detail: detail} }

func doubtful(check, detail string) finding {
	return finding{Check: check, State: "warn", Detail: detail}
}

func broken(check, detail string, code fault.Code) finding {
	return finding{Check: check, State: "fail", Detail: detail, code: code}
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the browser, sandbox, fonts and data folder, and say how to mend each",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context()) },
	}
}

func (a *app) doctor(ctx context.Context) error {
	findings := append(a.checkBrowser(ctx), checkAxe(), a.checkDataFolder(ctx))
	var lines []string
	var firstFailure fault.Code
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%-4s  %-11s  %s", f.State, f.Check, f.Detail))
		firstFailure = cmp.Or(firstFailure, f.code)
	}

	text := strings.Join(lines, "\n")
	encoded, err := action.Encode(map[string]any{"checks": findings}, text)
	if err != nil {
		return err
	}
	a.print(action.Reply{JSON: encoded, Text: text})

	if firstFailure == "" {
		return nil
	}
	a.json = false // one JSON document has been printed
	return fault.New(firstFailure, "mend what is marked fail, and run this again")
}

func (a *app) checkBrowser(ctx context.Context) []finding {
	options := action.BrowserOptions(a.settings)
	b, err := browser.Launch(ctx, options)
	if err != nil {
		return []finding{
			broken("browser", err.Error(), fault.NoBrowser),
			doubtful("sandbox", "not checked without a browser"),
			doubtful("fonts", "not checked without a browser"),
		}
	}
	defer b.Close()

	return []finding{describeBrowser(b, options), checkSandbox(options), checkFonts(ctx, b)}
}

func describeBrowser(b *browser.Browser, options browser.Options) finding {
	if b.Remote() {
		const limits = "on another network: no html, files or downloads, and hosts are checked by name only"
		return doubtful("browser", b.Version()+" at --cdp-url, "+limits)
	}
	if options.URL != "" {
		return sound("browser", b.Version()+" at --cdp-url")
	}

	detail := b.Version() + " at " + b.Path()
	if first, _ := browser.Find(options.Path, options.Headed); first != b.Path() {
		detail += "; the first choice did not start, and `sightline doctor --browser " + first + "` says why"
	}
	return sound("browser", detail)
}

func checkSandbox(options browser.Options) finding {
	switch {
	case options.URL != "":
		return doubtful("sandbox", "not checked: whoever started the browser chose")
	case options.Sandboxed():
		return sound("sandbox", "on")
	}
	return doubtful(
		"sandbox",
		"off, so open only pages that you trust; run as a user other than root, without --no-sandbox",
	)
}

var jsMissingFonts = inpage.Func[[]string]("fonts.missing")

var fontPackages = map[string]string{
	"Latin": "fonts-liberation",
	"CJK":   "fonts-noto-cjk",
	"emoji": "fonts-noto-color-emoji",
}

func checkFonts(ctx context.Context, b *browser.Browser) finding {
	missing, err := missingFonts(ctx, b)
	if err != nil {
		return broken("fonts", "the browser cannot show a page: "+err.Error(), fault.NoBrowser)
	}
	if len(missing) == 0 {
		return sound("fonts", "Latin, CJK and emoji are drawn")
	}

	var packages []string
	for _, script := range missing {
		packages = append(packages, fontPackages[script])
	}
	const advice = "missing %s, which pictures will show as boxes; on Debian, `sudo apt-get install %s`"
	return doubtful("fonts", fmt.Sprintf(advice, strings.Join(missing, ", "), strings.Join(packages, " ")))
}

func missingFonts(ctx context.Context, b *browser.Browser) ([]string, error) {
	c, err := b.NewContext(ctx, browser.ContextOptions{})
	if err != nil {
		return nil, err
	}
	defer c.Close()

	tab, err := c.NewTab(ctx)
	if err != nil {
		return nil, err
	}
	document, err := tab.Document(ctx)
	if err != nil {
		return nil, err
	}
	return jsMissingFonts(ctx, document)
}

func checkAxe() finding {
	if path, present := install.FindAxe(); present {
		return sound("axe-core", install.AxeVersion+" at "+path)
	}
	const advice = " is not installed; only audits with its rules need it, and `sightline install axe-core` fetches it"
	return doubtful("axe-core", install.AxeVersion+advice)
}

func (a *app) checkDataFolder(ctx context.Context) finding {
	if err := a.tryDataFolder(ctx); err != nil {
		return broken("data folder", a.settings.DataDir+": "+err.Error(), fault.StorageFailed)
	}
	return sound("data folder", a.settings.DataDir)
}

func (a *app) tryDataFolder(ctx context.Context) error {
	if _, err := a.settings.Token(); err != nil {
		return err
	}
	if err := os.MkdirAll(a.settings.DataDir, 0o700); err != nil {
		return fmt.Errorf("it cannot be made (%w); choose another with --data-dir", err)
	}

	notes, err := annotation.OpenStore(ctx, a.settings.DataDir)
	if err != nil {
		return err
	}
	return cmp.Or(notes.Verify(ctx), notes.Close())
}
