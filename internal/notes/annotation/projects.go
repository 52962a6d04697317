package annotation

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	"sightline/internal/page/source/project"
)

// Links lists the roots that have been named, oldest first. Their folders may be gone.
func (s *Store) Links(ctx context.Context) ([]project.Link, error) {
	scan := func(rows *sql.Rows) (project.Link, error) {
		var link project.Link
		err := rows.Scan(&link.Origin, &link.Server, &link.Root.Dir, &link.Root.FoundBy)
		return link, err
	}
	return collect(ctx, s.db, scan, "SELECT origin, server, root, root_by FROM links ORDER BY rowid")
}

// ReplaceLinks removes some links and adds others.
func (s *Store) ReplaceLinks(ctx context.Context, removed []project.Link, added ...project.Link) error {
	const (
		remove = "DELETE FROM links WHERE origin = ? AND server = ?"
		add    = "REPLACE INTO links VALUES (?, ?, ?, ?)"
	)
	return transact(ctx, s.db, func(tx *sql.Tx) error {
		for _, link := range removed {
			if _, err := tx.ExecContext(ctx, remove, link.Origin, link.Server); err != nil {
				return err
			}
		}
		for _, link := range added {
			_, err := tx.ExecContext(ctx, add, link.Origin, link.Server, link.Root.Dir, link.Root.FoundBy)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Projects lists the roots that have notes.
func (s *Store) Projects(ctx context.Context) ([]string, error) {
	scan := func(rows *sql.Rows) (string, error) {
		var root string
		err := rows.Scan(&root)
		return root, err
	}
	return collect(ctx, s.db, scan, "SELECT DISTINCT project FROM notes WHERE project != ''")
}

// Adopt follows a change of a site's root. Open notes that had no project get this one, and the site's notes keep their markers.
// Notes that another server's page got stay as they are.
func (s *Store) Adopt(ctx context.Context, site project.Site) error {
	const openAtOrigin = "status IN ('pending', 'acknowledged') AND substr(url || '/', 1, length(?1) + 1) = ?1 || '/'"
	return s.write(ctx, func(tx *sql.Tx) error {
		notes, err := selectNotes(ctx, tx, openAtOrigin, site.Origin)
		if err != nil {
			return err
		}
		for _, a := range notes {
			if err := adopt(ctx, tx, a, site); err != nil {
				return err
			}
		}
		return nil
	})
}

func adopt(ctx context.Context, tx *sql.Tx, a *Annotation, site project.Site) error {
	pageID := PageID(site, a.Revisit.Address)
	sameServer := a.Revisit.Server == "" || a.Revisit.Server == site.Server
	sameProject := a.ProjectRoot == "" || project.Overlap(a.ProjectRoot, site.Root.Dir)
	upToDate := a.ProjectRoot != "" && a.Page() == pageID
	if !sameServer || !sameProject || upToDate {
		return nil
	}

	a.ProjectRoot = cmp.Or(a.ProjectRoot, site.Root.Dir) // its paths are relative to the root that it had
	const update = "UPDATE notes SET project = ?, page_id = ? WHERE number = ?"
	if _, err := tx.ExecContext(ctx, update, a.ProjectRoot, pageID, a.Number); err != nil {
		return err
	}
	return save(ctx, tx, a, Updated, nil)
}

// Consent is a person's agreement that an agent runs by itself on one project's notes.
type Consent struct {
	Project string
	// Site is what ConsentSite gives.
	Site string
	// Agent is empty when there is no consent.
	Agent string
}

// ConsentSite is the part of an address that a consent is for. A project's port may change, but another machine's pages need their own.
func ConsentSite(address string) string {
	if project.IsLocal(address) {
		return "local"
	}
	return project.Origin(address)
}

// Consent returns the consent for a project's page at an address.
func (s *Store) Consent(ctx context.Context, root, address string) (Consent, error) {
	c := Consent{Project: root, Site: ConsentSite(address)}
	row := s.db.QueryRowContext(ctx, "SELECT agent FROM consents WHERE project = ? AND site = ?", c.Project, c.Site)
	err := row.Scan(&c.Agent)
	if errors.Is(err, sql.ErrNoRows) {
		return c, nil
	}
	return c, err
}

// SaveConsent gives a consent, or with no Agent takes it back.
func (s *Store) SaveConsent(ctx context.Context, c Consent) error {
	return transact(ctx, s.db, func(tx *sql.Tx) error { return saveConsent(ctx, tx, c) })
}

func saveConsent(ctx context.Context, tx *sql.Tx, c Consent) error {
	_, err := tx.ExecContext(ctx, "REPLACE INTO consents VALUES (?, ?, ?)", c.Project, c.Site, c.Agent)
	return err
}
