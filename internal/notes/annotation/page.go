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

var (
	indexFile = regexp.MustCompile(`/(?:index\.html?)?$`)
	// These say where a visitor came from, not which page this is.
	tracking = regexp.MustCompile(`^(?:utm_\w+|fbclid|gclid|msclkid|_ga)$`)
)

// PageID names the page at an address of a site. The query and a fragment that is a route count; an anchor does not.
func PageID(site project.Site, address string) string {
	rest, fragment, _ := strings.Cut(scrub.Route(address), "#")
	rest, rawQuery, _ := strings.Cut(rest, "?")
	query, _ := url.ParseQuery(rawQuery)
	for name := range query {
		if tracking.MatchString(name) {
			delete(query, name)
		}
	}
	fragment = strings.TrimSuffix(strings.TrimPrefix(fragment, "!"), "/")
	if !strings.ContainsAny(fragment, "/=") {
		fragment = ""
	}
	path := indexFile.ReplaceAllString(pathOf(rest), "")
	sum := sha256.Sum256([]byte(strings.Join([]string{site.Scope(), path, query.Encode(), fragment}, "\n")))
	return "page-" + hex.EncodeToString(sum[:5])
}

// IsPageID reports a text that has the form of a page's id.
func IsPageID(text string) bool {
	return strings.HasPrefix(text, "page-") && len(text) == len("page-")+10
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
	if whole := (project.Site{Origin: site.Origin, Root: site.Root}); !site.Static && whole.Scope() != site.Scope() {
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
func (s *Store) Pages(ctx context.Context) (pages []Page, err error) {
	err = each(ctx, s.db, func(rows *sql.Rows) error {
		var page Page
		var newest int64
		err := rows.Scan(&page.ID, &page.URL, &page.Open, &page.Total, &newest, &page.ProjectRoot)
		page.Project = project.Name(page.ProjectRoot)
		pages = append(pages, page)
		return err
	}, `SELECT page_id, url, sum(status IN ('pending', 'acknowledged')), count(*), max(number) AS newest, project
		FROM notes GROUP BY page_id ORDER BY newest DESC LIMIT ?`, PageSize)
	return pages, err
}
