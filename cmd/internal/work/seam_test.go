package work

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board/boardtest"
	"pullwork/cmd/internal/work/edit"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/pick"
	"pullwork/cmd/internal/work/restructure"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/selection"
)

// memoryLeases is an assignment provider that knows nothing of gitstore's files.
type memoryLeases struct {
	records []selection.Record
	events  []string
}

func (m *memoryLeases) ledger() *gitstore.Ledger {
	ledger := &gitstore.Ledger{}
	for _, record := range m.records {
		ledger.Add(record.Clone()).Stored = record.Clone()
	}
	return ledger
}

func (m *memoryLeases) Read(context.Context, gitstore.Query) (*gitstore.Ledger, error) {
	return m.ledger(), nil
}

func (m *memoryLeases) Update(_ context.Context, _ gitstore.Query, change func(*gitstore.Ledger) error) error {
	ledger := m.ledger()
	if err := change(ledger); err != nil {
		return err
	}
	for _, c := range ledger.Revise() {
		m.records = slices.DeleteFunc(m.records, func(r selection.Record) bool { return r.Revision == c.Stored.Revision })
		if !c.Record.Empty() {
			m.records = append(m.records, c.Record)
		}
	}
	for _, event := range ledger.Events() {
		m.events = append(m.events, event.Event+" "+event.ID)
	}
	return nil
}

// The repository has a page of its own, which would show if anything went around the board.
func TestUseCasesRunOnABoardAndLeasesInMemory(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Config(testkit.AcceptGaps)
	r.Page("decoy")
	r.Commit("Start")
	r.Isolate()
	ctx, items, leases := t.Context(), boardtest.NewMemory(t), &memoryLeases{}
	as := func(actor string) *workspace.Workspace {
		ws, err := workspace.Open(workspace.Options{Dir: r.Dir, Actor: actor})
		must(t, err)
		t.Cleanup(ws.Close)
		ws.Board, ws.Leases = items, leases
		return ws
	}
	wantList := func(want string) {
		t.Helper()
		list, err := backlog.List(ctx, as("agent:c"), backlog.ListRequest{All: true})
		must(t, err)
		var got []string
		for _, item := range list.Items {
			got = append(got, fmt.Sprint(item.ID, " ", item.Status, " ", item.Class, " ", item.Ready))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("the list is %q, want %q", got, want)
		}
	}
	for _, req := range []edit.NewRequest{{Title: "Model", Priority: "1"}, {Title: "Login", BlockedBy: []string{"model"}}, {Title: "Docs"}} {
		_, err := edit.New(ctx, as("agent:c"), req)
		must(t, err)
	}

	taken, err := pick.Next(ctx, as("agent:a"), api.NextRequest{})
	must(t, err)
	if len(taken.Items) != 1 || taken.Items[0].Path != "item#1" {
		t.Fatalf("next took %+v: %s", taken.Items, taken.Message)
	}
	_, err = lease.Claim(ctx, as("agent:b"), "docs", "")
	must(t, err)
	if _, err := lease.Claim(ctx, as("agent:b"), "item#1", ""); err == nil || api.AsError(err).Reason != api.ReasonAlreadyClaimed {
		t.Errorf("a second claim gave %v", err)
	}
	wantList("model todo held true, docs todo held true, login todo free false")

	_, err = edit.Done(ctx, as("agent:a"), edit.Named(""), selection.Account{})
	must(t, err)
	_, err = lease.Release(ctx, as("agent:b"), lease.ReleaseRequest{Path: "docs"})
	must(t, err)
	wantList("docs todo free true, login todo free true, model done free false")

	if want := []string{"claimed model", "claimed docs", "done model", "released docs"}; !slices.Equal(leases.events, want) || len(leases.records) > 0 {
		t.Errorf("the provider saw %q and keeps %+v, want %q and nothing", leases.events, leases.records, want)
	}
	if _, err := restructure.Move(ctx, as("agent:a"), restructure.Request{From: "docs", To: "manual"}); err == nil || api.AsError(err).Reason != api.ReasonNotSupported {
		t.Errorf("mv gave %v", err)
	}
	if _, err := os.Stat(filepath.Join(r.Dir, ".git", "kiwi", "claims")); err == nil || r.Git("status", "--porcelain") != "" {
		t.Error("the repository's own leases or pages were changed")
	}
}

// losingLeases loses its first race at every change, as a claims remote may.
type losingLeases struct{ memoryLeases }

func (l *losingLeases) Update(ctx context.Context, q gitstore.Query, change func(*gitstore.Ledger) error) error {
	if err := change(l.ledger()); err != nil {
		return err
	}
	return l.memoryLeases.Update(ctx, q, change)
}

func TestAQuestionIsAddedOnceThoughItsChangeRunsAgain(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Page("sso")
	r.Commit("Start")
	r.Isolate()
	ws, err := workspace.Open(workspace.Options{Dir: r.Dir, Actor: "agent:a"})
	must(t, err)
	defer ws.Close()
	leases := &losingLeases{}
	ws.Leases = leases
	for _, question := range []string{"Who?", "When?"} {
		_, err = lease.Claim(t.Context(), ws, "sso", "")
		must(t, err)
		_, err = edit.Ask(t.Context(), ws, "sso", question)
		must(t, err)
	}
	if got := leases.records[0].Question.Text; got != "Who?\n\nWhen?" {
		t.Errorf("the question is %q", got)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
