package scrub

// automaton finds many patterns in one pass over a text, by the method of Aho and Corasick.
// Its state also tells how much of a pattern the text so far ends with, which is what finds a secret that was cut short.
type automaton struct {
	states []state
	// fromRoot is a table, since most bytes of most texts are read at the root.
	fromRoot [256]int32
}

// state stands for a beginning of one or more patterns. State 0 is the root, and as a link it means none.
type state struct {
	label                   byte
	firstChild, nextSibling int32
	// fallback is the state of the longest proper suffix that also begins a pattern.
	fallback int32
	// match is the nearest state at which a pattern ends: this one, or one along its fallbacks.
	match int32
	depth int32
	// anywhere is true if a pattern that counts even inside a word begins so, and endsAnywhere if one ends here.
	anywhere, endsAnywhere bool
}

// pattern is a text to find.
type pattern struct {
	text string
	// anywhere is false for a pattern that counts only as a whole word.
	anywhere bool
}

func newAutomaton(patterns []pattern) *automaton {
	a := &automaton{states: make([]state, 1)}
	for _, p := range patterns {
		a.insert(p)
	}
	a.linkFallbacks()
	return a
}

func (a *automaton) insert(p pattern) {
	at := int32(0)
	for _, label := range []byte(p.text) {
		next := a.child(at, label)
		if next == 0 {
			next = a.addChild(at, label)
		}
		at = next
		if p.anywhere {
			a.states[at].anywhere = true
		}
	}
	a.states[at].match = at
	if p.anywhere {
		a.states[at].endsAnywhere = true
	}
}

func (a *automaton) addChild(parent int32, label byte) int32 {
	added := int32(len(a.states))
	a.states = append(a.states, state{
		label:       label,
		nextSibling: a.states[parent].firstChild,
		depth:       a.states[parent].depth + 1,
	})
	a.states[parent].firstChild = added
	if parent == 0 {
		a.fromRoot[label] = added
	}
	return added
}

func (a *automaton) child(parent int32, label byte) int32 {
	if parent == 0 {
		return a.fromRoot[label]
	}
	child := a.states[parent].firstChild
	for child != 0 && a.states[child].label != label {
		child = a.states[child].nextSibling
	}
	return child
}

// linkFallbacks goes breadth first, since a state's fallback is always nearer to the root than the state is.
func (a *automaton) linkFallbacks() {
	queue := []int32{0}
	for len(queue) > 0 {
		parent := queue[0]
		queue = queue[1:]
		for at := a.states[parent].firstChild; at != 0; at = a.states[at].nextSibling {
			child := &a.states[at]
			if parent != 0 {
				child.fallback = a.next(a.states[parent].fallback, child.label)
			}
			if child.match == 0 {
				child.match = a.states[child.fallback].match
			}
			queue = append(queue, at)
		}
	}
}

// next is the state after one more byte.
func (a *automaton) next(at int32, label byte) int32 {
	for at != 0 {
		if child := a.child(at, label); child != 0 {
			return child
		}
		at = a.states[at].fallback
	}
	return a.fromRoot[label]
}

// shorterMatch follows a state at which a pattern ends to the next shorter pattern that ends with it.
func (a *automaton) shorterMatch(match int32) int32 {
	return a.states[a.states[match].fallback].match
}
