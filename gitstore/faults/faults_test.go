package faults_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/faults"
	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/gittest"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// claimed returns a repository with one lease, and that lease's file.
func claimed(t *testing.T) (repo *gitstore.Repo, file string) {
	t.Helper()
	repo, err := gitstore.Open(gittest.New(t).Dir)
	succeeds(t, err)
	key := gitstore.Key{Path: "a.md"}
	now := time.Now()
	succeeds(t, repo.Leases().Update(t.Context(), key.Query(), func(ledger *gitstore.Ledger) error {
		ledger.Log(state.Event{Event: "claimed", Actor: "agent:a", Path: key.Path, ExpiresAt: now.Add(time.Hour)})
		_, _, err := ledger.Open(key).Claim(selection.Holder{Actor: "agent:a"}, now, time.Hour)
		return err
	}))
	files, err := filepath.Glob(filepath.Join(repo.Leases().Dir(), "*.json"))
	succeeds(t, err)
	return repo, files[0]
}

func onlyFault(t *testing.T, repo *gitstore.Repo, repair bool, path string, cause error) faults.Fault {
	t.Helper()
	found := faults.Find(t.Context(), repo.CommonDir, repair)
	if len(found) != 1 || found[0].Cause.Path != path || !errors.Is(found[0].Cause, cause) {
		t.Fatalf("found %+v, want %v at %s", found, cause, path)
	}
	return found[0]
}

func wantSound(t *testing.T, repo *gitstore.Repo) {
	t.Helper()
	if found := faults.Find(t.Context(), repo.CommonDir, false); len(found) > 0 {
		t.Errorf("found %v", found[0].Cause)
	}
}

func TestLookingMakesNoState(t *testing.T) {
	t.Parallel()
	repo, err := gitstore.Open(gittest.New(t).Dir)
	succeeds(t, err)
	wantSound(t, repo)
	if disk.Exists(repo.State().Path()) {
		t.Error("the state folder was made")
	}
}

func TestADamagedLeaseIsSetAsideOnlyByARepair(t *testing.T) {
	t.Parallel()
	repo, file := claimed(t)
	wantSound(t, repo)
	succeeds(t, os.WriteFile(file, []byte("{torn"), 0o666))
	fault := onlyFault(t, repo, false, file, state.ErrDamaged)
	if fault.SetAside != "" || fault.Last == nil || fault.Last.Actor != "agent:a" {
		t.Errorf("got %+v, want the holder and nothing moved", fault)
	}

	fault = onlyFault(t, repo, true, file, state.ErrDamaged)
	if data, _ := os.ReadFile(fault.SetAside); string(data) != "{torn" {
		t.Errorf("what was set aside is %q", data)
	}
	wantSound(t, repo)
}

func TestANewerLeaseIsNeverMoved(t *testing.T) {
	t.Parallel()
	repo, file := claimed(t)
	succeeds(t, os.WriteFile(file, []byte(`{"version":99}`), 0o666))
	onlyFault(t, repo, true, file, state.ErrNewerFormat)
	if !disk.Exists(file) {
		t.Error("the file is gone")
	}
}

func TestADamagedBatchTakesItsStagedFilesAlong(t *testing.T) {
	t.Parallel()
	repo, file := claimed(t)
	batch := repo.State().Path("batch.json")
	staged := repo.State().Path("staged-0.tmp")
	succeeds(t, errors.Join(os.WriteFile(batch, []byte("{torn"), 0o666), os.WriteFile(staged, nil, 0o666)))
	onlyFault(t, repo, true, batch, state.ErrDamaged)
	if disk.Exists(staged) || !disk.Exists(file) {
		t.Error("the staged file should go, and the lease stay")
	}
	wantSound(t, repo)
}

func TestAFileInTheStateFoldersPlaceIsSetAside(t *testing.T) {
	t.Parallel()
	repo, err := gitstore.Open(gittest.New(t).Dir)
	succeeds(t, err)
	succeeds(t, os.WriteFile(repo.State().Path(), nil, 0o666))
	onlyFault(t, repo, true, repo.State().Path(), state.ErrDamaged)
	wantSound(t, repo)
}

func TestEveryWorktreesBindingIsChecked(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	g.Commit("Start")
	linked, err := gitstore.Open(g.Worktree("topic").Dir)
	succeeds(t, err)
	binding := linked.WorktreeState().BindingPath()
	succeeds(t, os.WriteFile(binding, []byte("{}"), 0o666))
	onlyFault(t, linked.MainWorktree(), false, binding, state.ErrDamaged)
}
