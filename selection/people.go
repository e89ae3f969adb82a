package selection

import (
	"slices"
	"strings"
	"time"
)

const (
	agentPrefix  = "agent:"
	personPrefix = "human:"
)

// A Policy is what a team has configured about who may take what.
type Policy struct {
	// Agents are assignees that are agents without saying so.
	Agents []string
	// Aliases are groups of names that each belong to one person.
	Aliases [][]string
	// Grace is how long an agent's lapsed lease still holds its item.
	Grace time.Duration
	// MergeWait is how long finished work may await its merge.
	MergeWait time.Duration
}

// IsPerson reports whether an actor is a person.
func IsPerson(actor string) bool { return strings.HasPrefix(actor, personPrefix) }

// Same reports whether two names, as pages and flags write them, mean one actor.
func (p Policy) Same(a, b string) bool {
	a = bareName(a)
	b = bareName(b)
	return a == b || slices.ContainsFunc(p.Aliases, func(group []string) bool {
		return hasName(group, a) && hasName(group, b)
	})
}

// Among reports whether actor is one of names.
func (p Policy) Among(actor string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.Same(name, actor) })
}

func (p Policy) isAgent(assignee string) bool {
	return strings.HasPrefix(plainName(assignee), agentPrefix) || p.Among(assignee, p.Agents)
}

func hasName(names []string, bare string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return bareName(name) == bare })
}

func plainName(name string) string {
	return strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "@")
}

func bareName(name string) string {
	name = plainName(name)
	if rest, ok := strings.CutPrefix(name, agentPrefix); ok {
		return plainName(rest)
	}
	return plainName(strings.TrimPrefix(name, personPrefix))
}
