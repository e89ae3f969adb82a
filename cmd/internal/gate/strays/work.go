package strays

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/cmd/internal/gate/blame"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/changes"
	"pullwork/gitstore/footprints"
	"pullwork/gitstore/state"
)

// isOfBoard reports whether a file is a page, or the tool's own.
func isOfBoard(ws *workspace.Workspace, file string) bool {
	return ws.Board.IsPage(file) || strings.HasPrefix(file, state.LinksFolder+"/")
}

// work returns what the attempt has committed, if it has finished its items.
func (j *judgement) work(ctx context.Context) (work blame.Work, err error) {
	var query gitstore.Query
	for _, item := range j.Items {
		query.Add(item.Path, item.Key)
	}
	ledger, err := j.ws.LocalLeases.Read(ctx, query)
	if err != nil {
		return work, err
	}
	committed, err := j.committed(ctx)
	if err != nil {
		return work, err
	}
	for _, item := range j.Items {
		record := ledger.Find(gitstore.Key{Path: item.Path, Item: item.Key})
		if record == nil {
			continue
		}
		byPage := record.Lease != nil && slices.Contains(committed, item.Path)
		if record.Merge != nil || byPage {
			work.Finished = true
			work.Explained = work.Explained || record.Submission.Explanation != ""
			for _, entry := range item.Scope {
				work.Scope = append(work.Scope, strings.TrimPrefix(path.Clean(entry), "/"))
			}
		}
	}
	if work.Finished {
		work.Files = slices.DeleteFunc(committed, func(file string) bool { return isOfBoard(j.ws, file) })
	}
	return work, nil
}

// committed returns the files that the attempt's branch changes, sorted. What the agent put on the target itself counts too.
func (j *judgement) committed(ctx context.Context) (paths []string, err error) {
	tip, err := j.repo.BranchTip(ctx, j.Branch)
	if err != nil || tip == "" {
		return nil, err
	}
	target, err := j.ws.CommittedTarget(ctx)
	if err != nil {
		return nil, err
	}
	fork, err := j.repo.MergeBase(ctx, target.SHA, tip)
	if err != nil || fork == "" {
		return nil, err
	}
	if fork == tip {
		fork = j.TargetSHA
	}
	files, err := changes.In(j.repo).Between(ctx, fork, tip)
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths, err
}

// addUncommitted counts what the agent forgot to commit as its work too.
func (j *judgement) addUncommitted(ctx context.Context, work *blame.Work) {
	if !work.Finished {
		return
	}
	dirty, _ := j.repo.Dirty(ctx, j.Worktree) // the worktree may have gone
	dirty = slices.DeleteFunc(dirty, func(file string) bool { return isOfBoard(j.ws, file) })
	work.Files = slices.Compact(slices.Sorted(slices.Values(append(dirty, work.Files...))))
}

// twins returns the files of the work that the checkout has, uncommitted, with the same content.
func (j *judgement) twins(work blame.Work, seen *survey) []string {
	return slices.DeleteFunc(slices.Clone(work.Files), func(file string) bool {
		return !j.workHas(footprints.Name(file), seen.Files[footprints.Name(file)].Copy)
	})
}

// workHas reports whether a file of the agent's worktree has the content of a copy.
func (j *judgement) workHas(file footprints.Name, name string) bool {
	own := footprints.Stat(j.Worktree, file)
	if name == "" || !own.Mode.IsRegular() || own.Size > largestCopy {
		return false
	}
	content, err := os.ReadFile(filepath.Join(j.Worktree, string(file)))
	return err == nil && nameOf(content) == name
}
