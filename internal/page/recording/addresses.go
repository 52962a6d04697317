package recording

import (
	"net/url"
	"slices"
	"strings"

	"sightline/browser"
)

// startAtFirstPage makes the first navigation the check's own page, and gives the entries that follow it.
func startAtFirstPage(session Session, entries []Entry) (Opening, []Entry) {
	opening := session.Opening
	if len(entries) == 0 || entries[0].Opens == "" {
		return opening, entries
	}
	first := entries[0]
	home, err := url.Parse(first.Opens)
	if err != nil {
		return opening, entries
	}

	address := first.Opens
	if password, given := home.User.Password(); given {
		if opening.HTTPCredentials == nil {
			opening.HTTPCredentials = &browser.Credentials{Username: home.User.Username(), Password: password}
		}
		home.User = nil
		address = home.String()
	}
	if first.Opens != session.Served {
		opening.URL = address
		opening.FilePath, opening.HTML = "", ""
	}

	rest := withPaths(entries[1:], home)
	if session.FileAt == nil || session.FileAt(opening.URL) == "" {
		return opening, rest
	}
	// A local file's address has a port that lasts only as long as the service, so the file is named instead.
	opening.FilePath, opening.URL = session.FileAt(opening.URL), ""
	if home.RawQuery != "" || home.Fragment != "" {
		rest = slices.Insert(rest, 0, routeInFile(home))
	}
	return opening, rest
}

// withPaths turns the addresses on a site into paths, so that --base-url can move them all.
func withPaths(entries []Entry, home *url.URL) []Entry {
	entries = slices.Clone(entries)
	root := home.Scheme + "://" + home.Host + "/"
	hasLeft := false
	for i, entry := range entries {
		if entry.Opens == "" {
			continue
		}
		path, isOnSite := strings.CutPrefix(entry.Opens, root)
		// A path is relative to the page that a replay is on, which from here on may be another site's.
		hasLeft = hasLeft || !isOnSite || strings.HasPrefix(path, "/")
		if hasLeft {
			entries[i].Step.URL = entry.Opens
		} else {
			entries[i].Step.URL = "/" + path
		}
	}
	return entries
}

// routeInFile is the step that gives a local file its query and fragment, which a path cannot have.
func routeInFile(address *url.URL) Entry {
	name := address.Path[strings.LastIndex(address.Path, "/")+1:]
	route := url.URL{Path: "/" + name, RawQuery: address.RawQuery, Fragment: address.Fragment}
	return Entry{Step: Step{Action: "navigate", URL: route.String()}, Loads: true, isImplied: true}
}
