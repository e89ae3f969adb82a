package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/githooks"
	"pullwork/selection"
)

// A Push is what git tells its pre-push hook.
type Push struct {
	// Remote is the hook's first argument.
	Remote string
	// Refs is its input: a line for each ref, as "LOCAL SHA REMOTE SHA".
	Refs string
	// Target returns the branch that work merges into. It is seldom called.
	Target func() string
}

// Push judges the commits that a push would bring to a remote. It finds edits
// under another actor's live lease, and work on an item that was taken over from
// the actor.
func (g Guard) Push(ctx context.Context, push Push) ([]Violation, error) {
	ledger, err := g.Leases.Read(ctx, gitstore.Query{All: true})
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(ledger.Records(), func(r *selection.Record) bool { return g.Bars(r) || g.loss(r) != nil }) {
		return nil, nil
	}
	var lost []Violation
	var outgoing []githooks.Outgoing
	seen := map[string]bool{}
	for line := range strings.Lines(push.Refs) {
		// The first field is whatever the user typed, and may have spaces.
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		} else if len(fields) < 4 {
			return nil, fmt.Errorf("the input of pre-push has the line %q, not git's four fields", strings.TrimSpace(line))
		}
		local := fields[0]
		rest := fields[len(fields)-3:]
		tip := rest[0]
		remoteRef := rest[1]
		theirs := rest[2]
		if strings.Trim(tip, "0") == "" {
			continue // a deletion
		}
		commits, err := githooks.CommitsOf(g.Repo).Unpushed(ctx, push.Remote, tip, theirs)
		if err != nil {
			return nil, err
		}
		if local == "HEAD" && g.Actor.Branch != "" {
			local = g.Actor.Branch
		}
		names := []string{strings.TrimPrefix(local, "refs/heads/"), strings.TrimPrefix(remoteRef, "refs/heads/")}
		lost = append(lost, g.lostWork(ledger, names, push.Target, commits)...)
		for _, commit := range commits {
			if !seen[commit.SHA] {
				seen[commit.SHA] = true
				outgoing = append(outgoing, commit)
			}
		}
	}
	edits, err := g.newAudit(ctx, ledger, true).violations(ctx, outgoing)
	return append(lost, edits...), err
}

// Check judges the commits of a range such as "main..HEAD" as [Guard.Push] would,
// for a clone that did not make them. So it goes by when a commit was authored,
// and cannot tell the cherry-pick of an old one from its rebase.
func (g Guard) Check(ctx context.Context, revisions string) ([]Violation, error) {
	commits, err := githooks.CommitsOf(g.Repo).In(ctx, revisions)
	if err != nil {
		return nil, err
	}
	ledger, err := g.Leases.Read(ctx, gitstore.Query{All: true})
	if err != nil {
		return nil, err
	}
	return g.newAudit(ctx, ledger, false).violations(ctx, commits)
}

// lostWork finds the items taken over from the actor that pushing commits, from
// and to the named branches, would publish work on.
func (g Guard) lostWork(ledger *gitstore.Ledger, names []string, target func() string, commits []githooks.Outgoing) []Violation {
	var found []Violation
	for _, record := range ledger.Records() {
		loss := g.loss(record)
		if loss == nil {
			continue
		}
		taken := record.Principal() != ""
		early := func(c githooks.Outgoing) bool { return !c.Authored.After(loss.At) }
		var refused bool
		if slices.Contains(names, loss.Branch) && loss.Branch != target() {
			// The branch is the actor's again once nobody has the item and
			// nothing from before the takeover is left to publish.
			refused = taken || slices.ContainsFunc(commits, early)
		} else {
			refused = taken && slices.ContainsFunc(commits, func(c githooks.Outgoing) bool { return early(c) && g.names(c, record.Item) })
		}
		if refused {
			found = append(found, Violation{Path: record.Path, Holder: loss.By, Superseded: true, Branch: names[0]})
		}
	}
	return found
}

// names reports whether a commit carries the trailer of the item with this key.
func (g Guard) names(commit githooks.Outgoing, item string) bool {
	return slices.ContainsFunc(commit.Items, func(id string) bool { return gitstore.TrailerFor(g.Pages.Key(id)) == gitstore.TrailerFor(item) })
}
