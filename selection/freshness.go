package selection

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Classification says whether a plan still fits the code.
type Classification string

// The classifications. A plan has the first that fits.
const (
	NotVerified Classification = "not_verified"
	Fresh       Classification = "fresh"
	Stale       Classification = "stale"
	Drifted     Classification = "drifted"
)

// Thresholds are the configured limits past which a plan is stale.
type Thresholds struct {
	// Contracts are files, folders and globs that every plan relies on.
	Contracts []string
	// Days and Commits are off at zero.
	Days, Commits int
}

// A Plan is a page's stamp and what happened on the target after it.
type Plan struct {
	Base      string // empty for a page with no stamp
	PlannedAt time.Time
	Scope     []string

	// Unknown says why the repository cannot compare the base with the target.
	Unknown string
	// Rebased means that the base was lost, and a later commit stands in for it.
	Rebased bool
	Commits int
	Changed []string // sorted

	// ByBlockers returns those of files that only the item's own blockers
	// changed. It may be nil, and is called only when the answer matters.
	ByBlockers func(files []string) []string
	// BySiblings returns those of files that only the board's items changed, and whether
	// this item is among them, as after it was reopened. It is nil unless their changes are
	// accepted, and a changed contract is stale all the same.
	BySiblings func(files []string) (only []string, itself bool)
}

// Freshness is the verdict on a plan.
type Freshness struct {
	Classification Classification
	// Why is the deciding fact, in words.
	Why string
	// AgeDays is nil for a plan with no date.
	AgeDays *int
	// Intersections are the changed files in the plan's scope, and Contracts
	// those under a contract.
	Intersections, Contracts []string
	// Siblings are the intersections that other items changed, and not only blockers.
	Siblings []string

	// expected are those of either that blockers changed.
	expected []string
}

// Judge classifies a plan at now.
func (t Thresholds) Judge(plan Plan, now time.Time) Freshness {
	var f Freshness
	if !plan.PlannedAt.IsZero() {
		f.AgeDays = new(max(0, int(now.Sub(plan.PlannedAt)/(24*time.Hour))))
	}
	verdict := func(c Classification, why string) Freshness {
		f.Classification = c
		f.Why = why
		return f
	}
	switch {
	case plan.Base == "":
		return verdict(NotVerified, "the page does not say which commit it was planned at")
	case plan.Unknown != "":
		return verdict(NotVerified, plan.Unknown)
	case len(plan.Changed) == 0 && plan.Rebased:
		return verdict(Drifted, "the commit that it was planned at is gone, and nothing has changed since the page named it")
	case len(plan.Changed) == 0:
		return verdict(Fresh, "no file changed since "+abbreviate(plan.Base))
	}

	f.Intersections = Intersect(plan.Scope, plan.Changed)
	f.Contracts = Intersect(t.Contracts, plan.Changed)
	relied := slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.Intersections, f.Contracts))))
	if len(relied) > 0 && plan.ByBlockers != nil {
		f.expected = slices.Sorted(slices.Values(plan.ByBlockers(relied)))
	}
	surprises := slices.DeleteFunc(relied, func(file string) bool { return has(f.expected, file) })
	siblings := "other items of the board"
	if len(surprises) > 0 && plan.BySiblings != nil {
		only, itself := plan.BySiblings(surprises)
		if itself {
			siblings = "the board's items, with its own earlier work,"
		}
		f.Siblings = slices.DeleteFunc(slices.Sorted(slices.Values(only)), func(file string) bool { return has(f.Contracts, file) })
		surprises = slices.DeleteFunc(surprises, func(file string) bool { return has(f.Siblings, file) })
	}
	since := countOf(plan.Commits, "commit") + " since " + abbreviate(plan.Base)
	switch {
	case len(surprises) > 0:
		return verdict(Stale, someOf(surprises)+" changed")
	case t.Days > 0 && f.AgeDays != nil && *f.AgeDays >= t.Days:
		return verdict(Stale, "the plan is "+countOf(*f.AgeDays, "day")+" old")
	case t.Commits > 0 && plan.Commits >= t.Commits:
		return verdict(Stale, since)
	case len(f.Siblings) > 0:
		return verdict(Drifted, since+"; only "+siblings+" changed "+someOf(f.Siblings))
	case len(f.expected) > 0:
		return verdict(Drifted, since+"; only its own blockers changed "+someOf(f.expected))
	default:
		return verdict(Drifted, since+", none in its scope")
	}
}

// Acceptance holds the reasons, where there are any, for accepting a gap.
type Acceptance struct {
	// Any is the caller's own, for this pass.
	Any string
	// Drifted and MissingBase are standing ones, from config.
	Drifted, MissingBase string
}

// Allows reports whether a plan may be offered, and the reason for accepting
// its gap if it has one. stamped says whether its page has a planned base.
func (a Acceptance) Allows(c Classification, stamped bool) (reason string, ok bool) {
	switch {
	case c == Fresh:
		return "", true
	case c == Stale:
		return "", false
	case a.Any != "":
		reason = a.Any
	case c == Drifted:
		reason = a.Drifted
	case !stamped:
		reason = a.MissingBase
	}
	return reason, reason != ""
}

func has(sorted []string, file string) bool {
	_, found := slices.BinarySearch(sorted, file)
	return found
}

func abbreviate(sha string) string { return sha[:min(len(sha), 7)] }

func countOf(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func someOf(files []string) string {
	const shown = 2
	if len(files) <= shown {
		return strings.Join(files, " and ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(files[:shown], ", "), len(files)-shown)
}
