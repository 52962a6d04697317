package annotation

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	"sightline/internal/page/source/project"
)

// Links lists the roots that have been named, oldest first. Their folders may be gone.
func (s *Store) Links(ctx context.Context) (links []project.Link, err error) {
	err = each(ctx, s.db, func(rows *sql.Rows) error {
		var link project.Link
		err := rows.Scan(&link.Origin, &link.Server, &link.Root.Dir, &link.Root.FoundBy)
		links = append(links, link)
		return err
	}, "SELECT origin, server, root, root_by FROM links ORDER BY rowid")
	return links, err
}

// ReplaceLinks removes some links and adds others.
func (s *Store) ReplaceLinks(ctx context.Context, removed []project.Link, added ...project.Link) error {
	return transact(ctx, s.db, func(tx *sql.Tx) error {
		var failure error
		for _, link := range removed {
			_, err := tx.ExecContext(ctx, "DELETE FROM links WHERE origin = ? AND server = ?", link.Origin, link.Server)
			failure = errors.Join(failure, err)
		}
		for _, link := range added {
			_, err := tx.ExecContext(
				ctx,
				"REPLACE INTO links VALUES (?, ?, ?, ?)",
				link.Origin,
				link.Server,
				link.Root.Dir,
				link.Root.FoundBy,
			)
			failure = errors.Join(failure, err)
		}
		return failure
	})
}

// Projects lists the roots that have notes.
func (s *Store) Projects(ctx context.Context) (roots []string, err error) {
	err = each(ctx, s.db, func(rows *sql.Rows) error {
		roots = append(roots, "")
		return rows.Scan(&roots[len(roots)-1])
	}, "SELECT DISTINCT project FROM notes WHERE project != ''")
	return roots, err
}

// Adopt follows a change of a site's root. Open notes that had no project get this one, and the site's notes keep their markers.
// Notes that another server's page got stay as they are.
func (s *Store) Adopt(ctx context.Context, site project.Site) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		found, err := notes(
			ctx,
			tx,
			"status IN ('pending', 'acknowledged') AND substr(url || '/', 1, length(?1) + 1) = ?1 || '/'",
			site.Origin,
		)
		if err != nil {
			return err
		}
		for _, a := range found {
			pageID := PageID(site, a.Revisit.Address)
			sameServer := a.Revisit.Server == "" || a.Revisit.Server == site.Server
			isOurs := sameServer && (a.ProjectRoot == "" || project.Overlap(a.ProjectRoot, site.Root.Dir))
			if !isOurs || a.ProjectRoot != "" && a.Page() == pageID {
				continue
			}
			a.ProjectRoot = cmp.Or(a.ProjectRoot, site.Root.Dir) // its paths are relative to the root that it had
			if _, err := tx.ExecContext(
				ctx,
				"UPDATE notes SET project = ?, page_id = ? WHERE number = ?",
				a.ProjectRoot,
				pageID,
				a.Number,
			); err != nil {
				return err
			}
			if err := save(ctx, tx, a, Updated, nil); err != nil {
				return err
			}
		}
		return nil
	})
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
	err := s.db.QueryRowContext(ctx, "SELECT agent FROM consents WHERE project = ? AND site = ?", c.Project, c.Site).
		Scan(&c.Agent)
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
