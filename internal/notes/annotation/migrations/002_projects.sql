-- A note belongs to a project, and its page is named within that. The id that it was given first still finds it.
ALTER TABLE notes ADD COLUMN project TEXT NOT NULL DEFAULT '';
ALTER TABLE notes ADD COLUMN first_page_id TEXT NOT NULL DEFAULT '';
UPDATE notes SET project = coalesce(body ->> 'project_root', ''), first_page_id = page_id;
CREATE INDEX notes_by_project ON notes (project, status, number);
CREATE INDEX notes_by_first_page ON notes (first_page_id, status, number);

-- A root that was named for a site, and the folder that served the site then.
CREATE TABLE links (
  origin  TEXT NOT NULL,
  server  TEXT NOT NULL,
  root    TEXT NOT NULL,
  root_by TEXT NOT NULL,
  PRIMARY KEY (origin, server)
) STRICT;
INSERT INTO links SELECT origin, '', root, root_by FROM sites WHERE root != '';

-- A person's consent to automatic runs in one project. site is an origin, or 'local' for any on this machine.
CREATE TABLE consents (
  project TEXT NOT NULL,
  site    TEXT NOT NULL,
  agent   TEXT NOT NULL,
  PRIMARY KEY (project, site)
) STRICT;

-- The notes that wait for a run, or are in one, and the last event that automatic mode has seen.
CREATE TABLE runs (
  note  INTEGER PRIMARY KEY REFERENCES notes ON DELETE CASCADE,
  due   INTEGER NOT NULL,
  going INTEGER NOT NULL
) STRICT;
CREATE TABLE automatic (cursor INTEGER NOT NULL) STRICT;
INSERT INTO automatic SELECT coalesce(max(seq), 0) FROM events;
