package moves_test

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pullwork/gitstore/internal/gittest"
	"pullwork/gitstore/moves"
	"pullwork/gitstore/state"
)

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var (
	before = map[string]string{"old/a.md": "a", "b.md": "see old/a", "c.md": "c"}
	after  = map[string]string{"new/a.md": "a, renamed", "b.md": "see new/a"}
)

// A scene is a worktree as it is before a plan that turns it into after.
type scene struct {
	tree  *gittest.Repo
	store moves.Store
	plan  *moves.Plan
}

func newScene(t *testing.T) scene {
	t.Helper()
	tree := gittest.At(t, gittest.TempDir(t))
	for path, text := range before {
		tree.Write(path, text)
	}
	return scene{tree: tree, store: moves.NewStore(state.In(t.TempDir())), plan: &moves.Plan{
		Root:  tree.Dir,
		Moves: []moves.FileMove{{From: "old/a.md", To: "new/a.md"}},
		Edits: []moves.FileEdit{
			{Path: "new/a.md", Before: []byte("a"), After: []byte("a, renamed")},
			{Path: "b.md", Before: []byte("see old/a"), After: []byte("see new/a")},
			{Path: "c.md", Before: []byte("c"), Remove: true},
		},
	}}
}

func (s scene) wantFiles(t *testing.T, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	succeeds(t, fs.WalkDir(os.DirFS(s.tree.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(s.tree.Path(path))
		got[path] = string(data)
		return err
	}))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// interrupt takes only the first steps of the plan, as a crash would.
func (s scene) interrupt(t *testing.T, edits int) {
	t.Helper()
	part := *s.plan
	part.Edits = part.Edits[:edits]
	succeeds(t, s.store.Apply(&part))
}

func TestAPlanIsFinishedFromWhereverItStopped(t *testing.T) {
	for edits := range 4 {
		s := newScene(t)
		s.interrupt(t, edits)
		succeeds(t, s.store.Apply(s.plan))
		s.wantFiles(t, after)
		if _, err := os.Stat(s.tree.Path("old")); err == nil {
			t.Error("the emptied folder is still there")
		}
	}
}

func TestAPlanIsUndoneFromWhereverItStopped(t *testing.T) {
	for edits := range 4 {
		s := newScene(t)
		s.interrupt(t, edits)
		kept, err := s.store.Revert(s.plan)
		succeeds(t, err)
		s.wantFiles(t, before)
		if len(kept) > 0 {
			t.Errorf("after %d edits it kept %q", edits, kept)
		}
	}
}

func TestNoStepIsTakenIfAnyWouldLoseAnEdit(t *testing.T) {
	s := newScene(t)
	s.tree.Write("c.md", "edited")
	if err := s.store.Apply(s.plan); !errors.Is(err, moves.ErrEditedSince) {
		t.Errorf("got %v", err)
	}
	s.wantFiles(t, map[string]string{"old/a.md": "a", "b.md": "see old/a", "c.md": "edited"})
}

func TestUndoingKeepsALaterEdit(t *testing.T) {
	s := newScene(t)
	succeeds(t, s.store.Apply(s.plan))
	s.tree.Write("new/a.md", "edited")
	kept, err := s.store.Revert(s.plan)
	succeeds(t, err)
	if !slices.Equal(kept, []string{"old/a.md"}) {
		t.Errorf("it kept %q", kept)
	}
	s.wantFiles(t, map[string]string{"old/a.md": "edited", "b.md": "see old/a", "c.md": "c"})
}

func TestAPlanIsKeptForItsWorktreeUntilItIsDropped(t *testing.T) {
	s := newScene(t)
	wantStored := func(root string, want *moves.Plan) {
		t.Helper()
		got, err := s.store.Load(root)
		succeeds(t, err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
	succeeds(t, s.store.Save(s.plan))
	wantStored(s.tree.Dir, s.plan)
	wantStored(t.TempDir(), nil)
	succeeds(t, s.store.Drop(s.plan))
	wantStored(s.tree.Dir, nil)
}

func TestAStoredPlanThatLeavesTheWorktreeIsDamaged(t *testing.T) {
	s := newScene(t)
	s.plan.Moves[0].To = "../a.md"
	succeeds(t, s.store.Save(s.plan))
	if _, err := s.store.Load(s.tree.Dir); !errors.Is(err, state.ErrDamaged) {
		t.Errorf("got %v", err)
	}
}
