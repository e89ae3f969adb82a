package state_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"pullwork/gitstore/state"
)

// linkedWorktree lays out as much of a linked worktree as its state needs.
func linkedWorktree(t *testing.T) (w state.Worktree, dir state.Dir, root string) {
	t.Helper()
	common := t.TempDir()
	root = t.TempDir()
	gitDir := filepath.Join(common, "worktrees", "topic")
	write(t, filepath.Join(gitDir, "commondir"), "../..\n")
	dir = state.In(common)
	return dir.Worktree(root, gitDir), dir, root
}

func wantActor(t *testing.T, w state.Worktree, want string) {
	t.Helper()
	binding, err := w.Binding()
	succeeds(t, err)
	if binding.Actor != want {
		t.Errorf("the actor is %q, want %q", binding.Actor, want)
	}
}

func TestABindingIsReplacedAndRemoved(t *testing.T) {
	w, _, _ := linkedWorktree(t)
	wantActor(t, w, "")
	for _, actor := range []string{"agent:a", "agent:b", ""} {
		succeeds(t, w.Bind(t.Context(), state.Binding{Actor: actor}))
		wantActor(t, w, actor)
	}
}

func TestABindingThatCannotBeTrustedIsAnError(t *testing.T) {
	for text, want := range map[string]error{
		`{"vers`:                        state.ErrDamaged,
		`{"version":1}`:                 state.ErrDamaged,
		`{"version":2,"actor":"agent"}`: state.ErrNewerFormat,
	} {
		w, _, _ := linkedWorktree(t)
		write(t, w.BindingPath(), text)
		if _, err := w.Binding(); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", text, err, want)
		}
	}
}

func TestANewWorktreeDoesNotInheritTheBindingOfItsName(t *testing.T) {
	w, dir, _ := linkedWorktree(t)
	write(t, dir.Path("bindings", "topic.json"), `{"version":1,"actor":"agent:gone","worktree_made":1}`)
	wantActor(t, w, "")
}

func TestABrokenLinkIsFoundAndRestored(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege there")
	}
	w, _, root := linkedWorktree(t)
	succeeds(t, w.Make())
	succeeds(t, os.Remove(filepath.Join(root, ".kiwi", "state", "claims")))
	if got := w.BrokenLinks(); !slices.Equal(got, []string{".kiwi/state/claims"}) {
		t.Errorf("broken: %q", got)
	}
	w.Relink()
	if got := w.BrokenLinks(); got != nil {
		t.Errorf("still broken: %q", got)
	}
}
