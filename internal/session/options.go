package session

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/language"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
	"sightline/internal/base/scrub"
	"sightline/internal/base/weburl"
	"sightline/internal/page/drive"
)

// Page says what to open. At most one field is set, and none means a blank page.
type Page struct {
	URL      string `json:"url,omitzero" jsonschema:"An address, as people type it: localhost:5173, :5173, example.com."`
	FilePath string `json:"file_path,omitzero" jsonschema:"The absolute path of a local file. Its folder is served on loopback."`
	HTML     string `json:"html,omitzero" jsonschema:"A page's HTML."`
}

// Emulation is what is fixed when a session opens.
type Emulation struct {
	Device            string               `json:"device,omitzero" jsonschema:"A device by Playwright's name, such as iPhone 15: size, pixel ratio, touch, user agent."`
	ColorScheme       string               `json:"color_scheme,omitzero" jsonschema:"light or dark."`
	Locale            string               `json:"locale,omitzero" jsonschema:"Such as de-DE."`
	Timezone          string               `json:"timezone,omitzero" jsonschema:"Such as Europe/Berlin."`
	Headers           map[string]string    `json:"headers,omitzero" jsonschema:"Sent with requests to the origins that the caller opens."`
	HTTPCredentials   *browser.Credentials `json:"http_credentials,omitzero" jsonschema:"For HTTP basic authentication."`
	StorageState      *SavedLogin          `json:"storage_state,omitzero" bulk:"true" jsonschema:"A saved login, from the storage action or from Playwright."`
	IgnoreHTTPSErrors bool                 `json:"ignore_https_errors,omitzero" jsonschema:"Accept any certificate."`
	Source            *bool                `json:"source,omitzero" jsonschema:"Trace elements to their source. Default: on for loopback addresses and files."`
	drive.Conditions
}

// Options describe a session.
type Options struct {
	Page
	Viewport drive.Viewport `json:"viewport,omitzero" jsonschema:"{width, height}, phone, tablet, laptop or desktop. Default: 1280x720."`
	Emulation
	ProjectRoot string `json:"project_root,omitzero" jsonschema:"The folder of the app's source. Default: found from the dev server."`
	// PixelRatio, when over 1, replaces the device's.
	PixelRatio float64 `json:"-"`
}

var plainName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,63}$`)

func invalid(format string, args ...any) error { return fault.New(fault.Invalid, format, args...) }

func (p Page) check() error {
	given := slices.DeleteFunc([]string{p.URL, p.FilePath, p.HTML}, func(field string) bool { return field == "" })
	if len(given) > 1 {
		return invalid("give only one of url, file_path and html")
	}
	return nil
}

// Validate finds every mistake in the options that can be found without a browser.
func (o Options) Validate() error {
	_, err := o.contextOptions()
	return err
}

func (o Options) opening() drive.Opening {
	return drive.Opening{
		Viewport:          o.Viewport,
		Device:            o.Device,
		ColorScheme:       o.ColorScheme,
		Locale:            o.Locale,
		Timezone:          o.Timezone,
		Headers:           o.Headers,
		HTTPCredentials:   o.HTTPCredentials,
		IgnoreHTTPSErrors: o.IgnoreHTTPSErrors,
		SignedIn:          o.StorageState != nil,
		Conditions:        o.Conditions,
	}
}

// contextOptions checks the options, and turns them into the browser's.
func (o Options) contextOptions() (browser.ContextOptions, error) {
	_, wrongConditions := o.Over(browser.Conditions{})
	if err := cmp.Or(o.Page.check(), wrongConditions, o.Emulation.check()); err != nil {
		return browser.ContextOptions{}, err
	}
	device, err := o.device()
	if err != nil {
		return browser.ContextOptions{}, err
	}
	first, err := o.firstAddress()
	if err != nil {
		return browser.ContextOptions{}, err
	}

	return browser.ContextOptions{
		Device:            device,
		ColorScheme:       o.ColorScheme,
		Locale:            o.Locale,
		Timezone:          o.Timezone,
		Headers:           o.Headers,
		IgnoreHTTPSErrors: o.IgnoreHTTPSErrors,
		Credentials:       o.credentials(first),
		Trace:             o.tracesSource(first),
	}, nil
}

func (e Emulation) check() error {
	if !slices.Contains([]string{"", "light", "dark", "no-preference"}, e.ColorScheme) {
		return invalid("color_scheme must be light or dark")
	}
	if _, err := language.Parse(e.Locale); err != nil && e.Locale != "" {
		return invalid("%s is not a locale; use a tag such as de-DE", scrub.Quote(e.Locale))
	}
	for name, value := range e.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			const problem = "the header %s has a character that HTTP does not allow in its name or value"
			return invalid(problem, scrub.Quote(name))
		}
	}
	return nil
}

func (o Options) device() (device browser.Device, err error) {
	if o.Device != "" {
		device, err = browser.LookupDevice(o.Device)
	}
	device.Viewport = cmp.Or(o.Viewport.Size, device.Viewport, browser.DefaultViewport)
	if o.PixelRatio > 1 {
		device.Scale = o.PixelRatio
	}
	return device, err
}

// firstAddress has no host for a blank page, a file or HTML.
func (o Options) firstAddress() (*url.URL, error) {
	if o.URL == "" {
		return &url.URL{}, nil
	}
	address, err := weburl.Resolve(o.URL, "")
	if err != nil {
		return nil, err
	}
	if parsed, err := url.Parse(address); err == nil {
		return parsed, nil
	}
	return &url.URL{}, nil // Chromium reads some addresses that Go does not
}

func (o Options) tracesSource(first *url.URL) bool {
	if o.Source != nil {
		return *o.Source
	}
	// A blank session is there to be navigated, most likely to the app under development.
	return first.Host == "" || netpolicy.IsLoopbackHost(first.Hostname())
}

// credentials are the ones given, or else those in the first address. By default they are for its origin.
func (o Options) credentials(first *url.URL) *browser.Credentials {
	var found browser.Credentials
	switch {
	case o.HTTPCredentials != nil:
		found = *o.HTTPCredentials
	case first.User != nil:
		found.Username = first.User.Username()
		found.Password, _ = first.User.Password()
	default:
		return nil
	}

	if found.Origin == "" && first.Host != "" {
		found.Origin = first.Scheme + "://" + first.Host
	}
	return &found
}
