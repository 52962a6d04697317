package annotation

import (
	"context"
	"slices"
	"strings"
)

// PageSize is how many notes one call lists.
const PageSize = 200

// Filter selects notes. Its zero value selects all that have been sent.
type Filter struct {
	Statuses []string
	// PageIDs are the ids that the notes' page has, or had when they were made.
	PageIDs []string
	// Projects are roots. An empty list that is not nil selects nothing.
	Projects []string
	// Held also selects the notes that a person has not sent yet.
	Held bool
	// After is the number of the last note already seen.
	After int64
}

// Selects reports whether a note is of the filter's pages and projects.
func (f Filter) Selects(a *Annotation) bool {
	if a.Held && !f.Held {
		return false
	}
	if f.Projects != nil && !slices.Contains(f.Projects, a.ProjectRoot) {
		return false
	}
	return len(f.PageIDs) == 0 || slices.Contains(f.PageIDs, a.Page()) || slices.Contains(f.PageIDs, a.PageID)
}

// condition is the filter as SQL, with its arguments.
func (f Filter) condition() (string, []any) {
	parts := []string{"number > ?"}
	args := []any{f.After}
	among := func(column string, values []string) string {
		for _, value := range values {
			args = append(args, value)
		}
		placeholders := slices.Repeat([]string{"?"}, len(values))
		return column + " IN (" + strings.Join(placeholders, ", ") + ")"
	}

	if len(f.PageIDs) > 0 {
		parts = append(parts, "("+among("page_id", f.PageIDs)+" OR "+among("first_page_id", f.PageIDs)+")")
	}
	if len(f.Statuses) > 0 {
		parts = append(parts, among("status", f.Statuses))
	}
	if f.Projects != nil {
		parts = append(parts, among("project", f.Projects))
	}
	if !f.Held {
		parts = append(parts, "number NOT IN (SELECT number FROM notes WHERE held)")
	}
	return strings.Join(parts, " AND "), args
}

// List returns up to PageSize notes, oldest first, and whether more follow.
func (s *Store) List(ctx context.Context, f Filter) (found []*Annotation, more bool, err error) {
	condition, args := f.condition()
	args = append(args, PageSize+1)

	// The inner query needs only indexes, so the cost does not grow with the closed notes that it passes over.
	numbers := "SELECT number FROM notes WHERE " + condition + " ORDER BY +number LIMIT ?"
	found, err = selectNotes(ctx, s.db, "number IN ("+numbers+") ORDER BY number", args...)
	if err != nil {
		return nil, false, err
	}
	if len(found) > PageSize {
		return found[:PageSize], true, nil
	}
	return found, false, nil
}
