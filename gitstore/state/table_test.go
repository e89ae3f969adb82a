package state_test

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	"pullwork/gitstore/state"
)

func wantTable(t *testing.T, table state.Table[int], want map[string]int) {
	t.Helper()
	if got := table.All(); !maps.Equal(got, want) {
		t.Errorf("the table has %v, want %v", got, want)
	}
}

func rowFiles(t *testing.T, table state.Table[int]) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(table.Folder.Path, "*.json"))
	succeeds(t, err)
	return files
}

func TestATableKeepsValuesByAnyKey(t *testing.T) {
	table := state.Table[int]{Folder: state.In(t.TempDir()).Folder("facts")}
	wantTable(t, table, nil)
	succeeds(t, table.Put("a", 1))
	succeeds(t, table.Put("../A/b", 2))
	succeeds(t, table.Put("a", 3))
	wantTable(t, table, map[string]int{"a": 3, "../A/b": 2})
	table.Delete("a")
	if value, found := table.Get("a"); found {
		t.Errorf("a deleted key has %d", value)
	}
}

func TestATableLeavesOutWhatItCannotTrust(t *testing.T) {
	for _, text := range []string{`{"version":1,"key":"a","val`, `{"version":2,"key":"a","value":1}`, `{"version":1,"key":"b","value":1}`} {
		table := state.Table[int]{Folder: state.In(t.TempDir()).Folder("facts")}
		succeeds(t, table.Put("a", 1))
		write(t, rowFiles(t, table)[0], text)
		wantTable(t, table, nil)
	}
}

func TestTheFirstWriteSavesWhatAnEarlierReleaseLeft(t *testing.T) {
	earlier := map[string]int{"old": 1}
	table := state.Table[int]{Folder: state.In(t.TempDir()).Folder("facts"), Earlier: func() map[string]int { return earlier }}
	wantTable(t, table, map[string]int{"old": 1})
	succeeds(t, table.Put("new", 2))
	earlier = map[string]int{"too late": 3}
	wantTable(t, table, map[string]int{"old": 1, "new": 2})
}

func TestTrimSparesWhatWasTouched(t *testing.T) {
	table := state.Table[int]{Folder: state.In(t.TempDir()).Folder("facts")}
	succeeds(t, table.Put("used", 1))
	succeeds(t, table.Put("unused", 2))
	for _, file := range rowFiles(t, table) {
		succeeds(t, os.Chtimes(file, time.Time{}, time.Now().Add(-2*time.Hour)))
	}
	table.Touch("used")
	table.Trim(time.Hour)
	wantTable(t, table, map[string]int{"used": 1})
}
