package compare

import (
	"slices"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
)

const (
	maxRemembered      = 8
	maxRememberedBytes = 64 << 20
)

// Memory keeps a session's newest renderings by name. The zero value is ready. Calls must not overlap.
type Memory struct {
	// kept has the oldest first.
	kept []namedRendering
}

type namedRendering struct {
	name string
	*Rendering
}

// Keep holds a rendering, in place of any with that name. It drops the oldest ones to stay within its limits.
func (m *Memory) Keep(name string, r *Rendering) {
	for i := range r.Nodes {
		r.Nodes[i].live = liveNode{} // or its document would outlive its page
	}
	m.kept = slices.DeleteFunc(m.kept, func(old namedRendering) bool { return old.name == name })
	m.kept = append(m.kept, namedRendering{name: name, Rendering: r})

	for len(m.kept) > 1 && m.isOverLimits() {
		m.kept = slices.Delete(m.kept, 0, 1)
	}
}

func (m *Memory) isOverLimits() bool {
	size := 0
	for _, one := range m.kept {
		size += one.Size()
	}
	return size > maxRememberedBytes || len(m.kept) > maxRemembered
}

// Find returns the rendering with a name.
func (m *Memory) Find(name string) (*Rendering, error) {
	var names []string
	for _, one := range m.kept {
		if one.name == name {
			return one.Rendering, nil
		}
		names = append(names, one.name)
	}

	if len(names) == 0 {
		const empty = "nothing is remembered in this session; call remember before the edit, and compare after it"
		return nil, fault.New(fault.NotFound, empty)
	}
	asked := scrub.Quote(scrub.Clip(name, 64))
	return nil, fault.New(fault.NotFound, "nothing is remembered as %s; there is %s", asked, strings.Join(names, ", "))
}
