package chromium

import (
	"slices"
	"strings"
)

var basicFlags = []string{
	"--no-first-run",
	"--no-default-browser-check",
	"--no-startup-window",
	"--password-store=basic",
	"--use-mock-keychain",
	"--disable-dev-shm-usage",
	"--force-color-profile=srgb",
	// On Windows, Chrome started by an administrator would exit, and start a copy that is not this program's child.
	// Other systems ignore this.
	"--do-not-de-elevate",
	// The headless shell would copy every console message to its output.
	"--log-level=2",
}

// quietFlags switch off what the browser would do, and send, by itself.
var quietFlags = []string{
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
}

// pageFlags make pages answer promptly, and the same way each time.
var pageFlags = []string{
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
}

var disabledFeatures = []string{
	"Translate",
	"MediaRouter",
	"OptimizationHints",
	"HttpsUpgrades",
	"PaintHolding",
	"AutofillServerCommunication",
	"Prerender2",
	// A tab's first page would build its frame and compositor a second time.
	"RenderDocument",
	// Each context would compile a list of the web's most common scripts, which only a shared cache has a use for.
	"CacheSharingForPervasiveResources",
	// Each context's window would load its toolbar and address bar as web pages, which costs more than the page that
	// was asked for.
	"WebUIOmniboxPopup",
	"WebUIOmniboxAimPopup",
	"WebUIOmniboxFullPopup",
	"WebUIReloadButton",
	"InitialWebUI",
	"PreloadTopChromeWebUI",
}

var headlessFlags = []string{
	"--headless",
	"--hide-scrollbars",
	"--mute-audio",
	// Headless Chromium has no mouse unless told so, and `@media (hover: hover)` rules would be off.
	"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
}

// networkFlags let nothing leave the browser but through a context's proxy, which resolves names itself.
func networkFlags(proxyHost string) []string {
	return []string{
		// A context that loses its proxy gets a dead one.
		"--proxy-server=" + DeadProxy,
		"--proxy-bypass-list=<-loopback>",
		// If it went without, no name or address would resolve but the proxies' secret name.
		"--host-resolver-rules=MAP " + proxyHost + " 127.0.0.1, MAP * ~NOTFOUND",
		"--disable-quic",
		// The headless shell reads the first of these, and the full browser the second.
		"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
		"--webrtc-ip-handling-policy=disable_non_proxied_udp",
	}
}

func flags(options Options, profileDir, proxyHost string) []string {
	list := slices.Concat(basicFlags, networkFlags(proxyHost), quietFlags, pageFlags)
	list = append(list, "--user-data-dir="+profileDir, "--disable-features="+strings.Join(disabledFeatures, ","))
	if !options.Headed {
		list = append(list, headlessFlags...)
	}
	if !options.Sandboxed {
		list = append(list, "--no-sandbox")
	}
	return list
}
