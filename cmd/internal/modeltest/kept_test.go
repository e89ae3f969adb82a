package modeltest

import (
	"maps"
	"os"
	"slices"
	"strings"

	"pullwork/selection"

	"pgregory.net/rapid"
)

// A file that somebody wrote is committed, or else in the worktree of the branch that it maps to.
const committed = ""

// mostUnread is how many returns in a row an item's record keeps.
const mostUnread = 5

func (w *world) write(branch string, it *item) {
	file := w.name("src/file-")
	w.in(branch).Write(file, "work\n")
	w.files[file] = branch
	w.writtenFor[file] = it
}

// checkTarget holds every move of main that the tool made to the check.
func (w *world) checkTarget(t *rapid.T) {
	if err := w.referee.Audit(w.main, w.start); err != nil {
		t.Fatal(err)
	}
}

// checkFiles finds every file that was written: on some branch, or where it was left.
func (w *world) checkFiles(t *rapid.T) {
	branches := strings.Fields(w.main.Git("for-each-ref", "--format=%(objectname)", "refs/heads"))
	found := w.main.Exec("git", slices.Concat([]string{"grep", "-l", "^work$"}, branches, []string{"--", "src"})...).Stdout
	for _, file := range slices.Sorted(maps.Keys(w.files)) {
		if branch := w.files[file]; strings.Contains(found, ":"+file+"\n") {
			w.files[file] = committed
		} else if branch == committed {
			t.Fatalf("%s was committed, and is lost", file)
		} else if _, err := os.Stat(w.in(branch).Path(file)); err != nil {
			t.Fatalf("%s was left uncommitted on %s, and is lost", file, branch)
		}
	}
}

// checkWords finds every open question, and the last feedback on what was returned.
func (w *world) checkWords(t *rapid.T) {
	for _, got := range w.run(t, person, []int{0}, "list").Items {
		switch it := w.item(got.ID); {
		case got.Phase == selection.PhaseStranded: // the model forgets what was said of a closed page
		case got.Question.Text != it.question:
			t.Fatalf("%+v has the question %q", it, got.Question.Text)
		case (got.Returned.Reason != "") != (it.returned && !it.finished):
			t.Fatalf("%+v is shown as returned with %+v", it, got.Returned)
		}
	}
}

// checkHandoff finds all that nobody has yet dealt with.
func (w *world) checkHandoff(t *rapid.T, it *item, path string) {
	handoff := w.main.Read(path)
	for _, text := range slices.Concat(it.unread[max(0, len(it.unread)-mostUnread):]...) {
		if !strings.Contains(handoff, text) {
			t.Fatalf("%q is lost from the handoff of %+v:\n%s", text, it, handoff)
		}
		w.seen["feedback read"]++
	}
}
