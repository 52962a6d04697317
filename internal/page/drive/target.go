package drive

import "sightline/snapshot"

// Scope narrows an action to one element.
type Scope struct {
	Target string `json:"target,omitzero" jsonschema:"One element: a ref (e3), a role and name (button \"Save\"), text=Save, or a CSS selector."`
	Within string `json:"within,omitzero" jsonschema:"A second target that holds the first."`
}

// Targets lists both, as written.
func (s Scope) Targets() []string { return []string{s.Target, s.Within} }

func (s *Scope) scope() *Scope { return s }

func (s Scope) validateTarget() error {
	if s.Within != "" && s.Target == "" {
		return invalid("within narrows a target, and there is none")
	}
	return nil
}

// target is for a scope that has been validated, and so parses.
func (s Scope) target() snapshot.Target {
	target, _ := snapshot.ParseTarget(s.Target, s.Within)
	return target
}

// hasRef reports a scope that means something only in this session.
func (s Scope) hasRef() bool {
	target := s.target()
	return target.IsRef() || (target.Within != nil && target.Within.IsRef())
}

// Locator is a Scope that can also choose among several matches. A step that acts on an element embeds one.
type Locator struct {
	Scope
	Exact bool `json:"exact,omitzero" jsonschema:"Match only a whole name or text."`
	Nth   *int `json:"nth,omitzero" jsonschema:"Which of several matches: 0 is the first, -1 the last."`
}

// Locate makes a Locator of a target and what holds it.
func Locate(target, within string) Locator {
	return Locator{Scope: Scope{Target: target, Within: within}}
}

func (l Locator) validateTarget() error {
	if l.Nth != nil && l.Target == "" {
		return invalid("nth chooses among the matches of a target, and there is none")
	}
	return l.Scope.validateTarget()
}

func (l Locator) target() snapshot.Target {
	target := l.Scope.target()
	target.Exact = l.Exact
	target.Nth = l.Nth
	return target
}

// parseTargets skips those that are empty.
func parseTargets(written []string) ([]snapshot.Target, error) {
	var targets []snapshot.Target
	for _, text := range written {
		if text == "" {
			continue
		}
		target, err := snapshot.ParseTarget(text, "")
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	return targets, nil
}
