package leasefile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func held(item, actor string) *Entry {
	now := time.Date(2026, 10, 19, 9, 0, 0, 0, time.UTC)
	lease := &selection.Lease{Holder: selection.Holder{Actor: actor}, ClaimedAt: now, ExpiresAt: now.Add(time.Hour)}
	return &Entry{Record: selection.Record{Path: item + ".md", ID: item, Item: item, Revision: NewRevision(), Lease: lease}}
}

func storeWith(t *testing.T, entries ...*Entry) Store {
	t.Helper()
	dir := state.In(t.TempDir())
	_, err := dir.Make(state.ClaimsFolder)
	succeeds(t, err)
	succeeds(t, In(dir).Commit(entries))
	return In(dir)
}

func wantLeases(t *testing.T, read func(Filter) ([]*Entry, error), wanted Filter, want ...string) {
	t.Helper()
	entries, err := read(wanted)
	succeeds(t, err)
	var got []string
	for _, e := range entries {
		got = append(got, e.Record.Item+" "+e.Record.Principal())
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestVersion3IsWrittenAndEarlierOnesStillRead(t *testing.T) {
	data, err := Encode(held("a", "ann").Record, Publication{})
	succeeds(t, err)
	const written = `"version": 3`
	if !bytes.Contains(data, []byte(written)) {
		t.Fatalf("it wrote %s", data)
	}
	for version, want := range []error{state.ErrDamaged, nil, nil, nil, state.ErrNewerFormat} {
		_, err := Decode(bytes.Replace(data, []byte(written), fmt.Appendf(nil, `"version": %d`, version), 1))
		if !errors.Is(err, want) {
			t.Errorf("version %d: got %v, want %v", version, err, want)
		}
	}
}

func TestAnIncompleteRecordIsDamaged(t *testing.T) {
	for name, spoil := range map[string]func(*selection.Record){
		"no path":     func(r *selection.Record) { r.Path = "" },
		"no revision": func(r *selection.Record) { r.Revision = "" },
		"nothing":     func(r *selection.Record) { r.Lease = nil },
		"no actor":    func(r *selection.Record) { r.Lease.Actor = "" },
		"no end":      func(r *selection.Record) { r.Lease.ExpiresAt = time.Time{} },
		"no status":   func(r *selection.Record) { r.Merge = &selection.Merge{} },
		"no question": func(r *selection.Record) { r.Question = &selection.Question{} },
	} {
		record := held("a", "ann").Record
		spoil(&record)
		data, err := Encode(record, Publication{})
		succeeds(t, err)
		if _, err := Decode(data); !errors.Is(err, state.ErrDamaged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestNamesFindTheLeasesOfAPathAnItemOrAnActor(t *testing.T) {
	s := storeWith(t, held("a", "ann"), held("b", "bob"), held("c", "ann"))
	wantLeases(t, s.Find, Matching([]string{"b.md"}, nil, ""), "b bob")
	wantLeases(t, s.Find, Matching(nil, []string{"c"}, ""), "c ann")
	wantLeases(t, s.Find, Matching(nil, nil, "ann"), "a ann", "c ann")
	wantLeases(t, s.Find, Matching(nil, []string{""}, ""))
	if !Matching(nil, nil, "")("renamed-by-hand.json") {
		t.Error("a file of an unknown name could hold any lease")
	}
}

func TestANewHolderLeavesOneFile(t *testing.T) {
	s := storeWith(t, held("a", "ann"))
	entries, err := s.Find(All)
	succeeds(t, err)
	entries[0].Record.Lease.Actor = "bob"
	succeeds(t, s.Commit(entries))
	wantLeases(t, s.Find, All, "a bob")
}

func TestABatchThatLandedHasHappened(t *testing.T) {
	old := held("a", "ann")
	s := storeWith(t, old)
	next := held("b", "bob")
	data, err := Encode(next.Record, Publication{})
	succeeds(t, err)
	succeeds(t, os.WriteFile(s.stagedFile(0), data, 0o666))
	wantLeases(t, s.ReadThroughBatch, All, "a ann")

	batch := fmt.Appendf(nil, `{"version":1,"write":[%q],"remove":[%q]}`, nameOf(&next.Record), nameOf(&old.Record))
	succeeds(t, os.WriteFile(s.BatchFile(), batch, 0o666))
	wantLeases(t, s.ReadThroughBatch, All, "b bob")
	succeeds(t, s.FinishBatch())
	wantLeases(t, s.Find, All, "b bob")
	if disk.Exists(s.BatchFile()) || len(s.StagedFiles()) > 0 {
		t.Error("the batch left files behind")
	}
}
