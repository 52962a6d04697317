package annotation

import (
	"context"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// FileName is the store's file in the data folder.
const FileName = "notes.db"

// With synchronous=FULL a commit is on disk when it returns. The journal mode is set only once the format is known.
const connectionOptions = "_txlock=immediate" +
	"&_pragma=busy_timeout(5000)&_pragma=foreign_keys(1)&_pragma=synchronous(FULL)"

func openDatabase(ctx context.Context, dir string) (*sql.DB, error) {
	path := filepath.Join(dir, FileName)

	// SQLite would make the file readable by all.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := file.Close(); err != nil {
		return nil, err
	}

	// On Windows the path begins with its drive.
	slashed := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	source := url.URL{Scheme: "file", Path: slashed, RawQuery: connectionOptions}
	db, err := sql.Open("sqlite", source.String())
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

func transact(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return Explain(err)
	}
	defer func() { _ = tx.Rollback() }() // after a commit it does nothing

	if err := work(tx); err != nil {
		return Explain(err)
	}
	return Explain(tx.Commit())
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// collect runs a query, and makes a value of each row.
func collect[T any](
	ctx context.Context,
	db querier,
	scan func(*sql.Rows) (T, error),
	query string,
	args ...any,
) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()

	var values []T
	for rows.Next() {
		value, err := scan(rows)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}
