package annotation

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// The store's version is the number of migrations that it has had. A released one is never edited.
//
//go:embed migrations/*.sql
var migrations embed.FS

// FileName is the store's file in the data folder.
const FileName = "notes.db"

func dataSource(path, options string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}).String()
}

func openDatabase(ctx context.Context, dir string) (*sql.DB, error) {
	path := filepath.Join(dir, FileName)
	// SQLite would make the file readable by all.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	_ = file.Close()
	// With synchronous=FULL a commit is on disk when it returns. The journal mode is set only once the version is known.
	db, err := sql.Open(
		"sqlite",
		dataSource(
			path,
			"_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=foreign_keys(1)&_pragma=synchronous(FULL)",
		),
	)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if err := migrate(ctx, db); err != nil {
		_ = db.Close()
		return nil, err
	}
	return db, nil
}

func migrate(ctx context.Context, db *sql.DB) error {
	steps, _ := migrations.ReadDir("migrations")
	var version int
	if err := db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
		return err
	} else if version > len(steps) {
		return fmt.Errorf(
			"it has format %d, from a newer Sightline, and this one knows up to %d; upgrade Sightline, or use another --data-dir",
			version,
			len(steps),
		)
	}
	if _, err := db.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	for i := version; i < len(steps); i++ {
		script, _ := migrations.ReadFile("migrations/" + steps[i].Name())
		if err := transact(ctx, db, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, fmt.Sprintf("%s; PRAGMA user_version = %d", script, i+1))
			if rest := afterScript[i+1]; err == nil && rest != nil {
				return rest(ctx, tx)
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

func transact(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return Explain(err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(tx); err != nil {
		return Explain(err)
	}
	return Explain(tx.Commit())
}
