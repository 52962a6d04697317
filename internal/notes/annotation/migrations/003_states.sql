-- A note that the person has collected, and not sent yet.
ALTER TABLE notes ADD COLUMN held INTEGER NOT NULL DEFAULT 0;
UPDATE notes SET held = 1 WHERE body ->> 'held';
CREATE INDEX notes_held ON notes (number) WHERE held;

-- An outcome has a state. A change that an earlier format saw on the element was real.
-- Where it saw none, it may have been looking at old code.
UPDATE notes SET body = json_set(body, '$.outcome.state', 'changed')
WHERE EXISTS (SELECT 1 FROM json_each(body, '$.outcome.changes') WHERE value ->> 'on_element');

UPDATE notes SET body = json_set(
  body,
  '$.outcome.state', 'not_checked',
  '$.outcome.reason', 'an earlier version resolved the note, and may have looked at old code'
)
WHERE json_type(body, '$.outcome') = 'object' AND json_type(body, '$.outcome.state') IS NULL;
