package annotation

import (
	"context"
	"database/sql"
	"path/filepath"
	"strings"

	"sightline/internal/page/source/project"
)

// afterScript holds the parts of migrations that SQL cannot do, by the version that they lead to.
var afterScript = map[int]func(context.Context, *sql.Tx) error{2: moveToProjects}

func moveToProjects(ctx context.Context, tx *sql.Tx) error {
	var consents []Consent
	err := each(ctx, tx, func(rows *sql.Rows) error {
		var origin string
		var c Consent
		err := rows.Scan(&origin, &c.Project, &c.Agent)
		c.Site = ConsentSite(origin)
		consents = append(consents, c)
		return err
	}, "SELECT origin, root, agent FROM sites WHERE agent != '' AND root != ''")
	if err != nil {
		return err
	}
	for _, c := range consents {
		if err := saveConsent(ctx, tx, c); err != nil {
			return err
		}
	}
	if _, err := tx.ExecContext(ctx, "DROP TABLE sites"); err != nil {
		return err
	}
	for after := int64(0); ; {
		found, err := notes(ctx, tx, "number > ? ORDER BY number LIMIT ?", after, PageSize)
		if err != nil || len(found) == 0 {
			return err
		}
		for _, a := range found {
			after = a.Number
			if _, err := tx.ExecContext(
				ctx,
				"UPDATE notes SET page_id = ? WHERE number = ?",
				PageID(siteInFormat1(a), a.Revisit.Address),
				a.Number,
			); err != nil {
				return err
			}
		}
	}
}

// siteInFormat1 rebuilds what format 1 did not record. A file's folder is what is left of its path without the address's.
func siteInFormat1(a *Annotation) project.Site {
	site := project.Site{Origin: project.Origin(a.Revisit.Address), Root: project.Root{Dir: a.ProjectRoot}}
	if file := a.Revisit.FilePath; file != "" {
		site.Static, site.Server = true, strings.TrimSuffix(
			file,
			strings.TrimSuffix(filepath.FromSlash(pathOf(a.Revisit.Address)), string(filepath.Separator)),
		)
	}
	return site
}
