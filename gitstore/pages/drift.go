package pages

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/objects"
)

// Drift is what happened on the target after a plan's base.
type Drift struct {
	// Base is the full SHA that was really compared.
	Base string
	// Commits is `git rev-list --count Base..tip`.
	Commits int
	// Files are the paths that differ, in order, less the board's and those in
	// .kiwi/. Callers share the slice and must not change it.
	Files []string
	// Rebased means that the base was lost, so that Base is the target's commit
	// that brought the stamp in.
	Rebased bool
	// Unknown, unless empty, says why this clone cannot tell.
	Unknown string
}

// driftKey has a page only for a lost base, where the answer depends on it.
type driftKey struct{ base, tip, page string }

// Drift compares a page's planned base, as the page spells it, with tip.
//
// A base that this clone has is compared as it is, even if the target was
// rewritten and no longer descends from it. That shows what a rebase brought in
// underneath the plan, which the commit that holds the stamp would hide. Only a
// base that is gone is replaced by that commit.
func (h *History) Drift(ctx context.Context, base, tip, pagePath string) Drift {
	written := strings.TrimSpace(base)
	base = strings.ToLower(written)
	switch {
	case !objects.IsAbbreviation(base):
		return Drift{Unknown: fmt.Sprintf("the planned base %.64q is not a commit's SHA", written)}
	case tip == "":
		return Drift{Unknown: gitstore.ErrNoCommits.Error()}
	}
	drift := h.driftOnce(driftKey{base, tip, ""}, func() (Drift, error) {
		if err := h.store.Pin(ctx, &tip); err != nil {
			return Drift{}, err
		}
		return h.measure(ctx, base, tip)
	})
	if drift.Base != "" || drift.Unknown != "" {
		return drift
	}
	return h.driftOnce(driftKey{base, tip, "/" + pagePath}, func() (Drift, error) { return h.measureLost(ctx, base, tip, pagePath) })
}

func (h *History) driftOnce(key driftKey, measure func() (Drift, error)) Drift {
	drift, ok := h.drifts[key]
	if ok {
		return drift
	}
	drift, err := measure()
	if errors.Is(err, objects.ErrCutOff) {
		drift = Drift{Unknown: fmt.Sprintf("this shallow clone lacks the history since %.7s; `git fetch --unshallow` gets it", key.base)}
	} else if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		drift = Drift{Unknown: fmt.Sprintf("cannot compare the planned base %.7s with the target: %s", key.base, cause)}
	}
	h.drifts[key] = drift
	return drift
}

// measure returns a zero Drift for a base that the clone lacks.
func (h *History) measure(ctx context.Context, base, tip string) (Drift, error) {
	if base == tip {
		return Drift{Base: tip}, nil
	}
	// Which commit the digits name, if any, changes as objects come and go.
	stock, ok := h.store.Stock(base)
	if !ok {
		var err error
		stock, err = h.resolveBase(ctx, base, tip)
		if err != nil {
			return Drift{}, err
		}
	}
	answer, err := h.cache.Remember(h.scope.key("drift", base, tip, stock), func(w *cache.Writer) error {
		sha, err := h.resolveBase(ctx, base, tip)
		switch {
		case err != nil:
			return err
		case sha == "" && h.store.Shallow():
			return objects.ErrCutOff
		case sha == "":
			return nil
		}
		commits, paths, err := h.store.Compare(ctx, sha, tip, h.dialect.Dir())
		w.String(sha)
		w.Int(commits)
		w.Strings(h.codeOnly(paths))
		return err
	})
	if err != nil {
		return Drift{}, err
	}
	return Drift{Base: answer.Text(), Commits: answer.Int(), Files: answer.Strings()}, nil
}

// resolveBase returns the commit that the digits name, or "". A short SHA that
// has since become ambiguous means the commit on the target.
func (h *History) resolveBase(ctx context.Context, base, tip string) (string, error) {
	commits, err := h.store.Commits(ctx, base, tip)
	if err != nil || len(commits) == 0 {
		return "", err
	} else if len(commits) == 1 {
		return commits[0], nil
	}
	var onTarget []string
	for _, commit := range commits {
		if fork, err := h.graph.MergeBase(ctx, commit, tip); err != nil {
			return "", err
		} else if fork == commit {
			onTarget = append(onTarget, commit)
		}
	}
	if len(onTarget) != 1 {
		return "", fmt.Errorf("%d commits start with those digits", len(commits))
	}
	return onTarget[0], nil
}

func (h *History) measureLost(ctx context.Context, base, tip, pagePath string) (Drift, error) {
	if err := h.store.Pin(ctx, &tip); err != nil {
		return Drift{}, err
	}
	stamped, err := h.firstStamped(ctx, tip, pagePath, base)
	if err != nil {
		return Drift{}, err
	} else if stamped.commit == "" {
		return Drift{}, errors.New("this clone has no such commit, and no page on the target branch names it")
	}
	drift := h.Drift(ctx, stamped.commit, tip, pagePath)
	drift.Rebased = drift.Unknown == ""
	return drift, nil
}

// Stamped returns a page as it was first committed with a planned base, on the
// first-parent line of tip.
func (h *History) Stamped(ctx context.Context, tip, path, baseSHA string) (data []byte, found bool, err error) {
	if err := h.store.Pin(ctx, &tip); err != nil {
		return nil, false, err
	}
	stamped, err := h.firstStamped(ctx, tip, path, strings.ToLower(strings.TrimSpace(baseSHA)))
	if err != nil || stamped.commit == "" {
		return nil, false, err
	}
	data, err = h.trees.content(ctx, stamped.after)
	return data, err == nil, err
}

// firstStamped returns the edit that began the page's latest run of versions
// with this stamp, or a zero one.
func (h *History) firstStamped(ctx context.Context, tip, path, base string) (first edit, err error) {
	log, err := h.logs.wholeLog(ctx, tip)
	if err != nil {
		return first, err
	}
	edits, pages, err := h.versionsIn(ctx, log, path)
	for i, page := range pages {
		if page.Problem != nil {
			continue
		}
		stamp := strings.ToLower(page.Item.BaseSHA)
		if sameCommit(stamp, base) {
			first = edits[i]
		} else if first.commit != "" {
			break
		}
	}
	return first, err
}

// sameCommit reports whether two SHAs, either of which may be short, can name one commit.
func sameCommit(a, b string) bool {
	if !objects.IsAbbreviation(a) || !objects.IsAbbreviation(b) {
		return false
	}
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}
