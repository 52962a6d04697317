CREATE TABLE notes (
  -- AUTOINCREMENT, so that the number of a deleted note is never given to another.
  number  INTEGER PRIMARY KEY AUTOINCREMENT,
  id      TEXT NOT NULL UNIQUE,
  status  TEXT NOT NULL CHECK (status IN ('pending', 'acknowledged', 'resolved', 'dismissed')),
  page_id TEXT NOT NULL,
  url     TEXT NOT NULL,
  -- The annotation as JSON, with its thread.
  body    TEXT NOT NULL,
  -- What is needed to open its page again, as JSON. No reply holds it.
  revisit TEXT NOT NULL
) STRICT;
CREATE INDEX notes_by_status ON notes (status, number);
CREATE INDEX notes_by_page ON notes (page_id, status, number);

-- Pictures are rows, so that a note and its pictures are stored in one transaction or not at all.
CREATE TABLE pictures (
  note INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
  name TEXT NOT NULL,
  png  BLOB NOT NULL,
  PRIMARY KEY (note, name)
) STRICT;

CREATE TABLE events (
  seq     INTEGER PRIMARY KEY AUTOINCREMENT,
  kind    TEXT NOT NULL,
  note_id TEXT NOT NULL
) STRICT;

CREATE TABLE sites (
  origin  TEXT PRIMARY KEY,
  root    TEXT NOT NULL,
  root_by TEXT NOT NULL,
  agent   TEXT NOT NULL
) STRICT;
