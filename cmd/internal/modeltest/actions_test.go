package modeltest

import (
	"maps"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/dev/life"

	"pgregory.net/rapid"
)

func (w *world) actions() map[string]func(*rapid.T) {
	actions := map[string]func(*rapid.T){"": w.check}
	for name, act := range map[string]func(*rapid.T, *agent){
		"next": w.next, "work": w.work, "done": w.done, "edit": w.finishByHand, "release": w.release, "renew": w.renew,
		"crash": w.crash, "wait": w.wait, "merge": w.merge, "rebase": w.rebase, "tidy": w.tidy, "pass by": w.passBy,
		"abandon": w.abandon, "deliver": w.deliver, "deliver too": w.deliver, "land": w.land, "land too": w.land,
		"reject": w.reject, "ask": w.ask, "answer": w.answer, "tick": w.tick,
	} {
		actions[name] = func(t *rapid.T) {
			act(t, rapid.SampledFrom(w.agents).Draw(t, "agent"))
			w.seen[strings.TrimSuffix(name, " too")]++
		}
	}
	return actions
}

func (w *world) next(t *rapid.T, a *agent) {
	w.pull(t, a, rapid.SampledFrom([][]string{{"--reclaim"}, nil, {"--worktree"}, {"--reclaim", "--worktree"}}).Draw(t, "flags")...)
}

// busy returns the agent's item, after a pass if it has none. It may be nil.
func (w *world) busy(t *rapid.T, a *agent) *item {
	if w.heldBy(a) == nil {
		w.next(t, a)
	}
	return w.heldBy(a)
}

func (w *world) commit(t *rapid.T, branch string) {
	if w.worktrees[branch] != "" {
		w.git(t, branch, "add", "-A")
		w.git(t, branch, "commit", "-q", "--allow-empty", "-m", "Work")
	}
}

func (w *world) work(t *rapid.T, a *agent) {
	it := w.busy(t, a)
	w.write(a.branch, it)
	if rapid.Bool().Draw(t, "uncommitted") {
		return
	}
	w.commit(t, a.branch)
	if it != nil {
		it.work, it.copies = a.branch, nil
	}
}

func (w *world) done(t *rapid.T, a *agent) {
	it := w.heldBy(a)
	if it == nil {
		w.run(t, a, []int{5, 6}, "done")
		return
	}
	w.finish(t, a, it)
	if rapid.Bool().Draw(t, "commit") {
		w.commit(t, a.branch)
	}
}

// finish gives a reason only once the gate has asked for one, as for work with no code.
func (w *world) finish(t *rapid.T, a *agent, it *item) {
	args := []string{"done", it.id}
	if it.wasRefused {
		args = append(args, "--explain", "It is meant so.")
	}
	w.run(t, a, []int{0}, args...)
	it.holder = ""
	it.finished = true
	it.unread = nil
	w.happen(t, it, life.Renewed, life.Finished)
}

// finishByHand edits the page, and then releases it or dies. The page of returned work
// may have been finished before, so only `done` finishes that.
func (w *world) finishByHand(t *rapid.T, a *agent) {
	it := w.busy(t, a)
	if it == nil || it.returned {
		return
	}
	here, page := w.in(a.branch), "tasks/"+it.id+".md"
	here.Write(page, strings.Replace(here.Read(page), "status: todo", "status: done", 1))
	it.finished = true
	it.events = append(it.events, life.Renewed) // a lapsed lease is still good for this
	if rapid.Bool().Draw(t, "commit") {
		w.commit(t, a.branch)
	}
	if rapid.Bool().Draw(t, "dies") {
		w.crash(t, a)
	} else {
		w.release(t, a)
	}
}

func (w *world) release(t *rapid.T, a *agent) {
	if it := w.heldBy(a); it != nil {
		w.run(t, a, []int{0}, "release", it.id)
		it.holder = ""
	} else {
		w.run(t, a, []int{5, 6}, "release", rapid.SampledFrom(w.items).Draw(t, "item").id)
	}
}

func (w *world) renew(t *rapid.T, a *agent) {
	w.run(t, a, []int{0, 6}, "renew")
	if it := w.heldBy(a); it != nil {
		it.until = w.now.Add(term)
		w.happen(t, it, life.Renewed)
	}
}

// crash replaces the agent by one with another name, in its worktree or a new one.
func (w *world) crash(t *rapid.T, a *agent) {
	if rapid.Bool().Draw(t, "same worktree") {
		a.actor = w.name("agent:")
	} else {
		*a = *w.newAgent()
	}
}

// abandon is three steps that chance alone would seldom put in a row.
func (w *world) abandon(t *rapid.T, a *agent) {
	w.work(t, a)
	w.crash(t, a)
	w.wait(t, a)
}

func (w *world) wait(t *rapid.T, _ *agent) {
	w.now = w.now.Add(rapid.SampledFrom([]time.Duration{term + grace, term, 10 * time.Minute, 8 * 24 * time.Hour}).Draw(t, "wait"))
}

func (w *world) merge(t *rapid.T, _ *agent) {
	branch := rapid.SampledFrom(w.branches()).Draw(t, "branch")
	switch how := rapid.SampledFrom([]string{"squash", "merge commit", "rebase"}).Draw(t, "how"); {
	case how == "squash":
		w.git(t, "", "merge", "-q", "-Xours", "--squash", branch)
		w.git(t, "", "commit", "-q", "--allow-empty", "-m", "Squash")
	case how == "rebase" && w.worktrees[branch] != "":
		w.rebase(t, &agent{branch: branch})
		w.git(t, "", "merge", "-q", "--ff-only", branch)
	default:
		w.git(t, "", "merge", "-q", "-Xours", "--no-ff", "--no-edit", branch)
	}
	w.landed(branch)
}

func (w *world) landed(branch string) {
	for _, it := range w.items {
		if it.work == branch || slices.Contains(it.copies, branch) {
			it.work = ""
		}
		if w.merged(it) {
			it.finished, it.returned, it.question, it.unread = true, false, "", nil
		}
	}
}

func (w *world) rebase(t *rapid.T, a *agent) {
	w.git(t, a.branch, "rebase", "-q", "-Xours", "--autostash", "main")
}

// tidy cleans a worktree, sweeps, or removes the worktrees that nobody is in.
func (w *world) tidy(t *rapid.T, a *agent) {
	switch rapid.SampledFrom([]string{"clean", "sweep", "remove"}).Draw(t, "how") {
	case "clean":
		w.git(t, a.branch, "clean", "-fdxq")
		maps.DeleteFunc(w.files, func(_, branch string) bool { return branch == a.branch })
		w.git(t, "", "clean", "-fdxq")
	case "sweep":
		w.run(t, a, []int{0}, "sweep")
	default:
		for _, branch := range w.branches() {
			if dir := w.worktrees[branch]; dir != "" && !slices.ContainsFunc(w.agents, func(a *agent) bool { return a.branch == branch }) {
				w.commit(t, branch)
				w.git(t, "", "worktree", "remove", dir)
				w.worktrees[branch] = ""
			}
		}
	}
}

// passBy is a direct claim and release in the main worktree.
func (w *world) passBy(t *rapid.T, _ *agent) {
	it, visitor := rapid.SampledFrom(w.items).Draw(t, "item"), &agent{actor: "agent:visitor"}
	if w.live(it) {
		w.run(t, visitor, []int{3}, "claim", it.id)
		return
	}
	w.run(t, visitor, []int{0}, "claim", it.id)
	w.run(t, visitor, []int{0}, "release", it.id)
	it.holder = ""
}
