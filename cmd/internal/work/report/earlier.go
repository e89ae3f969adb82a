package report

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/land"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/patch"
)

// A Fate is what has become of an item since a landing whose code is still on the target.
type Fate string

// The fates. An item that is still closed by that landing has none.
const (
	PageGone    Fate = "page_gone"
	Reopened    Fate = "reopened"
	LandedAgain Fate = "landed_again"
)

// unlisted returns the commits that name an item, have not been taken back, and are not what
// Landed has for it. Otherwise an edit of a page would hide a landing, and its findings too.
func (r *Report) unlisted(v *backlog.View) (found []Landed) {
	latest := map[string]string{}
	for _, landed := range r.Landed {
		latest[v.WS.Board.Key(landed.ID)] = landed.Commit
	}
	standing, _ := namings(v, r.commits)
	for _, named := range standing {
		commit := r.commits[named.at]
		listedAs, listed := latest[v.WS.Board.Key(named.id)]
		if listedAs != commit.SHA && !isReverted(commit, r.commits[:named.at]) {
			found = append(found, earlierLanding(v, named.id, commit, listed))
		}
	}
	return found
}

func earlierLanding(v *backlog.View, id string, commit landing.Commit, landedAgain bool) Landed {
	landed := Landed{ID: id, Commit: commit.SHA, At: commit.At, Files: []string{}, Fate: PageGone}
	_, landed.Title, _ = strings.Cut(commit.Subject, ": ")
	items := v.Graph.WithID(id)
	if len(items) == 0 {
		return landed
	}
	page := v.Page(items[0])
	landed.Title = page.Item.Title
	landed.Path = page.Path
	landed.Fate = Reopened
	if landedAgain {
		landed.Fate = LandedAgain
	}
	return landed
}

// isReverted reports whether one of the later commits is what `git revert` makes of a commit.
func isReverted(commit landing.Commit, later []landing.Commit) bool {
	return slices.ContainsFunc(later, func(c landing.Commit) bool { return c.Subject == `Revert "`+commit.Subject+`"` })
}

// addUnlisted keeps those of some unlisted commits that a landing made. An item with no page still counts as landed.
func (r *Report) addUnlisted(unlisted []Landed, described map[string]*patch.Description) {
	for _, landed := range unlisted {
		commit := described[landed.Commit]
		if commit == nil || !land.IsLanding(commit.Message) {
			continue
		}
		isListed := slices.ContainsFunc(r.Landed, func(l Landed) bool { return l.ID == landed.ID })
		if landed.Fate == PageGone && !isListed {
			r.Landed = append(r.Landed, landed)
		} else {
			r.Earlier = append(r.Earlier, landed)
		}
	}
}

// Landings are Landed and Earlier together, the latest first.
func (r *Report) Landings() []Landed {
	all := slices.Concat(r.Landed, r.Earlier)
	slices.SortStableFunc(all, latestFirst)
	return all
}

func latestFirst(a, b Landed) int { return b.At.Compare(a.At) }
