package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"pullwork/cmd/internal/gate/ignored"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/leftover"
	"pullwork/selection"
)

// A Workplace is a branch that a pass made, its worktree, or both.
type Workplace struct {
	ID       string `json:"id,omitempty"`
	Branch   string `json:"branch,omitempty"`
	Worktree string `json:"worktree,omitempty"`
	// Reason and Message say why it was kept.
	Reason  api.Reason `json:"reason,omitempty"`
	Message string     `json:"message,omitempty"`

	tree gitstore.Worktree
	// landed is a commit of the branch that the target is known to have the work of.
	landed string
	// recycle keeps a job's worktree for its next item.
	recycle bool
	// rescued says where the source that git ignored there was copied to.
	rescued string
}

// Pruned is the answer to a pruning.
type Pruned struct {
	Removed []Workplace `json:"removed"`
	Kept    []Workplace `json:"kept"`
	DryRun  bool        `json:"dry_run,omitempty"`
}

// Prune removes the worktrees and branches that passes made and that hold
// nothing which the target lacks. Whatever it cannot be sure of, it keeps.
func Prune(ctx context.Context, ws *workspace.Workspace, dryRun bool) (*Pruned, error) {
	spares, err := RemoveSpares(ctx, ws, dryRun)
	if err != nil {
		return nil, err
	}
	stations, err := removeSpareStations(ws, dryRun)
	if err != nil {
		return nil, err
	}
	result, err := prune(ctx, ws, dryRun, func(*Workplace) bool { return true })
	if result != nil {
		result.add(spares)
		result.add(stations)
	}
	return result, err
}

func (p *Pruned) add(places []Workplace) {
	for _, place := range places {
		if place.Reason == "" {
			p.Removed = append(p.Removed, place)
		} else {
			p.Kept = append(p.Kept, place)
		}
	}
}

// PruneBranches is [Prune] for the named branches and their worktrees alone. One
// that no pass made is in neither list of the answer.
func PruneBranches(ctx context.Context, ws *workspace.Workspace, branches ...string) (*Pruned, error) {
	return prune(ctx, ws, false, func(place *Workplace) bool { return place.Branch != "" && slices.Contains(branches, place.Branch) })
}

// PruneLanded is [PruneBranches] for branches that were landed at the given commits. git
// cannot always tell that of a squash.
func PruneLanded(ctx context.Context, ws *workspace.Workspace, tips map[string]string) (*Pruned, error) {
	return prune(ctx, ws, false, func(place *Workplace) bool {
		place.landed = tips[place.Branch]
		return place.landed != ""
	})
}

func prune(ctx context.Context, ws *workspace.Workspace, dryRun bool, wanted func(*Workplace) bool) (*Pruned, error) {
	// A pass claims before it makes a worktree, so in this order a new one is
	// never seen without its lease.
	made := madeBranches(ws).All()
	places, err := workplaces(ctx, ws, made)
	if err != nil {
		return nil, err
	}
	v, err := backlog.ReadEvenWithoutBoard(ctx, ws)
	if err != nil {
		return nil, err
	}
	leases := leasesByPlace(v)
	awaited := emptyButAwaited(v)
	var chosen []Workplace
	for _, place := range places {
		if wanted(&place) {
			chosen = append(chosen, place)
		}
	}
	var running errgroup.Group
	running.SetLimit(prunedAtOnce)
	if nested(chosen) {
		running.SetLimit(1)
	}
	for at := range chosen {
		place := &chosen[at]
		if record := cmp.Or(leases[place.Worktree], leases[place.Branch]); record != nil {
			place.Reason = api.ReasonLeased
			place.Message = api.DescribeLease(record, v.Now)
			continue
		}
		if id := awaited[place.Branch]; id != "" {
			place.Reason = api.ReasonUnmerged
			place.Message = id + " was finished on it, and has yet to land"
			continue
		}
		running.Go(func() error {
			if err := pruneOne(v, place, dryRun); err != nil {
				place.Reason = reasonToKeep(err)
				place.Message = err.Error()
			}
			return nil
		})
	}
	_ = running.Wait() // none returns an error
	result := &Pruned{Removed: []Workplace{}, Kept: []Workplace{}, DryRun: dryRun}
	result.add(chosen)
	for _, place := range chosen {
		if place.rescued != "" {
			ws.Announce("warning", place.rescued)
		}
	}
	if !dryRun {
		for _, place := range result.Kept {
			if place.landed != "" {
				noteKept(ws, place)
			}
		}
		forgetGone(v, made, leases)
	}
	return result, ctx.Err()
}

