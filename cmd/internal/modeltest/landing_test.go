package modeltest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/cmd/internal/dev/life"
	"pullwork/selection"

	"pgregory.net/rapid"
)

// hot is the one file that agents conflict in.
const hot = "src/hot"

// deliver finishes an item in one go: well, or so that it conflicts or fails the check.
func (w *world) deliver(t *rapid.T, a *agent) {
	it := w.busy(t, a)
	if it == nil {
		return
	}
	w.write(a.branch, it)
	switch rapid.SampledFrom([]string{"hot", "bad", "good", "frail"}).Draw(t, "how") {
	case "hot":
		w.in(a.branch).Write(hot, w.name("by ")+"\n")
	case "bad":
		w.in(a.branch).Write(w.name("bad-"), "")
	case "frail":
		w.weaken(t, a.branch)
	}
	w.finish(t, a, it)
	w.commit(t, a.branch)
	it.work, it.copies = a.branch, nil
}

func (w *world) ask(t *rapid.T, a *agent) {
	w.work(t, a)
	it, text := w.heldBy(a), w.name("question ")+"?"
	if it == nil {
		w.run(t, a, []int{5, 6}, "ask", text)
		return
	}
	w.run(t, a, []int{0}, "ask", text)
	it.holder = ""
	it.question = text
	w.happen(t, it, life.Renewed, life.Asked)
}

// some draws an item that fits, or any if none does.
func (w *world) some(t *rapid.T, fits func(*item) bool) *item {
	from := slices.DeleteFunc(slices.Clone(w.items), func(it *item) bool { return !fits(it) })
	if len(from) == 0 {
		from = w.items
	}
	return rapid.SampledFrom(from).Draw(t, "item")
}

func (w *world) answer(t *rapid.T, _ *agent) {
	asks := func(it *item) bool { return w.table.Applies(life.Answered, it.phase) }
	if it := w.some(t, asks); asks(it) {
		w.answerFor(t, it)
	} else if !it.returned {
		w.run(t, person, []int{3}, "answer", it.id, "Nobody asked")
	}
}

func (w *world) answerFor(t *rapid.T, it *item) {
	text := w.name("answer ") + "."
	w.run(t, person, []int{0}, "answer", it.id, text)
	w.sendBack(it, "answered", it.question, text)
	w.happen(t, it, life.Answered)
}

func (w *world) reject(t *rapid.T, _ *agent) {
	hasWork := func(it *item) bool {
		return w.table.Applies(life.Rejected, it.phase) && it.phase != selection.PhaseReady
	}
	it := w.some(t, hasWork)
	mayHaveWork := it.phase == selection.PhaseReady || it.phase == selection.PhaseBlocked
	inGrace := it.phase == selection.PhaseHeld && !w.live(it)
	codes := []int{3}
	switch {
	case hasWork(it):
		codes = []int{0}
	case it.branch != "" && (mayHaveWork || inGrace):
		codes = []int{0, 3}
	}
	text := w.name("feedback ") + "."
	if w.run(t, person, codes, "reject", it.id, "--feedback", text).Reason == "" {
		w.sendBack(it, "rejected", text)
		w.happen(t, it, life.LeftWork, life.Rejected)
	}
}

func (w *world) sendBack(it *item, why string, feedback ...string) {
	it.holder = ""
	it.question = ""
	it.finished = false
	it.returned = true
	it.wasReturned = true
	it.unread = append(it.unread, feedback)
	it.conflicted = it.conflicted || why == "conflict"
	it.wasRefused = it.wasRefused || why == "refused"
	w.seen["returned as "+why]++
}

