package annotation

import (
	"context"
	"database/sql/driver"
	"errors"
	"io/fs"
	"syscall"

	"modernc.org/sqlite"
	sqlitecodes "modernc.org/sqlite/lib"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
)

// Explain words an error of SQLite for a person. Any other error stays as it is.
func Explain(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}

	const primaryCode = 0xff // the higher bits refine it
	switch failure.Code() & primaryCode {
	case sqlitecodes.SQLITE_FULL:
		return fault.New(
			fault.StorageFailed,
			"the disk that holds the data folder is full, so nothing was saved; free some space and try again",
		)
	case sqlitecodes.SQLITE_CORRUPT, sqlitecodes.SQLITE_NOTADB:
		return damaged(err.Error())
	case sqlitecodes.SQLITE_READONLY, sqlitecodes.SQLITE_CANTOPEN, sqlitecodes.SQLITE_PERM:
		return errReadOnly
	}
	return fault.New(
		fault.StorageFailed,
		"the notes could not be written (%v), so nothing was saved; check that the disk of the data folder has space and is writable",
		err,
	)
}

var errReadOnly = fault.New(
	fault.StorageFailed,
	"the data folder, or %s in it, is read-only, so notes are off; make it writable, or choose another with --data-dir",
	FileName,
)

func damaged(cause string) error {
	return fault.New(
		fault.StorageFailed,
		"%s in the data folder is damaged (%s), and was left as it is. Pages can still be driven. "+
			"To have notes again, stop the service, and put back a copy of the file or move it away",
		FileName,
		scrub.Line(cause, 120),
	)
}

// unusable explains why the store did not open.
func unusable(err error) error {
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return errReadOnly
	}
	if known, ok := errors.AsType[*fault.Error](Explain(err)); ok {
		return known
	}
	return fault.New(fault.StorageFailed, "%s in the data folder was left as it is: %v", FileName, err)
}

// failing is a database that cannot be connected to.
type failing struct{ cause error }

func (f failing) Connect(context.Context) (driver.Conn, error) { return nil, f.cause }
func (f failing) Open(string) (driver.Conn, error)             { return nil, f.cause }
func (f failing) Driver() driver.Driver                        { return f }
