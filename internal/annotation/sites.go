package annotation

import (
	"context"
	"database/sql"
)

// Site is what people and agents have set for an origin.
type Site struct {
	Origin string
	// Root is the project's folder, and RootBy who named it.
	Root, RootBy string
	// Agent is the one that automatic mode runs, or empty while that is off.
	Agent string
}

// Sites lists every site that has a setting.
func (s *Store) Sites(ctx context.Context) (sites []Site, err error) {
	err = each(ctx, s.db, func(rows *sql.Rows) error {
		var site Site
		err := rows.Scan(&site.Origin, &site.Root, &site.RootBy, &site.Agent)
		sites = append(sites, site)
		return err
	}, "SELECT origin, root, root_by, agent FROM sites")
	return sites, err
}

// Site returns the settings of an origin, which are empty if it has none.
func (s *Store) Site(ctx context.Context, origin string) (Site, error) {
	sites, err := s.Sites(ctx)
	for _, site := range sites {
		if site.Origin == origin {
			return site, err
		}
	}
	return Site{Origin: origin}, err
}

// SaveSite replaces the settings of an origin.
func (s *Store) SaveSite(ctx context.Context, site Site) error {
	return transact(ctx, s.db, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "REPLACE INTO sites VALUES (?, ?, ?, ?)", site.Origin, site.Root, site.RootBy, site.Agent)
		return err
	})
}

// Adopt gives a root to the open notes of an origin that were made before one was known.
func (s *Store) Adopt(ctx context.Context, origin, root string) error {
	return transact(ctx, s.db, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE notes SET body = json_set(body, '$.project_root', ?1)
			WHERE status IN ('pending', 'acknowledged') AND substr(url || '/', 1, length(?2) + 1) = ?2 || '/' AND body ->> 'project_root' IS NULL`, root, origin)
		return err
	})
}
