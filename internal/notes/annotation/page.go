package annotation

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"net/url"
	"regexp"
	"strings"

	"sightline/internal/base/scrub"
	"sightline/internal/page/source/project"
)

const (
	pageIDPrefix = "page-"
	pageIDBytes  = 5
)

var (
	indexFile = regexp.MustCompile(`/(?:index\.html?)?$`)
	// These say where a visitor came from, not which page this is.
	tracking = regexp.MustCompile(`^(?:utm_\w+|fbclid|gclid|msclkid|_ga)$`)
)

// PageID names the page at an address of a site. The query and a fragment that is a route count; an anchor does not.
func PageID(site project.Site, address string) string {
	beforeFragment, fragment, _ := strings.Cut(scrub.Route(address), "#")
	beforeQuery, query, _ := strings.Cut(beforeFragment, "?")
	path := indexFile.ReplaceAllString(pathOf(beforeQuery), "")

	parts := []string{site.Scope(), path, withoutTracking(query), routeIn(fragment)}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return pageIDPrefix + hex.EncodeToString(sum[:pageIDBytes])
}

// withoutTracking also puts a query's parameters in order.
func withoutTracking(rawQuery string) string {
	query, _ := url.ParseQuery(rawQuery) // the parameters that can be read still tell pages apart
	for name := range query {
		if tracking.MatchString(name) {
			delete(query, name)
		}
	}
	return query.Encode()
}

// routeIn gives the route that a fragment holds, or "" for an anchor.
func routeIn(fragment string) string {
	route := strings.TrimSuffix(strings.TrimPrefix(fragment, "!"), "/")
	if !strings.ContainsAny(route, "/=") {
		return ""
	}
	return route
}

// IsPageID reports a text that has the form of a page's id.
func IsPageID(text string) bool {
	return strings.HasPrefix(text, pageIDPrefix) && len(text) == len(pageIDPrefix)+hex.EncodedLen(pageIDBytes)
}

func pathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return parsed.Path
}

// OnPage selects the notes of the page at an address.
func OnPage(site project.Site, address string) Filter {
	ids := []string{PageID(site, address)}
	// Format 1 knew a note's project, but not which of its apps served the page.
	whole := project.Site{Origin: site.Origin, Root: site.Root}
	if !site.Static && whole.Scope() != site.Scope() {
		ids = append(ids, PageID(whole, address))
	}
	return Filter{PageIDs: ids}
}

// Page is an address that has notes.
type Page struct {
	ID          string `json:"id"`
	URL         string `json:"url"`
	Open        int    `json:"open"`
	Total       int    `json:"total"`
	ProjectRoot string `json:"project_root,omitzero"`
	Project     string `json:"project,omitzero"`
}

// Pages lists the pages that have notes, the most recently noted first.
func (s *Store) Pages(ctx context.Context) ([]Page, error) {
	const query = `SELECT page_id, url, sum(status IN ('pending', 'acknowledged')), count(*), max(number) AS newest, project
		FROM notes GROUP BY page_id ORDER BY newest DESC LIMIT ?`
	return collect(ctx, s.db, scanPage, query, PageSize)
}

func scanPage(rows *sql.Rows) (Page, error) {
	var page Page
	var newest int64
	err := rows.Scan(&page.ID, &page.URL, &page.Open, &page.Total, &newest, &page.ProjectRoot)
	page.Project = project.Name(page.ProjectRoot)
	return page, err
}
