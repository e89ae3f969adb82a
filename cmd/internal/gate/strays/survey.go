package strays

import (
	"context"
	"maps"
	"slices"
	"time"

	"pullwork/cmd/internal/gate/blame"
	"pullwork/gitstore/changes"
	"pullwork/gitstore/footprints"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/state"
)

const (
	// The pause between two looks is at least leastPause, and so long that looking takes one part in pauseFactor of the time.
	leastPause  = 2 * time.Second
	pauseFactor = 50
	// latestChanges is how many changes of one file are kept beside its first, or up to mostChanges if they are agents'.
	latestChanges = 4
	mostChanges   = 20
	// mostChanged bounds the files.
	mostChanged = 5000
)

// A survey is the main checkout as it was last seen, and how it has changed while agents were at work. All attempts share it.
type survey struct {
	// At is zero while no run watches.
	At   time.Time     `json:"at,omitzero"`
	Took time.Duration `json:"took,omitempty"`
	Head string        `json:"head,omitempty"`
	// Files are those that are uncommitted.
	Files   byName[copied]   `json:"files,omitempty"`
	Changed byName[*history] `json:"changed,omitempty"`
}

// A history is how one file has changed.
type history struct {
	// Changes are oldest first. The first Blamed of them have been put down to some agent.
	Changes []blame.Change `json:"changes"`
	Blamed  int            `json:"blamed,omitempty"`
	// During are the ids of the items that were being worked on.
	During []string `json:"during"`
	// Left is what an agent last left in the file, with no person's work in it.
	Left leftover `json:"left,omitzero"`
}

// A leftover is some content that has been put down to the agent of an item. Unless that is Sure, it may be a person's.
type leftover struct {
	Copy string `json:"copy"`
	ID   string `json:"id"`
	Sure bool   `json:"sure,omitempty"`
}

func (h *history) last() *blame.Change { return &h.Changes[len(h.Changes)-1] }

func (v *survey) due() time.Time { return v.At.Add(max(leastPause, pauseFactor*v.Took)) }

func (s store) surveys() state.Table[survey] { return state.Table[survey]{Folder: s.folder("")} }

func (s store) lastSurvey() *survey {
	last, _ := s.surveys().Get("checkout")
	if last.Changed == nil {
		last.Changed = byName[*history]{}
	}
	maps.DeleteFunc(last.Changed, func(_ footprints.Name, h *history) bool { return h == nil || len(h.Changes) == 0 }) // as in a damaged file
	return &last
}

func (s store) putSurvey(v *survey) error { return s.surveys().Put("checkout", *v) }

// saveSurvey also drops the copies that are no longer needed.
func (s store) saveSurvey(v *survey) error {
	if err := s.putSurvey(v); err != nil {
		return err
	}
	s.dropCopies(v)
	return nil
}

// look brings the survey up to date. It costs one `git status`.
func (s store) look(ctx context.Context, v *survey) error {
	checkout := checkoutOf(s.repo)
	next := survey{Changed: v.Changed}
	var files []footprints.File
	err := landing.BetweenMoves(ctx, s.repo, func() (err error) {
		next.At = time.Now()
		_, next.Head, err = checkout.Head(ctx)
		if err != nil {
			return err
		}
		files, err = footprints.Uncommitted(ctx, checkout)
		return err
	})
	if err != nil {
		return err
	}
	next.Took = time.Since(next.At)
	next.Files = s.copyAll(checkout.Root, files, v.Files)
	attempts := s.allDossiers()
	if !v.At.IsZero() {
		for _, change := range differences(checkout.Root, v, &next) {
			next.record(change, attempts)
		}
		next.markCommitted(s.committedBetween(ctx, v, &next))
	}
	maps.DeleteFunc(next.Changed, func(_ footprints.Name, h *history) bool { return time.Since(h.last().To) > keptFor })
	*v = next
	if err := s.saveSurvey(v); err != nil {
		return err
	}
	s.forgetJudged(attempts, v.At)
	return nil
}

// differences returns the changes between two looks.
func differences(root string, before, after *survey) (found []blame.Change) {
	note := func(was copied, wasDirty bool, now copied, dirty bool) {
		untouched := wasDirty && was.Same(now.File)
		rewritten := was.Copy != "" && was.Copy == now.Copy
		if untouched || rewritten {
			return
		}
		change := blame.Change{Path: now.Path, From: now.Changed, To: now.Changed, WasDirty: wasDirty, Dirty: dirty, Before: was.Copy, After: now.Copy}
		change.Seen = before.At
		change.Base = before.Head
		if now.Absent && before.At.Before(change.To) {
			change.From = before.At
		}
		found = append(found, change)
	}
	for name, now := range after.Files {
		was, wasDirty := before.Files[name]
		note(was, wasDirty, now, true)
	}
	for name, was := range before.Files {
		if _, dirty := after.Files[name]; !dirty {
			note(was, true, copied{File: footprints.Stat(root, name)}, false)
		}
	}
	return found
}

// record keeps a change if some agent was at work then.
func (v *survey) record(change blame.Change, all []*dossier) {
	attempts := slices.DeleteFunc(slices.Clone(all), func(d *dossier) bool { return d.Confined || !d.Spans(change.From, change.To) })
	h := v.Changed[change.Path]
	if len(attempts) == 0 || h == nil && len(v.Changed) >= mostChanged {
		return
	}
	isNeeded := func(c blame.Change) bool { return isEvidence(c, all) }
	if h == nil || h.last().Committed && !slices.ContainsFunc(h.Changes, isNeeded) {
		h = &history{}
		v.Changed[change.Path] = h
	}
	h.Changes = append(h.Changes, change)
	if len(h.Changes) > 1+latestChanges {
		h.dropOne(isNeeded)
	}
	for _, d := range attempts {
		if !slices.Contains(h.During, d.ID) {
			h.During = append(h.During, d.ID)
		}
	}
}

// isEvidence reports whether an agent that has yet to be judged made a change, and replaced something uncommitted by it.
func isEvidence(change blame.Change, attempts []*dossier) bool {
	return change.WasDirty && slices.ContainsFunc(attempts, func(d *dossier) bool {
		_, made := d.Made(change)
		return made && !d.Judged
	})
}

// dropOne forgets the oldest change that can be spared, but never the first or the last.
func (h *history) dropOne(isNeeded func(blame.Change) bool) {
	at := 1 + slices.IndexFunc(h.Changes[1:len(h.Changes)-1], func(c blame.Change) bool { return !isNeeded(c) })
	if at == 0 && len(h.Changes) <= mostChanges {
		return
	}
	if at == 0 {
		at = mostChanges / 2
	}
	h.Changes = slices.Delete(h.Changes, at, at+1)
	if h.Blamed > at {
		h.Blamed--
	}
}

// committedBetween returns the files in which the checkout's HEAD has changed, if that could matter.
func (s store) committedBetween(ctx context.Context, before, after *survey) []changes.File {
	if before.Head == after.Head || len(after.Changed) == 0 {
		return nil
	}
	files, _ := changes.In(s.repo).Between(ctx, before.Head, after.Head) // without them, more changes are mentioned
	return files
}

func (v *survey) markCommitted(files []changes.File) {
	for _, file := range files {
		name := footprints.Name(file.Path)
		_, dirty := v.Files[name]
		if h := v.Changed[name]; h != nil && !dirty {
			h.last().Committed = true
		}
	}
}