// prunedAtOnce is how many places are examined and deleted side by side.
const prunedAtOnce = 4

// nested reports whether one worktree lies inside another, whose fate then depends on it.
func nested(places []Workplace) bool {
	return slices.ContainsFunc(places, func(outer Workplace) bool {
		inside := outer.Worktree + string(filepath.Separator)
		return outer.Worktree != "" && slices.ContainsFunc(places, func(inner Workplace) bool { return strings.HasPrefix(inner.Worktree, inside) })
	})
}

func reasonToKeep(err error) api.Reason {
	found, ok := errors.AsType[*leftover.Error](err)
	switch {
	case !ok:
		return api.ReasonNotVerified
	case found.Kind == leftover.InUse:
		return api.ReasonWorktreeInUse
	case found.Kind == leftover.Unpushed:
		return api.ReasonUnpushed
	}
	return api.ReasonDirty
}

// workplaces finds what passes made. A name alone proves nothing: a worktree must
// also be a job's or bound to an actor, and a branch without one must be on record.
func workplaces(ctx context.Context, ws *workspace.Workspace, made map[string]madeBranch) ([]Workplace, error) {
	trees, err := ws.Repo.Worktrees(ctx)
	if err != nil {
		return nil, err
	}
	branchIn := map[string]string{}
	for branch, m := range made {
		branchIn[m.Worktree] = branch
	}
	var places []Workplace
	loose := maps.Clone(made)
	for _, tree := range trees {
		delete(loose, tree.Branch)
		branch, recorded := branchIn[tree.Path]
		if made[tree.Branch].Worktree == tree.Path {
			branch = tree.Branch // of several that have been in a folder of this name
		}
		job, ofJob := progress.JobTreeAt(ws.Repo, tree.Path)
		if tree.Main || job.Spare(tree) || !provesMade(tree, recorded, ofJob) {
			continue
		}
		place := Workplace{ID: made[branch].ID, Worktree: tree.Path, tree: tree}
		if !recorded || tree.Branch == branch {
			place.Branch = tree.Branch // any other is one that the user switched to
		}
		places = append(places, place)
	}
	branches, err := ws.Repo.Branches(ctx, "agent")
	for _, branch := range branches {
		if m, ok := loose[branch.Branch]; ok {
			places = append(places, Workplace{ID: m.ID, Branch: branch.Branch, tree: branch})
		}
	}
	slices.SortFunc(places, func(a, b Workplace) int {
		return cmp.Or(strings.Compare(a.Branch, b.Branch), strings.Compare(a.Worktree, b.Worktree))
	})
	return places, err
}

// provesMade reports whether a linked worktree is known to be one that a pass made.
// recorded says that its path is in the table of made branches.
func provesMade(tree gitstore.Worktree, recorded, ofJob bool) bool {
	if tree.Missing {
		return recorded
	}
	if recorded && ofJob {
		return true
	}
	actor := workspace.BoundActor(tree.Path)
	return actor != "" && (recorded || namedByPass(actor, tree.Branch, tree.Path))
}

// leasesByPlace indexes, by worktree and by branch, the leases whose holders may still be at work.
func leasesByPlace(v *backlog.View) map[string]*selection.Record {
	leases := map[string]*selection.Record{}
	for _, record := range v.Ledger.Records() {
		if !mayBeAtWork(v, record) {
			continue
		}
		leases[record.Lease.Branch] = record
		// A holder may work in a worktree or a clone that lies inside another.
		for folder := record.Lease.Worktree; filepath.IsAbs(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			leases[folder] = record
		}
	}
	delete(leases, "")
	return leases
}

