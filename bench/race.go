package main

import (
	"context"
	"errors"
	"time"
)

// A pause before each turn lets the last tool's browser finish what it was left doing.
const breather = 30 * time.Millisecond

// results holds the cost of every round, by the name that it was noted under and then by tool.
type results map[string]map[string][]cost

// run gives each tool a turn in every round, and starts each round with the next tool,
// so that noise falls on all alike.
func (a *arena) run(ctx context.Context, t task, tools []*tool, into results) (err error) {
	agents := make([]*agent, len(tools))
	rounds := make([]round, len(tools))
	for i, tool := range tools {
		agents[i] = &agent{tool: tool, arena: a}
		if !t.cold {
			agents[i] = a.connect(tool, a.browser)
		}
		defer func() { err = errors.Join(err, agents[i].leave()) }()
		rounds[i] = t.prepare(agents[i])
	}

	for n := range t.rounds {
		for turn := range tools {
			i := (n + turn) % len(tools)
			if agents[i].err != nil || ctx.Err() != nil {
				return ctx.Err()
			}
			time.Sleep(breather)
			rounds[i](n, func(name string, spent cost) {
				if into[name] == nil {
					into[name] = map[string][]cost{}
				}
				into[name][tools[i].name] = append(into[name][tools[i].name], spent)
			})
		}
	}
	return nil
}
