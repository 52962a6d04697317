package compare

import (
	"slices"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
)

const maxRemembered, maxRememberedBytes = 8, 64 << 20

// Memory keeps a session's newest renderings by name. The zero value is ready. Calls must not overlap.
type Memory struct {
	names      []string
	renderings []*Rendering
}

// Keep holds a rendering, in place of any with that name.
func (m *Memory) Keep(name string, r *Rendering) {
	for i := range r.Nodes {
		r.Nodes[i].document = nil // or it would outlive its page
	}
	if at := slices.Index(m.names, name); at >= 0 {
		m.drop(at)
	}
	m.names, m.renderings = append(m.names, name), append(m.renderings, r)
	size := 0
	for at := len(m.names) - 1; at >= 0; at-- {
		if size += m.renderings[at].Size(); m.renderings[at] != r &&
			(size > maxRememberedBytes || len(m.names)-at > maxRemembered) {
			m.drop(at)
		}
	}
}

func (m *Memory) drop(at int) {
	m.names, m.renderings = slices.Delete(m.names, at, at+1), slices.Delete(m.renderings, at, at+1)
}

// Find returns the rendering with a name.
func (m *Memory) Find(name string) (*Rendering, error) {
	if at := slices.Index(m.names, name); at >= 0 {
		return m.renderings[at], nil
	} else if len(m.names) == 0 {
		return nil, fault.New(
			fault.NotFound,
			"nothing is remembered in this session; call remember before the edit, and compare after it",
		)
	}
	return nil, fault.New(
		fault.NotFound,
		"nothing is remembered as %s; there is %s",
		scrub.Quote(scrub.Clip(name, 64)),
		strings.Join(m.names, ", "),
	)
}