// land runs a landing under a person who has an edit, and who may commit during the check.
func (w *world) land(t *rapid.T, _ *agent) {
	edited, text := rapid.SampledFrom([]string{"notes", "notes", hot}).Draw(t, "edited"), w.name("mine ")
	w.main.Write(edited, text)
	flags := rapid.SampledFrom([][]string{nil, {"--squash"}}).Draw(t, "flags")
	if rapid.Bool().Draw(t, "overtaken") {
		file := w.name("src/file-")
		ran := w.referee.Meanwhile(w.main.Dir, "echo work >"+file+"; git add "+file+"; git commit -qm Meanwhile")
		defer func() {
			if ran() {
				w.files[file] = committed
				w.seen["overtaken"]++
			}
		}()
	}
	w.landAll(t, flags...)
	if w.main.Read(edited) != text {
		t.Fatalf("the person's edit of %s is lost", edited)
	}
	w.git(t, "", "checkout", "--", edited)
}

// landAll holds a landing's answer to the model, and reports whether anything came of it.
func (w *world) landAll(t *rapid.T, flags ...string) (moved bool) {
	line := build + " && " + w.referee.Check()
	got := w.run(t, person, []int{0, 3, 4}, append([]string{"land", "--setup", setUp, "--check", line}, flags...)...)
	w.checkFreshClone(t)
	broken := len(w.bad("")) > 0
	if !slices.Contains([]string{"", "returned", "target_dirty"}, got.Reason) && (got.Reason != "target_broken" || !broken) {
		t.Fatalf("the landing ended in %s", got.Reason)
	}
	for _, e := range got.Items {
		t.Logf("%+v", e)
		switch it := w.item(e.ID); {
		case !it.finished:
			t.Fatalf("%+v is not finished, but is %s", it, e.Outcome)
		case e.Outcome == "waiting":
			w.seen["waits as "+e.Reason]++
			continue
		case e.Outcome != "landed":
			w.sendBack(it, e.Outcome, "("+e.Outcome+")")
			it.events = append(it.events, life.Finished, life.SentBack)
		case !w.merged(it):
			t.Fatalf("%+v is said to have landed, but main lacks it", it)
		default:
			w.landed(e.Branch)
			w.seen["landed"]++
		}
		moved = true
	}
	w.followPruning()
	return moved
}

// followPruning forgets the branches that have gone, and moves their agents on.
func (w *world) followPruning() {
	left := strings.Fields(w.main.Git("branch", "--format=%(refname:short)"))
	for _, branch := range w.branches() {
		if !slices.Contains(left, branch) {
			delete(w.worktrees, branch)
			w.seen["pruned"]++
		}
	}
	for _, a := range w.agents {
		if w.worktrees[a.branch] == "" {
			a.branch = w.newAgent().branch
		}
	}
}

func (w *world) bad(branch string) []string {
	files, _ := filepath.Glob(w.in(branch).Path("bad-*")) // the pattern is sound
	frail, _ := filepath.Glob(w.in(branch).Path("frail-*"))
	return append(files, frail...)
}

// mend resolves a merge that a pass left in progress, and removes what fails the check.
func (w *world) mend(t *rapid.T, branch string) {
	here, bad := w.in(branch), w.bad(branch)
	merging := here.Exec("git", "rev-parse", "--quiet", "--verify", "MERGE_HEAD").Code == 0
	if merging {
		if files := here.Git("diff", "--name-only", "--diff-filter=U"); files != hot {
			t.Fatalf("the conflicts are in %q", files)
		}
		here.Write(hot, w.name("by ")+"\n")
		w.seen["resolved"]++
	}
	for _, file := range bad {
		if err := os.Remove(file); err != nil {
			t.Fatal(err)
		}
	}
	if merging || len(bad) > 0 {
		w.git(t, branch, "commit", "-qam", "Mend")
	}
}

// followSiblings learns whether the pass that resumes an item sent back another on its branch.
// The manual has it do so with returned work that was finished again unchanged.
func (w *world) followSiblings(t *rapid.T, resumed *item) {
	for _, it := range w.items {
		finishedAgain := it != resumed && it.finished && it.returned && it.branch == resumed.branch
		if finishedAgain && w.run(t, person, []int{0}, "show", it.id).Returned.Reason == "uncommitted" {
			w.sendBack(it, "uncommitted", "(uncommitted)")
			it.events = append(it.events, life.SentBack)
		}
	}
}
