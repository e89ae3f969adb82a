package rest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"pullwork/cmd/internal/work/kanban"
	"pullwork/cmd/internal/work/workspace"
)

type readingNumber struct{}

// heldReadings are readings that are numbered as they begin, and that wait for release.
type heldReadings struct {
	*readings
	begun, answers atomic.Int32
	release        chan struct{}
	clients        sync.WaitGroup
}

func holdReadings(failure error) *heldReadings {
	h := &heldReadings{release: make(chan struct{})}
	h.readings = newReadings(func(ctx context.Context, _ string, do func(context.Context, workspace.Visit)) error {
		number := int(h.begun.Add(1))
		<-h.release
		if failure == nil {
			do(context.WithValue(ctx, readingNumber{}, number), workspace.Visit{})
		}
		return failure
	})
	return h
}

// ask wants the number of the reading as the status of the reply. The actor "crash" panics.
func (h *heldReadings) ask(ctx context.Context, t *testing.T, path, actor string, want int) {
	t.Helper()
	answer := func(ctx context.Context, _ workspace.Visit, _ *kanban.Shared) func() reply {
		if actor == "crash" {
			panic(actor)
		}
		h.answers.Add(1)
		number, _ := ctx.Value(readingNumber{}).(int)
		return func() reply { return reply{number, []byte(actor)} }
	}
	h.clients.Go(func() {
		defer func() { _ = recover() }() // as the HTTP server does
		got, err := h.share(ctx, topic{path: path}, question{path: path, actor: actor}, answer)
		if got.status != want {
			t.Errorf("%s got reading %d, not %d", actor, got.status, want)
		}
		if err == nil && want != http.StatusInternalServerError && string(got.body) != actor {
			t.Errorf("%s got the answer for %s", actor, got.body)
		}
	})
	synctest.Wait()
}

func (h *heldReadings) finish(t *testing.T, readings, answers int32) {
	t.Helper()
	close(h.release)
	h.clients.Wait()
	if h.begun.Load() != readings || h.answers.Load() != answers || len(h.queues) > 0 {
		t.Errorf("there were %d readings and %d answers, and %d queues are left", h.begun.Load(), h.answers.Load(), len(h.queues))
	}
}

func TestRequestsShareOnlyAReadingThatBeginsAfterThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := holdReadings(nil)
		h.ask(t.Context(), t, "board", "a", 1)
		h.ask(t.Context(), t, "status", "a", 2)
		gone, hangUp := context.WithCancel(t.Context())
		h.ask(gone, t, "board", "a", 0)
		h.ask(gone, t, "board", "impatient", 0)
		for n := range 50 {
			h.ask(t.Context(), t, "board", "a", 3)
			h.ask(t.Context(), t, "board", fmt.Sprint("agent-", n), 3)
		}
		hangUp()
		synctest.Wait()
		h.finish(t, 3, 2+1+50)
	})
}

func TestAReadingThatFailsAnswersAllItsRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := holdReadings(errors.New("no config"))
		for _, actor := range []string{"a", "b", "c"} {
			h.ask(t.Context(), t, "board", actor, http.StatusInternalServerError)
		}
		h.finish(t, 2, 0)

		h = holdReadings(nil)
		h.ask(t.Context(), t, "board", "first", 1)
		h.ask(t.Context(), t, "board", "crash", http.StatusInternalServerError)
		h.ask(t.Context(), t, "board", "later", http.StatusInternalServerError)
		h.finish(t, 2, 1)
	})
}
