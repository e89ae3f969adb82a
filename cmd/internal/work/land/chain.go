package land

import (
	"slices"

	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/stack"
	"pullwork/cmd/internal/work/station"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// A link is work merged onto the target, or onto the link before it.
type link struct {
	*queue.Work
	onto, commit, tree string
	// verify are the commands that its items' pages ask for.
	verify []station.Verification
}

// chain merges the queue in order. Work is returned only for a conflict with the target
// itself. What conflicts with a link waits for the next round, since that may not land.
func (r *round) chain(works []*queue.Work) (chain []link, err error) {
	if len(works) == 0 {
		return nil, nil
	}
	var where string
	var edited []string
	if !r.commands.Push { // after a push the worktree may stay behind, so nothing is in the way
		where, edited, err = r.local.edits()
		if err != nil {
			return nil, err
		}
	}
	onto := r.v.Target.SHA
	for _, w := range works {
		if below := lacking(chain, w); below != nil {
			r.results.PutWork(w, *queue.WaitsFor(below))
			continue
		}
		l, conflicts, err := r.merge(onto, w)
		switch {
		case err != nil:
			return nil, err
		case l == nil && (len(chain) == 0 || r.req.DryRun):
			if err := r.back.ReturnConflict(w, onto, conflicts); err != nil {
				return nil, err
			}
			continue
		case l == nil:
			continue
		}
		changed, err := r.git.Changed(r.ctx, onto, l.commit)
		if err != nil {
			return nil, err
		}
		if e := r.local.blockedIn(where, *l, changed, edited); e != nil {
			r.results.PutWork(w, *e)
			continue
		}
		chain = append(chain, *l)
		onto = l.commit
	}
	return chain, nil
}

// lacking returns some work beneath w that is not in a chain, or nil.
func lacking(chain []link, w *queue.Work) *queue.Work {
	for _, below := range w.Beneath {
		if !slices.ContainsFunc(chain, func(l link) bool { return l.Work == below }) {
			return below
		}
	}
	return nil
}

// merge makes the commit that lands w on onto, or returns the files that conflict.
func (r *round) merge(onto string, w *queue.Work) (*link, []string, error) {
	into, err := stack.Onto(r.v, w, onto)
	if err != nil {
		return nil, nil, err
	}
	tree, conflicts, err := r.git.Merge(r.ctx, into, w.Tip, progress.PageMerger(r.ctx, r.ws))
	if err != nil || len(conflicts) > 0 {
		return nil, conflicts, err
	}
	tree, err = r.acceptReviews(tree, w)
	if err != nil {
		return nil, nil, err
	}
	message, err := r.commitMessage(w)
	if err != nil {
		return nil, nil, err
	}
	draft := landing.Draft{Tree: tree, Parents: []string{onto, w.Tip}, Message: message, At: r.ws.Now()}
	if r.squashes() {
		draft.Parents = draft.Parents[:1]
		draft.AuthorOf = w.Tip
	}
	commit, err := r.commit(draft)
	if err != nil {
		return nil, nil, err
	}
	verify, err := r.verifications(w)
	if err != nil {
		return nil, nil, err
	}
	return &link{Work: w, onto: onto, commit: commit, tree: tree, verify: verify}, nil, nil
}

func (r *round) commit(draft landing.Draft) (string, error) {
	commit, err := r.git.CommitTree(r.ctx, draft)
	if landing.NoRoom(err) {
		return "", notFollowed(err)
	}
	if err != nil {
		return "", commitFailed(err)
	}
	return commit, nil
}

// acceptReviews marks done the pages in review, since to land one is to accept it.
func (r *round) acceptReviews(tree string, w *queue.Work) (string, error) {
	files, ok := r.ws.Board.(board.Files)
	if !ok || r.v.Listing.Ignored {
		return tree, nil
	}
	pages := map[string][]byte{}
	for _, it := range w.Items {
		if !it.Merge.Status.InReview() {
			continue
		}
		path := it.Record.Path
		text, err := r.git.File(r.ctx, tree, path)
		if err != nil {
			return "", err
		}
		if text == nil {
			continue
		}
		pages[path], err = board.SetStatus(selection.Done).Apply(files.Dialect(), path, text)
		if err != nil {
			return "", err
		}
	}
	if len(pages) == 0 {
		return tree, nil
	}
	return r.git.Replace(r.ctx, tree, pages)
}
