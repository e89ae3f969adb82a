package rest

import (
	"context"
	"errors"
	"slices"
	"sync"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/kanban"
	"pullwork/cmd/internal/work/workspace"
)

// concurrentReadings bounds memory, since each reading may hold the whole board.
const concurrentReadings = 3

// A question is all that the answer to a GET depends on, besides the repository.
type question struct{ path, worktree, query, actor string }

// A topic is what questions have to agree in to be answered from one reading.
type topic question

// An answerer works out one answer in a reading. What it returns encodes that answer, and is run
// outside the reading so that the next question need not wait for it.
type answerer func(context.Context, workspace.Visit, *kanban.Shared) (encode func() reply)

// readings lets requests on one topic share a reading of the repository. A request
// shares only a reading that begins after it came, so it sees every earlier change.
type readings struct {
	// visit is [workspace.Host.Visit].
	visit func(ctx context.Context, worktree string, do func(context.Context, workspace.Visit)) error
	slots chan struct{}

	mu     sync.Mutex
	queues map[topic]*queue
}

// A queue is the requests on one topic. One of them reads at a time.
type queue struct {
	turn    chan struct{}
	members int
	// waiting are the questions of the next reading, in the order in which they came.
	waiting []*inquiry
}

// An inquiry is the requests that ask one question of one reading.
type inquiry struct {
	question
	answer answerer
	// askers counts those that have not hung up.
	askers int
	// answered is closed once reply is set.
	answered chan struct{}
	reply    func() reply
}

func newReadings(visit func(context.Context, string, func(context.Context, workspace.Visit)) error) *readings {
	return &readings{visit: visit, queues: map[topic]*queue{}, slots: make(chan struct{}, concurrentReadings)}
}

// share returns the answer to a question, from a reading that this request or another on the topic makes.
func (rs *readings) share(ctx context.Context, about topic, asked question, answer answerer) (reply, error) {
	q, mine := rs.join(about, asked, answer)
	defer rs.leave(about, mine)
	if err := rs.await(ctx, q, mine); err != nil {
		return reply{}, err
	}
	return mine.reply(), nil
}

// await returns once mine is answered. If its turn comes first, it makes the reading.
func (rs *readings) await(ctx context.Context, q *queue, mine *inquiry) error {
	for _, place := range []chan struct{}{q.turn, rs.slots} {
		select {
		case place <- struct{}{}:
			defer func() { <-place }()
		case <-mine.answered:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	select {
	case <-mine.answered:
	default:
		rs.mu.Lock()
		inquiries := q.waiting
		q.waiting = nil
		rs.mu.Unlock()
		rs.read(context.WithoutCancel(ctx), inquiries) // others wait for it too
	}
	return nil
}

// read answers every inquiry, even if it panics.
func (rs *readings) read(ctx context.Context, inquiries []*inquiry) {
	failure := errors.New("the server failed while it read the board")
	defer func() {
		for _, left := range inquiries {
			left.settle(func() reply { return replyOf(statusOf(failure), api.AsError(failure)) })
		}
	}()
	failure = rs.visit(ctx, inquiries[0].worktree, func(ctx context.Context, visit workspace.Visit) {
		var shared kanban.Shared
		for len(inquiries) > 0 {
			next := inquiries[0]
			next.settle(next.answer(ctx, visit, &shared))
			inquiries = inquiries[1:]
		}
	})
}

func (in *inquiry) settle(encode func() reply) {
	in.reply = sync.OnceValue(encode)
	close(in.answered)
}

func (rs *readings) join(about topic, asked question, answer answerer) (*queue, *inquiry) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	q := rs.queues[about]
	if q == nil {
		q = &queue{turn: make(chan struct{}, 1)}
		rs.queues[about] = q
	}
	q.members++
	at := slices.IndexFunc(q.waiting, func(other *inquiry) bool { return other.question == asked })
	if at < 0 {
		at = len(q.waiting)
		q.waiting = append(q.waiting, &inquiry{question: asked, answer: answer, answered: make(chan struct{})})
	}
	q.waiting[at].askers++
	return q, q.waiting[at]
}

func (rs *readings) leave(about topic, mine *inquiry) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	q := rs.queues[about]
	mine.askers--
	if mine.askers == 0 {
		q.waiting = slices.DeleteFunc(q.waiting, func(other *inquiry) bool { return other == mine })
	}
	q.members--
	if q.members == 0 {
		delete(rs.queues, about)
	}
}
