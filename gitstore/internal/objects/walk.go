package objects

import (
	"container/heap"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// errUnsure sends a question to git, whose own answer is the definition.
var errUnsure = errors.New("the commit dates do not determine the range")

type commit struct {
	id, tree plumbing.Hash
	parents  []plumbing.Hash
	time     int64
}

func (s *Store) commit(id plumbing.Hash) (*commit, error) {
	if c, ok := s.commits[id]; ok {
		return c, nil
	}
	encoded, err := s.storage.EncodedObject(plumbing.CommitObject, id)
	if err != nil {
		return nil, err
	}
	var decoded object.Commit
	if err := decoded.Decode(encoded); err != nil {
		return nil, err
	}
	c := &commit{id: id, tree: decoded.TreeHash, parents: decoded.ParentHashes, time: decoded.Committer.When.Unix()}
	s.commits[id] = c
	return c, nil
}

// slop is how many commits git looks at after the dates say that it could stop.
const slop = 5

// walk returns the commits of base..tip. It goes back from both ends,
// newest first, until no commit of the base's side can reach one that was counted.
func (s *Store) walk(ctx context.Context, base, tip plumbing.Hash) ([]*visit, error) {
	return s.walkAtMost(ctx, base, tip, math.MaxInt)
}

// walkAtMost is walk, unless that would read more than limit commits.
func (s *Store) walkAtMost(ctx context.Context, base, tip plumbing.Hash, limit int) ([]*visit, error) {
	w := rangeWalk{store: s, seen: map[plumbing.Hash]*visit{}}
	if err := errors.Join(w.reach(base, true, nil), w.reach(tip, false, nil)); err != nil {
		return nil, err
	}
	var counted []*visit
	spare := slop
	checked := false
	for len(w.queue) > 0 && spare > 0 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(w.seen) > limit {
			return nil, errUnsure
		}
		v := heap.Pop(&w.queue).(*visit)
		v.walked = true
		if !v.old {
			w.pending--
			counted = append(counted, v)
		}
		for _, parent := range v.parents {
			if err := w.reach(parent, v.old, v.commit); err != nil {
				return nil, err
			}
		}
		if w.pending > 0 || len(w.queue) == 0 {
			continue
		}
		// Without this proof, a history made within one second is walked to its root.
		if !checked && w.allDescendFrom(base, counted) {
			break
		}
		checked = true
		if w.queue[0].time < counted[len(counted)-1].time {
			spare--
		}
	}
	return slices.DeleteFunc(counted, func(v *visit) bool { return v.old }), nil
}

type rangeWalk struct {
	store   *Store
	seen    map[plumbing.Hash]*visit
	queue   newestFirst
	pending int // queued commits that are not old
}

type visit struct {
	*commit
	order  int
	old    bool // the base, or an ancestor of it
	walked bool
}

func (w *rangeWalk) reach(id plumbing.Hash, old bool, child *commit) error {
	v := w.seen[id]
	if v == nil {
		c, err := w.store.commit(id)
		if err != nil {
			return err
		}
		v = &visit{commit: c, order: len(w.seen)}
		w.seen[id] = v
		heap.Push(&w.queue, v)
		w.pending++
	}
	if child != nil && v.time > child.time {
		return errUnsure
	}
	if old {
		w.markOld(v)
	}
	return nil
}

func (w *rangeWalk) markOld(start *visit) {
	for stack := []*visit{start}; len(stack) > 0; {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if v.old {
			continue
		}
		v.old = true
		if !v.walked {
			w.pending--
			continue
		}
		for _, parent := range v.parents {
			stack = append(stack, w.seen[parent])
		}
	}
}

// allDescendFrom reports whether each counted commit has the base or another
// counted commit for a parent. Then none is an ancestor of the base.
func (w *rangeWalk) allDescendFrom(base plumbing.Hash, counted []*visit) bool {
	return !slices.ContainsFunc(counted, func(v *visit) bool {
		return !v.old && !slices.ContainsFunc(v.parents, func(p plumbing.Hash) bool { return p == base || !w.seen[p].old })
	})
}

type newestFirst []*visit

func (q newestFirst) Len() int      { return len(q) }
func (q newestFirst) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q newestFirst) Less(i, j int) bool {
	return q[i].time > q[j].time || q[i].time == q[j].time && q[i].order < q[j].order
}
func (q *newestFirst) Push(v any) { *q = append(*q, v.(*visit)) }
func (q *newestFirst) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
