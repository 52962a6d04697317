// Package chromium starts a browser's process, and carries CDP messages to and from it.
package chromium

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
)

// DeadProxy is a proxy on a port that nothing can listen on.
const DeadProxy = "socks5://127.0.0.1:0"

// Options says how to start a browser.
type Options struct {
	// Path is that of the program.
	Path              string
	Headed, Sandboxed bool
}

// Process is a Chromium that this program started.
type Process struct {
	cmd      *exec.Cmd
	Profile  *Profile
	Endpoint *url.URL // of its debugging port, if it has one
	// ProxyHost is the one name that the browser can resolve. No page knows it.
	ProxyHost string
	output    scrub.Tail
	exited    chan struct{}
}

func flags(options Options, profileDir, proxyHost string) []string {
	list := []string{
		"--user-data-dir=" + profileDir,
		"--no-first-run",
		"--no-default-browser-check",
		"--no-startup-window",
		"--password-store=basic",
		"--use-mock-keychain",
		"--disable-dev-shm-usage",
		"--force-color-profile=srgb",
		// Nothing leaves the browser but through a context's proxy, which resolves names itself.
		// A context that loses its proxy gets a dead one. If it went without, no name or address would resolve but the proxies' secret name.
		"--proxy-server=" + DeadProxy,
		"--proxy-bypass-list=<-loopback>",
		"--host-resolver-rules=MAP " + proxyHost + " 127.0.0.1, MAP * ~NOTFOUND",
		"--disable-quic",
		// The headless shell reads the first of these, and the full browser the second.
		"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
		"--webrtc-ip-handling-policy=disable_non_proxied_udp",
		"--disable-background-networking",
		"--disable-component-update",
		"--disable-sync",
		"--disable-breakpad",
		"--disable-client-side-phishing-detection",
		"--disable-default-apps",
		"--disable-extensions",
		"--disable-component-extensions-with-background-pages",
		"--disable-field-trial-config",
		"--metrics-recording-only",
		"--no-pings",
		// On Windows, Chrome started by an administrator would exit, and start a copy that is not this program's child. Other systems ignore this.
		"--do-not-de-elevate",
		// The headless shell would copy every console message to its output.
		"--log-level=2",
		// Every tab runs as if it were in front.
		"--disable-background-timer-throttling",
		"--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding",
		"--disable-hang-monitor",
		"--disable-ipc-flooding-protection",
		"--disable-popup-blocking",
		"--disable-prompt-on-repost",
		// A document that came back from the cache would revive refs that were declared dead.
		"--disable-back-forward-cache",
		// Without this, input that arrives before a new page's first paint is dropped.
		"--allow-pre-commit-input",
		"--disable-smooth-scrolling",
		// A screenshot then asks for a new frame and its copy at once, and not for the copy after the frame.
		"--enable-features=CDPScreenshotNewSurface",
		// With RenderDocument, a tab's first page would build its frame and compositor a second time.
		"--disable-features=RenderDocument,Translate,MediaRouter,OptimizationHints,HttpsUpgrades,PaintHolding,AutofillServerCommunication,Prerender2," +
			// Each context would compile a list of the web's most common scripts, which only a shared cache has a use for.
			"CacheSharingForPervasiveResources," +
			// Each context's window would load its toolbar and address bar as web pages, which costs more than the page that was asked for.
			"WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,WebUIReloadButton,InitialWebUI,PreloadTopChromeWebUI",
	}
	if !options.Headed {
		// Headless Chromium has no mouse unless told so, and `@media (hover: hover)` rules would be off.
		list = append(list, "--headless", "--hide-scrollbars", "--mute-audio",
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if !options.Sandboxed {
		list = append(list, "--no-sandbox")
	}
	return list
}

// environment passes on only what a browser needs, so that no token or key reaches it.
func environment(all []string) []string {
	needed := []string{
		"PATH",
		"HOME",
		"USER",
		"TMPDIR",
		"TZ",
		"LANG",
		"LANGUAGE",
		"DISPLAY",
		"WAYLAND_DISPLAY",
		"XAUTHORITY",
		"LD_LIBRARY_PATH",
		"CHROME_DEVEL_SANDBOX",
		"SYSTEMROOT",
		"SYSTEMDRIVE",
		"WINDIR",
		"TEMP",
		"TMP",
		"USERPROFILE",
		"LOCALAPPDATA",
		"APPDATA",
	}
	return slices.DeleteFunc(slices.Clone(all), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		family, _, _ := strings.Cut(name, "_")
		return !slices.Contains(needed, name) && family != "LC" && family != "XDG" && family != "FONTCONFIG"
	})
}

// Start runs a browser with a new temporary profile.
func Start(ctx context.Context, options Options) (*Process, *Transport, error) {
	profile, err := newProfileFor(options.Path)
	if err != nil {
		return nil, nil, fault.New(fault.NoBrowser, "the browser's temporary profile cannot be made: %v", err)
	}
	p := &Process{Profile: profile, ProxyHost: strings.ToLower(rand.Text()) + ".invalid", exited: make(chan struct{})}
	p.cmd = exec.Command(options.Path, flags(options, profile.Dir, p.ProxyHost)...)
	p.cmd.Env = environment(os.Environ())
	p.cmd.Stdout, p.cmd.Stderr = &p.output, &p.output
	p.cmd.WaitDelay = 200 * time.Millisecond
	transport, err := p.connect(ctx)
	if err != nil {
		return nil, nil, p.Failure(err)
	}
	return p, transport, nil
}

func (p *Process) start() error {
	if err := p.cmd.Start(); err != nil {
		return err
	}
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait()
	}()
	return nil
}

// Stop ends the process with its children and removes the profile. Nothing in it is worth a graceful exit.
func (p *Process) Stop() {
	if p.cmd.Process != nil {
		p.kill()
		<-p.exited
	}
	p.Profile.Remove()
}

// Failure stops a browser that did not come up, and explains it in the browser's own words.
func (p *Process) Failure(cause error) error {
	p.Stop()
	said := p.output.String()
	remedy := "run `sightline doctor`"
	switch lower := strings.ToLower(said); {
	case strings.Contains(lower, "error while loading shared libraries"):
		remedy = "it lacks a library: install your system's chromium package, which brings them all, or Google Chrome"
	case strings.Contains(lower, "snap to be installed"):
		remedy = "it only stands for a snap that is not installed: run `sightline install`"
	case strings.Contains(lower, "sandbox") || strings.Contains(lower, "namespace"):
		remedy = "its sandbox is unavailable: allow user namespaces (on Ubuntu, `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`), " +
			"install Google Chrome or chromium-sandbox, or, for pages that you trust, pass --no-sandbox"
	case strings.Contains(lower, "display"):
		remedy = "there is no display for a window: leave out --headed"
	}
	if said == "" {
		said = cause.Error()
	}
	return fault.New(
		fault.NoBrowser,
		"%s did not start; %s. It said: %s",
		filepath.Base(p.cmd.Path),
		remedy,
		scrub.Line(said, 700),
	)
}

// Path is that of the program.
func (p *Process) Path() string { return p.cmd.Path }

// PID is the id of the process.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// HasExited reports whether the process has ended.
func (p *Process) HasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}