// emptyButAwaited returns, by branch, the items that wait for a landing though their branch has nothing to merge.
func emptyButAwaited(v *backlog.View) map[string]string {
	ids := map[string]string{}
	for _, record := range v.Ledger.Records() {
		if record.Merge == nil || !record.Merge.OwesWork || v.Unlanded(record) == nil {
			continue
		}
		if at := v.Inspector.Locate(record.Merge.Holder); v.Inspector.WorkAt(at) == "" {
			ids[record.Merge.Branch] = record.ID
		}
	}
	return ids
}

// mayBeAtWork reports whether a record has a live lease, or a lapsed one on an item that is still open.
func mayBeAtWork(v *backlog.View, record *selection.Record) bool {
	lease := record.Lease
	if lease.Live(v.Now) {
		return true
	}
	lapsed := lease != nil && !lease.GivenUp
	return lapsed && record.Item != "" && !v.StateOf(record).Over()
}

// rescueSource copies the source that git ignores in a worktree, which would go with it.
func (place *Workplace) rescueSource(ctx context.Context, ws *workspace.Workspace) (err error) {
	name := fmt.Sprintf("%s-%.8s", shortSlug(cmp.Or(place.ID, place.tree.Branch)), place.tree.Head)
	place.rescued, err = ignored.Rescue(ctx, ws, place.tree.Path, name)
	return err
}

// pruneOne removes a place, or gives it the reason to keep it.
func pruneOne(v *backlog.View, place *Workplace, dryRun bool) error {
	tree := place.tree
	onDisk := tree.Path != "" && !tree.Missing
	keep := func(reason api.Reason, message string) error {
		place.Reason = reason
		place.Message = message
		return nil
	}
	switch {
	case tree.Path == v.WS.Repo.Root:
		return keep(api.ReasonCurrent, "you are in it")
	case tree.Branch == "":
		return keep(api.ReasonDetached, "it is on no branch, as during a rebase")
	case tree.Branch == v.Target.Branch:
		return keep(api.ReasonCurrent, "it has the target checked out")
	case tree.MovedFrom != "":
		return keep(api.ReasonNotVerified, "it was moved without git; run `git worktree repair` in it")
	case tree.Path != "" && v.WS.Repo.WorktreeLocked(tree.Path):
		return keep(api.ReasonLocked, "it is locked; see `git worktree unlock`")
	case onDisk && !workspace.Writable(tree.Path):
		return keep(api.ReasonNotVerified, "you cannot write to it, so its owner has to prune it")
	}
	var unmerged bool
	var err error
	if place.landed == "" || tree.Head != place.landed {
		unmerged, err = v.WS.Repo.Unmerged(v.Ctx, tree.Head, v.Target.SHA)
	}
	if err == nil && !unmerged && tree.Path != "" {
		err = leftover.Check(v.Ctx, v.WS.Repo.CommonDir, tree.Path)
	}
	// That check finds uncommitted changes too, but they are the reason to give first.
	if onDisk && (err != nil || unmerged) {
		dirty, err := v.WS.Repo.Dirty(v.Ctx, tree.Path)
		if err != nil {
			return err
		}
		if len(dirty) > 0 {
			return keep(api.ReasonDirty, "it has uncommitted changes in "+plain.Some(dirty, 2))
		}
	}
	if unmerged {
		return keep(api.ReasonUnmerged, "it has work that "+v.Target.Ref+" lacks")
	}
	if dryRun || err != nil {
		return err
	}
	if err := place.rescueSource(v.Ctx, v.WS); err != nil {
		return err
	}
	if err := clearAway(v.Ctx, v.WS, place); err != nil {
		return err
	}
	// With its worktree gone the branch cannot move, so this look at it is final.
	tip, err := v.WS.Repo.BranchTip(v.Ctx, tree.Branch)
	if err != nil {
		return err
	}
	if tip != tree.Head {
		return keep(api.ReasonUnmerged, "it has just gained a commit")
	}
	if err := v.WS.Repo.RemoveWorktree(v.Ctx, "", place.Branch); err != nil || !place.recycle {
		return err
	}
	madeBranches(v.WS).Delete(place.Branch) // its folder may live on
	return nil
}
