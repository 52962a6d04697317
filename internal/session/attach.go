package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/debugport"
	"sightline/internal/page/drive"
	"sightline/internal/session/pool"
)

// Whose says which of a person's browsers to look at.
type Whose struct {
	UserDataDir string `json:"user_data_dir,omitzero" jsonschema:"The browser's user data folder. Default: the browser at --cdp-url, or else your Chrome, Chromium, Edge and Brave."`
	Port        string `json:"port,omitzero" jsonschema:"Or the --remote-debugging-port of a browser or an Electron app on this machine."`
}

// PersonalTab is a page that is open in a person's own browser.
type PersonalTab struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// URL has no query and no fragment.
	URL string `json:"url"`

	browser *browser.Personal
	target  string
}

// Text is the tab on one line.
func (t PersonalTab) Text() string { return fmt.Sprintf("%s %s %s", t.ID, scrub.Quote(t.Title), t.URL) }

// PersonalTabs lists the tabs that Attach can take.
func (t *Table) PersonalTabs(ctx context.Context, whose Whose) ([]PersonalTab, error) {
	browsers, tabs, err := t.visit(ctx, whose)
	for _, b := range browsers {
		b.Close()
	}
	return tabs, err
}

func (t *Table) mayAttach() error {
	if !t.config.AllowAttach {
		return fault.New(fault.Forbidden, "this service attaches to nobody's own browser; start it with --allow-attach")
	} else if len(t.config.Policy.Hosts) > 0 {
		return fault.New(
			fault.Forbidden,
			"--allow-hosts cannot hold in a person's own browser; start the service without it",
		)
	}
	return nil
}

// Adopt makes a session of the one tab that an extension offers.
func (t *Table) Adopt(ctx context.Context, name string, offered *browser.Personal) (*Session, error) {
	if err := t.mayAttach(); err != nil {
		return nil, err
	}
	tabs, err := offered.Tabs(ctx)
	if err != nil || len(tabs) != 1 || t.config.Policy.CheckURL(tabs[0].URL) != nil {
		return nil, cmp.Or[error](
			err,
			fault.New(fault.Forbidden, "notes can be made on http and https pages, other than Sightline's own"),
		)
	}
	s, _, err := t.publish(ctx, name, Page{}, func(ctx context.Context) (*Session, error) {
		return t.admit(ctx, Options{}, func() (pool.Lease, error) {
			tab, err := offered.Borrow(ctx, tabs[0].ID, t.config.Policy)
			if err != nil {
				return pool.Lease{}, err
			}
			return pool.Lease{Tab: tab, Release: tab.Context().Close}, nil
		})
	})
	return s, err
}

// visit connects to every browser that answers. Close them, even after an error.
func (t *Table) visit(ctx context.Context, whose Whose) (browsers []*browser.Personal, tabs []PersonalTab, _ error) {
	if err := t.mayAttach(); err != nil {
		return nil, nil, err
	}
	addresses := []string{t.config.Browser.URL}
	if port, err := strconv.ParseUint(whose.Port, 10, 16); err == nil {
		addresses = []string{fmt.Sprint("http://127.0.0.1:", port)}
	} else if whose.Port != "" {
		return nil, nil, invalid("port must be a number, such as 9222")
	} else if whose.UserDataDir != "" {
		addresses = debugport.Addresses(whose.UserDataDir)
	} else if addresses[0] == "" {
		addresses = debugport.Addresses()
	}
	cause := "none has a DevToolsActivePort file"
	for _, address := range addresses {
		b, err := browser.Visit(ctx, address)
		if err != nil {
			cause, _, _ = strings.Cut(err.Error(), ";")
			continue
		}
		browsers = append(browsers, b)
		open, err := b.Tabs(ctx)
		if err != nil {
			return browsers, nil, err
		}
		for _, tab := range open {
			// The workbench's own tab holds the token.
			if t.config.Policy.CheckURL(tab.URL) == nil || b.IsApp() && !strings.HasPrefix(tab.URL, "http") {
				tabs = append(
					tabs,
					PersonalTab{
						strings.ToLower(tab.ID[:min(8, len(tab.ID))]),
						scrub.Untrusted(tab.Title, 100),
						scrub.Line(scrub.URL(tab.URL), 200),
						b,
						tab.ID,
					},
				)
			}
		}
	}
	if len(browsers) == 0 {
		return nil, nil, fault.New(
			fault.NoBrowser,
			"no browser of yours can be attached to: %s. Switch remote debugging on at chrome://inspect/#remote-debugging, "+
				"and allow the connection when the browser asks",
			cause,
		)
	}
	return browsers, tabs, nil
}

// Attach makes a session of one tab of a person's own browser: that with an id, or the only one whose address or title holds a text.
func (t *Table) Attach(
	ctx context.Context,
	name string,
	whose Whose,
	wanted, projectRoot string,
) (*Session, drive.Page, error) {
	return t.publish(ctx, name, Page{}, func(ctx context.Context) (*Session, error) {
		browsers, tabs, err := t.visit(ctx, whose)
		var kept *browser.Personal
		defer func() {
			for _, b := range browsers {
				if b != kept {
					b.Close()
				}
			}
		}()
		if err != nil {
			return nil, err
		}
		chosen, err := chooseTab(tabs, wanted)
		if err != nil {
			return nil, err
		}
		return t.admit(ctx, Options{ProjectRoot: projectRoot}, func() (pool.Lease, error) {
			tab, err := chosen.browser.Borrow(ctx, chosen.target, t.config.Policy)
			if err != nil {
				return pool.Lease{}, err
			}
			kept = chosen.browser
			return pool.Lease{Tab: tab, Release: tab.Context().Close}, nil
		})
	})
}

func chooseTab(tabs []PersonalTab, wanted string) (PersonalTab, error) {
	if i := slices.IndexFunc(tabs, func(t PersonalTab) bool { return t.ID == wanted }); i >= 0 {
		return tabs[i], nil
	}
	matching := slices.DeleteFunc(slices.Clone(tabs), func(t PersonalTab) bool {
		return !scrub.Matches(scrub.Fold(wanted), scrub.Fold(t.URL+" "+t.Title))
	})
	list := func(tabs []PersonalTab) (lines string) {
		for _, tab := range tabs[:min(len(tabs), 50)] {
			lines += "\n" + tab.Text()
		}
		return cmp.Or(lines, " none is open")
	}
	switch quoted := scrub.Quote(scrub.Clip(wanted, 80)); len(matching) {
	case 0:
		return PersonalTab{}, fault.New(fault.NotFound, "no tab matches %s; name one of these:%s", quoted, list(tabs))
	case 1:
		return matching[0], nil
	default:
		return PersonalTab{}, fault.New(
			fault.Ambiguous,
			"%d tabs match %s; name one by its id:%s",
			len(matching),
			quoted,
			list(matching),
		)
	}
}
