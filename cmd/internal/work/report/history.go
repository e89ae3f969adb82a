package report

import (
	"path"
	"slices"
	"time"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/lease"
	"pullwork/gitstore/chronicle"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// mostCommits bounds how much of the target's history a report reads.
const mostCommits = 10000

// Created is an item that an agent filed.
type Created struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// By is the agent, or the item whose work brought it.
	By string `json:"by"`
}

// Undone is an item whose landed work was taken back, and the commit that did so.
type Undone struct {
	ID     string    `json:"id"`
	Commit string    `json:"commit"`
	At     time.Time `json:"at"`
}

// presentID returns the id of an item that a commit names by its file, though its folder or its front matter now names it.
func presentID(v *backlog.View, id string, commit landing.Commit) string {
	if len(v.Graph.WithID(id)) > 0 {
		return id
	}
	for _, file := range commit.Files {
		if i, listed := v.IndexOf(file); listed && board.StemOf(path.Base(file)) == id {
			return v.ID(i)
		}
	}
	return id
}

// A naming is the present id of an item, and the place in a list of a commit that names it.
type naming struct {
	id string
	at int
}

// namings returns those in some commits, which are newest first, that no later one has undone.
// undone has the keys of all items that they undo.
func namings(v *backlog.View, commits []landing.Commit) (standing []naming, undone map[string]bool) {
	undone = map[string]bool{}
	for at, commit := range commits {
		for _, id := range commit.Undone {
			undone[v.WS.Board.Key(id)] = true
		}
		for _, id := range commit.Items {
			if !undone[v.WS.Board.Key(id)] {
				standing = append(standing, naming{presentID(v, id, commit), at})
			}
		}
	}
	return standing, undone
}

// addHistory adds what has landed, been filed and been undone since the report's time.
func (r *Report) addHistory(v *backlog.View) (err error) {
	if v.Target.SHA != "" {
		r.commits, err = chronicle.Log(v.Ctx, v.WS.Repo, v.Target.SHA, r.Since, mostCommits)
		if err != nil {
			return err
		}
	}
	r.Landed, r.Created = history(v, r.commits, r.Since)
	for _, commit := range r.commits {
		for _, id := range commit.Undone {
			r.Undone = append(r.Undone, Undone{ID: id, Commit: commit.SHA, At: commit.At})
		}
	}
	return nil
}

// history reads the target's commits, which every clone has, and then the journal
// for what they do not name. What landed is newest first, and what was filed oldest first.
func history(v *backlog.View, commits []landing.Commit, since time.Time) (landed []Landed, created []Created) {
	landed = []Landed{}
	created = []Created{}
	seen := map[int]bool{}
	filed := map[string]bool{}
	changes := byPath(v, commits)
	add := func(id, commit string, at time.Time) {
		for _, i := range v.Graph.WithID(id) {
			if !seen[i] && hasLanded(v, i) && !closedAnew(v, i, changes[v.Page(i).Path]) {
				seen[i] = true
				landed = append(landed, Landed{ID: v.ID(i), Title: v.Page(i).Item.Title, Path: v.Page(i).Path, Commit: commit, At: at, Files: []string{}})
			}
		}
	}
	file := func(path, id, by string) {
		entry := Created{ID: id, By: by}
		if i, listed := v.IndexOf(path); listed {
			entry.ID = v.ID(i)
			entry.Title = v.Page(i).Item.Title
		}
		if entry.ID != "" && !filed[path] {
			filed[path] = true
			created = append(created, entry)
		}
	}
	standing, undone := namings(v, commits)
	for _, named := range standing {
		add(named.id, commits[named.at].SHA, commits[named.at].At)
	}
	_ = v.WS.Repo.State().Journal().Read(func(e state.Event) bool { // it only adds to the commits
		switch {
		case e.At.Before(since):
			return false
		case e.Event == "landed" && !undone[v.WS.Board.Key(e.ID)]:
			add(e.ID, e.Reason, e.At)
		case e.Event == "merged" && e.Outcome != lease.PageOnly && !finishedWithoutWork(v, e.Path):
			if changed := changes[e.Path]; len(changed) > 0 {
				add(e.ID, changed[0].SHA, changed[0].At)
			} else if v.Listing.Ignored {
				add(e.ID, "", e.At)
			}
		case e.Event == "created" && e.Actor != "" && !selection.IsPerson(e.Actor):
			file(e.Path, e.ID, e.Actor)
		}
		return true
	})
	for _, commit := range commits {
		for _, path := range commit.Added {
			if i, listed := v.IndexOf(path); listed && len(commit.Items) > 0 && !slices.Contains(commit.Items, v.ID(i)) {
				file(path, "", commit.Items[0])
			}
		}
	}
	slices.SortStableFunc(landed, latestFirst)
	slices.Reverse(created)
	return landed, created
}

// byPath files each commit under the files that it changed, and the pages of the items that it names.
func byPath(v *backlog.View, commits []landing.Commit) map[string][]*landing.Commit {
	changes := map[string][]*landing.Commit{}
	for at := range commits {
		c := &commits[at]
		paths := slices.Clone(c.Files)
		for _, id := range c.Items {
			for _, i := range v.Graph.WithID(id) {
				paths = append(paths, v.Page(i).Path)
			}
		}
		for _, path := range paths {
			changes[path] = append(changes[path], c)
		}
	}
	return changes
}

// hasLanded reports whether item i is closed on the target, with none of its work left out.
func hasLanded(v *backlog.View, i int) bool {
	return v.State(i).Phase == selection.PhaseClosed && (v.Listing.Ignored || v.Page(i).OnTarget)
}

// closedAnew reports whether item i was opened again after it had landed, as by a revert, and
// has since been closed with no work. changes are the commits to its page or for it, newest first.
func closedAnew(v *backlog.View, i int, changes []*landing.Commit) bool {
	isCode := func(file string) bool { return !v.WS.Board.IsPage(file) }
	wasOpen := false
	for _, c := range changes {
		namesIt := slices.Contains(c.Items, v.ID(i))
		if namesIt && !wasOpen {
			return false
		}
		switch closed := v.Inspector.StatusAt(backlog.RecordOf(v, i), c.SHA).Delivered(); {
		case !closed:
			wasOpen = true
		case wasOpen:
			return true
		case slices.ContainsFunc(c.Files, isCode):
			return false
		}
	}
	return false
}

// finishedWithoutWork reports whether an item was cancelled, or finished past its pull request.
func finishedWithoutWork(v *backlog.View, path string) bool {
	i, listed := v.IndexOf(path)
	if !listed {
		return false
	}
	record := v.Records[i]
	pullUnwanted := record != nil && record.Pull != nil && record.Pull.Unwanted
	return v.Status(i) == selection.Cancelled || pullUnwanted
}
