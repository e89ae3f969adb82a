package strays

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/footprints"
	"pullwork/selection"
)

// A Deed is one thing that an agent did outside its worktree.
type Deed struct {
	// ID is that of the first of the items that the agent was working on.
	ID    string    `json:"id"`
	Items []Item    `json:"items"`
	At    time.Time `json:"at"`
	// Tip is where the agent left its branch.
	Tip string `json:"tip,omitempty"`
	// Message is the evidence, in one line. It has no path of this machine's.
	Message string   `json:"message"`
	Files   []string `json:"files,omitempty"`
	// Show is the command line that shows it, and Mend are those that put it right.
	Show string   `json:"show"`
	Mend []string `json:"mend,omitempty"`
	// Commits are those that it put on the target, newest first, and Dropped is the newest that it took off.
	// Local is set if that was this clone's branch, and not the upstream.
	Commits []string `json:"commits,omitempty"`
	Dropped string   `json:"dropped,omitempty"`
	Local   bool     `json:"local,omitempty"`
	// Entry is the stash entry that it applied, and Feedback tells an agent to take that out.
	Entry    string `json:"entry,omitempty"`
	Feedback string `json:"feedback,omitempty"`
	// Copies are those of the files that it overwrote.
	Copies []string `json:"copies,omitempty"`
	// Rejected is set once a person has sent the work back.
	Rejected bool `json:"rejected,omitempty"`
}

// Concerns reports whether the agent was working on one of the items with some keys.
func (d Deed) Concerns(keys ...string) bool { return hasKey(d.Items, keys) }

func hasKey(items []Item, keys []string) bool {
	return slices.ContainsFunc(items, func(item Item) bool { return slices.Contains(keys, item.Key) })
}

// Deeds returns all that no person has approved, oldest first.
func Deeds(repo *gitstore.Repo) (deeds []Deed) {
	all := store{repo}.deeds().All()
	for _, key := range slices.Sorted(maps.Keys(all)) {
		deeds = append(deeds, all[key])
	}
	slices.SortStableFunc(deeds, func(a, b Deed) int { return a.At.Compare(b.At) })
	return deeds
}

// Findings returns those that hold the work on some items, whose branch is at tip. After a person's rejection that is
// only the content of a stash entry. A move of the target that has been undone holds no later work.
// It fails if an attempt that has ended has yet to be judged.
func Findings(ctx context.Context, repo *gitstore.Repo, target gitstore.Target, tip string, keys []string) (findings []selection.Finding, err error) {
	for _, d := range (store{repo}).orphans() {
		if hasKey(d.Items, keys) {
			return nil, errors.New("it is not known yet whether its agent stayed in its worktree")
		}
	}
	for _, deed := range Deeds(repo) {
		if !deed.Concerns(keys...) || tip != deed.Tip && deed.undone(ctx, repo, target) {
			continue
		}
		finding := selection.Finding{Kind: selection.Strayed, Files: append([]string{}, deed.Files...), Message: deed.Message}
		if deed.Entry != "" {
			finding.Files, err = footprints.Carried(ctx, repo, deed.Entry, target.SHA, tip)
			if err != nil {
				return nil, err
			}
		}
		carries := deed.Entry != "" && len(finding.Files) > 0
		if carries && deed.Rejected {
			finding.Message = fmt.Sprintf("its commits still have lines of the stash entry %s, in %s", short(deed.Entry), some(finding.Files))
		}
		if carries || !deed.Rejected {
			findings = append(findings, finding)
		}
	}
	return findings, nil
}

// Reject notes that a person has sent back the work on the item with a key.
func Reject(repo *gitstore.Repo, key string) (err error) {
	table := store{repo}.deeds()
	for name, deed := range table.All() {
		if deed.Concerns(key) {
			deed.Rejected = true
			err = errors.Join(err, table.Put(name, deed))
		}
	}
	return err
}

// Approve notes that a person has had the work on some items land, whatever their agents did.
func Approve(repo *gitstore.Repo, keys []string) {
	table := store{repo}.deeds()
	for name, deed := range table.All() {
		if deed.Concerns(keys...) {
			table.Delete(name)
		}
	}
}

// Stands reports whether what a deed did to the target is so in a commit of it. It is true for other deeds.
func (d Deed) Stands(ctx context.Context, repo *gitstore.Repo, tip string) bool {
	if d.Dropped != "" {
		return !isOn(ctx, repo, tip, d.Dropped)
	}
	return len(d.Commits) == 0 || slices.ContainsFunc(d.Commits, func(commit string) bool {
		if !isOn(ctx, repo, tip, commit) {
			return false
		}
		reverted, _ := footprints.Reverted(ctx, repo, tip, commit) // where git cannot tell, it stands
		return !reverted
	})
}

// undone reports whether the deed was a move of the target, and has been put right.
func (d Deed) undone(ctx context.Context, repo *gitstore.Repo, target gitstore.Target) bool {
	local, err := repo.BranchTip(ctx, target.Branch)
	if err != nil {
		return false
	}
	hasUpstream := target.UpstreamSHA != "" && isOn(ctx, repo, local, target.UpstreamSHA)
	if d.Local || hasUpstream { // a revert need not have been pushed yet
		return !d.Stands(ctx, repo, local)
	}
	return !d.Stands(ctx, repo, target.UpstreamSHA)
}

// Blocks reports whether a push of tip would publish a commit of the deed's.
func (d Deed) Blocks(ctx context.Context, repo *gitstore.Repo, tip, upstream string) bool {
	d.Commits = slices.DeleteFunc(slices.Clone(d.Commits), func(commit string) bool { return isOn(ctx, repo, upstream, commit) })
	return len(d.Commits) > 0 && d.Stands(ctx, repo, tip)
}

// InPush returns the deeds whose commits a push of tip would publish, even those of agents that are still at work.
func InPush(ctx context.Context, ws *workspace.Workspace, tip, upstream string) (deeds []Deed, err error) {
	s := store{ws.Repo}
	// In this order, an attempt that is judged meanwhile shows in one of the two.
	for _, d := range s.allDossiers() {
		if d.Judged {
			continue
		}
		if err := s.readTrace(d); err != nil {
			return nil, err
		}
		found, err := (&judgement{store: s, dossier: d, ws: ws}).moveDeeds(ctx)
		if err != nil {
			return nil, err
		}
		for _, deed := range found {
			deed.ID = d.ID
			deed.Items = d.Items
			deeds = append(deeds, deed)
		}
	}
	deeds = append(deeds, Deeds(ws.Repo)...)
	return slices.DeleteFunc(deeds, func(d Deed) bool { return !d.Blocks(ctx, ws.Repo, tip, upstream) }), nil
}
