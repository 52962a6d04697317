package annotation

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"sightline/internal/page/source/project"
)

// The store's format is the number of migrations that it has had. A released one is never edited.
//
//go:embed migrations/*.sql
var migrations embed.FS

// afterScript holds the parts of migrations that SQL cannot do, by the format that they lead to.
var afterScript = map[int]func(context.Context, *sql.Tx) error{2: moveToProjects}

func migrate(ctx context.Context, db *sql.DB) error {
	scripts, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	var format int
	if err := db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&format); err != nil {
		return err
	}
	if format > len(scripts) {
		return fmt.Errorf(
			"it has format %d, from a newer Sightline, and this one knows up to %d; upgrade Sightline, or use another --data-dir",
			format,
			len(scripts),
		)
	}

	if _, err := db.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	for _, script := range scripts[format:] {
		format++
		err := transact(ctx, db, func(tx *sql.Tx) error { return migrateTo(ctx, tx, format, script) })
		if err != nil {
			return err
		}
	}
	return nil
}

func migrateTo(ctx context.Context, tx *sql.Tx, format int, script string) error {
	statements, err := migrations.ReadFile(script)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, fmt.Sprintf("%s; PRAGMA user_version = %d", statements, format)); err != nil {
		return err
	}
	if rest := afterScript[format]; rest != nil {
		return rest(ctx, tx)
	}
	return nil
}

func moveToProjects(ctx context.Context, tx *sql.Tx) error {
	if err := moveConsents(ctx, tx); err != nil {
		return err
	}
	return renamePages(ctx, tx)
}

// moveConsents gives each project the consent that its origin had in format 1.
func moveConsents(ctx context.Context, tx *sql.Tx) error {
	scan := func(rows *sql.Rows) (Consent, error) {
		var origin string
		var consent Consent
		err := rows.Scan(&origin, &consent.Project, &consent.Agent)
		consent.Site = ConsentSite(origin)
		return consent, err
	}
	consents, err := collect(ctx, tx, scan, "SELECT origin, root, agent FROM sites WHERE agent != '' AND root != ''")
	if err != nil {
		return err
	}

	for _, consent := range consents {
		if err := saveConsent(ctx, tx, consent); err != nil {
			return err
		}
	}
	_, err = tx.ExecContext(ctx, "DROP TABLE sites")
	return err
}

// renamePages gives each note the id that its page has within its project.
func renamePages(ctx context.Context, tx *sql.Tx) error {
	var lastNumber int64
	for {
		notes, err := selectNotes(ctx, tx, "number > ? ORDER BY number LIMIT ?", lastNumber, PageSize)
		if err != nil || len(notes) == 0 {
			return err
		}
		for _, a := range notes {
			pageID := PageID(siteInFormat1(a), a.Revisit.Address)
			_, err := tx.ExecContext(ctx, "UPDATE notes SET page_id = ? WHERE number = ?", pageID, a.Number)
			if err != nil {
				return err
			}
			lastNumber = a.Number
		}
	}
}

// siteInFormat1 rebuilds what format 1 did not record.
func siteInFormat1(a *Annotation) project.Site {
	site := project.Site{Origin: project.Origin(a.Revisit.Address), Root: project.Root{Dir: a.ProjectRoot}}
	if a.Revisit.FilePath == "" {
		return site
	}

	// The served folder is what is left of the file's path without the address's.
	inFolder := strings.TrimSuffix(pathOf(a.Revisit.Address), "/")
	site.Server = strings.TrimSuffix(a.Revisit.FilePath, filepath.FromSlash(inFolder))
	site.Static = true
	return site
}
