package strays

import (
	"context"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/gate/blame"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore/footprints"
	"pullwork/gitstore/state"
)

// mostListings bounds the times of listings that are kept.
const mostListings = 500

// A stashLog is what the stash has had since some run began to watch.
type stashLog struct {
	blame.Stash
	// Stamp is as of the last listing, and Listings are the times of those at which it had changed.
	Stamp    string      `json:"stamp"`
	Listings []time.Time `json:"listings,omitempty"`
	// Owed are the entries that agents removed, and that have yet to be put back.
	Owed []blame.Entry `json:"owed,omitempty"`
}

func (s store) stashLogs() state.Table[stashLog] { return state.Table[stashLog]{Folder: s.folder("")} }

// listStash brings the log up to date, and has git spare every entry in it.
func (s store) listStash(ctx context.Context) (*stashLog, error) {
	log, _ := s.stashLogs().Get("stash")
	began := time.Now()
	stamp := footprints.StashStamp(s.repo)
	now, err := footprints.Stash(ctx, s.repo)
	if err != nil {
		return nil, err
	}
	seen := time.Now()
	changed := log.take(now, seen, func(sha string) time.Time { return footprints.Written(s.repo, sha) })
	log.Listed = began
	if stamp == log.Stamp && !changed {
		return &log, nil
	}
	log.Stamp = stamp
	log.Listings = append(log.Listings[max(0, len(log.Listings)-mostListings):], seen)
	if changed {
		s.spare(ctx, log.Entries)
	}
	return &log, s.stashLogs().Put("stash", log)
}

// take compares the stash with its last listing, and reports whether they differ.
func (log *stashLog) take(now []footprints.Stashed, seen time.Time, written func(sha string) time.Time) (changed bool) {
	for at, e := range log.Entries {
		if !e.Gone.IsZero() {
			continue
		}
		if place := slices.Index(now, e.Stashed); place >= 0 {
			now = slices.Delete(now, place, place+1)
		} else {
			log.Entries[at].Gone = seen
			changed = true
		}
	}
	for _, added := range now {
		e := blame.Entry{Stashed: added}
		if !log.Listed.IsZero() { // an old commit that is stored anew has come since then
			e.Made = slices.MaxFunc([]time.Time{written(added.SHA), log.Listed}, time.Time.Compare)
		}
		log.Entries = append(log.Entries, e)
	}
	return changed || len(now) > 0
}

func (s store) spare(ctx context.Context, entries []blame.Entry) {
	var shas []string
	for _, e := range entries {
		shas = append(shas, e.SHA)
	}
	_, anchor, _ := checkoutOf(s.repo).Head(ctx) // with none, git keeps them as long as it would anyway
	footprints.KeepStashed(ctx, s.repo, anchor, shas)
}

// forgetStash ends the log, unless it owes something.
func (s store) forgetStash(ctx context.Context) error {
	if err := s.putBackOwed(ctx); err != nil {
		return err
	}
	if log, _ := s.stashLogs().Get("stash"); len(log.Entries) > 0 {
		s.spare(ctx, nil)
	}
	s.stashLogs().Delete("stash")
	return nil
}

// addUnseen adds the entries that came and went between two listings.
func (s store) addUnseen(ctx context.Context, log *stashLog, since time.Time) error {
	made, err := footprints.StashedSince(ctx, s.repo, since.Add(-time.Second))
	for _, commit := range made {
		e := blame.Entry{Stashed: commit, Made: footprints.Written(s.repo, commit.SHA)}
		listed := slices.ContainsFunc(log.Entries, func(other blame.Entry) bool { return other.SHA == e.SHA })
		if listed || e.Made.After(log.Listed) {
			continue
		}
		e.Gone = log.Listings[len(log.Listings)-1]
		const toStore = 50 * time.Millisecond // a commit is made before the stash has it
		if next := slices.IndexFunc(log.Listings, e.Made.Add(toStore).Before); next >= 0 {
			e.Gone = log.Listings[next]
		}
		log.Entries = append(log.Entries, e)
	}
	slices.SortStableFunc(log.Entries, func(a, b blame.Entry) int { return a.Made.Compare(b.Made) })
	return err
}

