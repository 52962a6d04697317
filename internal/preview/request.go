// Package preview pictures a page that is opened for that alone, and signs addresses for such pictures.
package preview

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/page/drive"
	"sightline/internal/page/shot"
	"sightline/internal/session"
)

const maxViewports, maxThumbnail, maxBlocked = 12, 3840, 200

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

// Wait is a condition, or a time.
type Wait struct {
	Condition *drive.Condition
	Delay     time.Duration
}

// JSONSchema lists the forms that it reads.
func (Wait) JSONSchema() *schema.Schema {
	return schema.AnyOf(schema.Of("string"), schema.Of("integer"), schema.For(reflect.TypeFor[drive.Condition]()))
}

// UnmarshalJSON accepts each form.
func (w *Wait) UnmarshalJSON(data []byte) error {
	text := string(data)
	isText := json.Unmarshal(data, &text) == nil
	if ms, err := strconv.Atoi(cmp.Or(text, string(data))); err == nil {
		if ms < 0 || ms > int(drive.StepTimeout.Milliseconds()) {
			return fmt.Errorf("must be from 0 to %d milliseconds", drive.StepTimeout.Milliseconds())
		}
		w.Delay = time.Duration(ms) * time.Millisecond
	} else if isText && text != "" {
		w.Condition = &drive.Condition{Scope: drive.Scope{Target: text}}
	} else if json.Unmarshal(data, &w.Condition, json.RejectUnknownMembers(true)) != nil {
		return errors.New(
			"must be a target, milliseconds, or an object of text, target, within, url, gone and timeout_ms",
		)
	}
	return nil
}

// Thumbnail is a width, with a height or with zero.
type Thumbnail browser.Size

// JSONSchema lists the forms that it reads.
func (Thumbnail) JSONSchema() *schema.Schema {
	return schema.AnyOf(schema.Of("integer"), schema.Of("string"), schema.Numbers("width", "height"))
}

// UnmarshalJSON accepts 320, "320", "320x180" and {width, height}.
func (t *Thumbnail) UnmarshalJSON(data []byte) (err error) {
	var text string
	if json.Unmarshal(data, &text) != nil {
		text = string(data)
	}
	if data[0] == '{' {
		err = json.Unmarshal(data, (*browser.Size)(t), json.RejectUnknownMembers(true))
	} else if t.Width, err = strconv.Atoi(text); err != nil {
		_, err = fmt.Sscanf(text+"$", "%dx%d$", &t.Width, &t.Height)
	}
	if err != nil || t.Width < 1 || t.Height < 0 || max(t.Width, t.Height) > maxThumbnail {
		return fmt.Errorf("must be a width, or WIDTHxHEIGHT, from 1 to %d", maxThumbnail)
	}
	return nil
}

func invalid(format string, args ...any) error { return fault.New(fault.Invalid, format, args...) }

// Validate finds every mistake that can be found without a browser.
func (r Request) Validate() error {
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
	for i, step := range r.Steps {
		if _, err := step.Validate(); err != nil {
			return fault.From(err).AtStep(i)
		}
	}
	if r.Wait.Condition != nil {
		if _, err := r.Wait.Condition.Step().Validate(); err != nil {
			return err
		}
	}
	_, err := r.Request.Validate()
	return cmp.Or(err, r.Options.Validate())
}

// SessionOptions are those of the session that the preview needs.
func (r Request) SessionOptions() (session.Options, error) {
	options := r.Options
	// As the device's own ratio, a scale also gets the page's sharper images.
	options.Source, options.PixelRatio = new(false), r.Scale
	if len(r.Viewports) > 0 {
		options.Viewport = r.Viewports[0]
	}
	if len(r.Cookies) == 0 {
		return options, nil
	}
	home := "http://127.0.0.1" // where files and HTML are served; a cookie knows no port
	if r.URL != "" {
		var err error
		if home, err = drive.Address(r.URL, ""); err != nil {
			return options, err
		}
	}
	login := *cmp.Or(options.StorageState, &session.SavedLogin{})
	for _, c := range r.Cookies {
		cookie := browser.Cookie{
			Name: c.Name, Value: c.Value, URL: c.URL, Domain: c.Domain, Path: cmp.Or(c.Path, "/"),
			Expires: c.Expires, HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: c.SameSite,
		}
		if c.URL == "" && c.Domain == "" {
			cookie.URL = home
		}
		login.Cookies = append(login.Cookies, cookie)
	}
	options.StorageState = &login
	return options, nil
}
