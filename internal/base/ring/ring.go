// Package ring keeps the newest entries of a log, and counts all of them.
package ring

// Size is how many entries a Ring keeps.
const Size = 1000

// Ring is a bounded log. The zero value is empty. It is not safe for concurrent use.
type Ring[T any] struct {
	// Entries are the newest ones, oldest first.
	Entries []T
	// Total counts all that there ever were.
	Total int
}

// Add appends an entry, and drops the oldest if there is no room.
func (r *Ring[T]) Add(entry T) {
	if len(r.Entries) == Size {
		clear(r.Entries[:1]) // or the array would keep it alive
		r.Entries = r.Entries[1:]
	}
	r.Entries = append(r.Entries, entry)
	r.Total++
}