// stashDeeds finds what the agent took from the stash, and notes what has to be put back.
func (j *judgement) stashDeeds(ctx context.Context) ([]Deed, error) {
	if !j.UsesStash() {
		return nil, nil
	}
	log, err := j.listStash(ctx)
	if err != nil {
		return nil, err
	}
	attempts := []blame.Attempt{j.Attempt}
	branches := map[string]string{}
	earliest := j.Began
	for _, other := range j.allDossiers() {
		if other.Mark == j.Mark {
			continue
		}
		if err := j.readTrace(other); err != nil {
			return nil, err
		}
		attempts = append(attempts, other.Attempt)
		branches[other.Branch] = other.ID
		earliest = slices.MinFunc([]time.Time{earliest, other.Began}, time.Time.Compare)
	}
	whole := *log
	whole.Entries = slices.Clone(log.Entries)
	if err := j.addUnseen(ctx, &whole, earliest); err != nil {
		return nil, err
	}
	var deeds []Deed
	for _, taking := range whole.Taken(attempts) {
		owner := branches[taking.Entry.Branch()]
		if taking.Removed && owner == "" { // an agent's would only get in the way of a person's `git stash pop`
			log.Owed = append(log.Owed, taking.Entry)
		}
		deeds = append(deeds, stashDeed(taking, owner))
	}
	return deeds, j.stashLogs().Put("stash", *log)
}

// stashDeed words a taking. owner is the item whose agent made the entry, or "".
func stashDeed(taking blame.Taking, owner string) Deed {
	sha := short(taking.Entry.SHA)
	entry := "the stash entry " + sha + " (" + quoted(taking.Entry.Message) + ")"
	deed := Deed{Show: "git stash show -p " + sha}
	words := []string{"its agent ran " + command(taking.By) + " on " + entry + ", which is not its own"}
	if owner != "" {
		words[0] = "its agent ran " + command(taking.By) + " on " + entry + ", which the agent of " + plain.Line(owner) + " made"
	}
	if taking.Applied {
		deed.Entry = taking.Entry.SHA
		words = append(words, "its work may have those changes")
		deed.Feedback = "Take the changes of the stash entry " + sha + " out of every commit of your branch. They are not yours"
	}
	if taking.Removed && owner == "" {
		words = append(words, "the entry is put back, on top of the stash")
	}
	deed.Message = strings.Join(words, "; ")
	return deed
}

// putBackOwed waits for a moment at which no agent has an entry of its own to take back, since it would get one of these.
func (s store) putBackOwed(ctx context.Context) error {
	if log, _ := s.stashLogs().Get("stash"); len(log.Owed) == 0 {
		return nil
	}
	log, err := s.listStash(ctx)
	if err != nil {
		return err
	}
	there := slices.DeleteFunc(slices.Clone(log.Entries), func(e blame.Entry) bool { return !e.Gone.IsZero() })
	for _, d := range s.allDossiers() {
		hasOwn := slices.ContainsFunc(there, func(e blame.Entry) bool { return e.Branch() == d.Branch })
		if hasOwn && d.Ended.IsZero() && s.alive(d) {
			return nil
		}
	}
	place := func(e blame.Entry) int {
		return slices.IndexFunc(log.Entries, func(other blame.Entry) bool { return other.SHA == e.SHA })
	}
	slices.SortStableFunc(log.Owed, func(a, b blame.Entry) int { return place(a) - place(b) })
	for _, owed := range log.Owed {
		if slices.ContainsFunc(there, func(e blame.Entry) bool { return e.SHA == owed.SHA }) {
			continue
		}
		if err := footprints.PutBack(ctx, s.repo, owed.Stashed); err != nil {
			return api.Fail(api.Unverified, api.ReasonStrayed, "the stash entry "+short(owed.SHA)+" that an agent removed could not be put back: "+err.Error(),
				"fix that, and run `git stash store %s`", api.Text(owed.SHA))
		}
		there = append(there, owed)
	}
	log.Owed = nil
	if err := s.stashLogs().Put("stash", *log); err != nil {
		return err
	}
	_, err = s.listStash(ctx)
	return err
}
