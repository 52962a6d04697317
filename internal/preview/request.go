// Package preview pictures a page that is opened for that alone, and signs addresses for such pictures.
package preview

import (
	"cmp"
	"slices"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/weburl"
	"sightline/internal/page/drive"
	"sightline/internal/page/shot"
	"sightline/internal/session"
)

const (
	maxViewports = 12
	maxBlocked   = 200
)

// Request describes a preview.
type Request struct {
	session.Options
	shot.Request
	Cookies   []Cookie         `json:"cookies,omitzero" jsonschema:"Set before the page loads."`
	Block     drive.Values     `json:"block,omitzero" jsonschema:"Requests to refuse: a part of an address, in which * is any text, or one of image, font, media, script, stylesheet, xhr and fetch."`
	Steps     []drive.Step     `json:"steps,omitzero" limit:"100" jsonschema:"Run before the picture."`
	Wait      Wait             `json:"wait,omitzero" jsonschema:"Then waited for: a target, the fields of the wait action, or milliseconds."`
	Thumbnail Thumbnail        `json:"thumbnail,omitzero" jsonschema:"Scale down to a width, or to WIDTHxHEIGHT, which cuts off the bottom or the sides."`
	Viewports []drive.Viewport `json:"viewports,omitzero" jsonschema:"Up to 12 sizes to picture from one load. The reply is then a ZIP of WIDTHxHEIGHT files."`
}

// Cookie is for the page's own address, unless it names a domain or another.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	URL      string  `json:"url,omitzero"`
	Domain   string  `json:"domain,omitzero"`
	Path     string  `json:"path,omitzero"`
	Expires  float64 `json:"expires,omitzero"`
	HTTPOnly bool    `json:"httpOnly,omitzero"`
	Secure   bool    `json:"secure,omitzero"`
	SameSite string  `json:"sameSite,omitzero"`
}

func invalid(format string, args ...any) error { return fault.New(fault.Invalid, format, args...) }

// Validate finds every mistake that can be found without a browser.
func (r Request) Validate() error {
	if err := cmp.Or(r.checkOwnFields(), r.checkSteps()); err != nil {
		return err
	}
	if _, err := r.Request.Validate(); err != nil {
		return err
	}
	return r.Options.Validate()
}

func (r Request) checkOwnFields() error {
	switch {
	case r.Page == (session.Page{}):
		return invalid("give the url, file_path or html of the page")
	case len(r.Steps) > drive.MaxSteps:
		return invalid("steps holds at most %d steps, not %d", drive.MaxSteps, len(r.Steps))
	case len(r.Block) > maxBlocked || slices.Contains(r.Block, ""):
		return invalid("block holds at most %d patterns, and none that is empty", maxBlocked)
	case len(r.Viewports) > maxViewports:
		return invalid("viewports holds at most %d sizes, not %d", maxViewports, len(r.Viewports))
	case len(r.Viewports) > 0 && r.Viewport.Given:
		return invalid("give either viewport or viewports")
	case r.Thumbnail.Width > 0 && r.FormatName() == "pdf":
		return invalid("a pdf has no thumbnail; choose jpeg, png or webp")
	}
	return nil
}

func (r Request) checkSteps() error {
	for i, step := range r.Steps {
		if _, err := step.Validate(); err != nil {
			return fault.From(err).AtStep(i)
		}
	}
	if r.Wait.Condition == nil {
		return nil
	}
	_, err := r.Wait.Condition.Step().Validate()
	return err
}

// SessionOptions are those of the session that the preview needs.
func (r Request) SessionOptions() (session.Options, error) {
	options := r.Options
	options.Source = new(false)
	// As the device's own ratio, a scale also gets the page's sharper images.
	options.PixelRatio = r.Scale
	if len(r.Viewports) > 0 {
		options.Viewport = r.Viewports[0]
	}
	if len(r.Cookies) == 0 {
		return options, nil
	}

	home, err := r.cookieAddress()
	if err != nil {
		return options, err
	}
	var login session.SavedLogin
	if options.StorageState != nil {
		login = *options.StorageState
		login.Cookies = slices.Clone(login.Cookies)
	}
	for _, cookie := range r.Cookies {
		login.Cookies = append(login.Cookies, cookie.forBrowser(home))
	}
	options.StorageState = &login
	return options, nil
}

func (r Request) cookieAddress() (string, error) {
	if r.URL == "" {
		return "http://127.0.0.1", nil // where files and HTML are served; a cookie knows no port
	}
	return weburl.Resolve(r.URL, "")
}

func (c Cookie) forBrowser(home string) browser.Cookie {
	if c.URL == "" && c.Domain == "" {
		c.URL = home
	}
	return browser.Cookie{
		Name:     c.Name,
		Value:    c.Value,
		URL:      c.URL,
		Domain:   c.Domain,
		Path:     cmp.Or(c.Path, "/"),
		Expires:  c.Expires,
		HTTPOnly: c.HTTPOnly,
		Secure:   c.Secure,
		SameSite: c.SameSite,
	}
}
