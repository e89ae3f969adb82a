package rest

import (
	"context"
	"sync"
)

// concurrentReadings bounds memory, since each reading may hold the whole board.
const concurrentReadings = 3

// A question is all that the answer to a GET depends on, besides the repository.
type question struct{ path, query, actor string }

// readings lets requests that ask the same share one reading of the repository. A request
// shares only a reading that begins after it came, so it sees every earlier change.
type readings struct {
	mu     sync.Mutex
	queues map[question]*queue
	slots  chan struct{}
}

// A queue is the requests with one question. One of them reads at a time.
type queue struct {
	turn    chan struct{}
	members int
	// next has not begun.
	next *reading
}

type reading struct {
	done  chan struct{}
	reply reply
}

func newReadings() *readings {
	return &readings{queues: map[question]*queue{}, slots: make(chan struct{}, concurrentReadings)}
}

// share returns what read gives, to this request or to another with the same question.
func (rs *readings) share(ctx context.Context, asked question, read func() reply) (reply, error) {
	q, mine := rs.join(asked)
	defer rs.leave(asked)
	for _, place := range []chan struct{}{q.turn, rs.slots} {
		select {
		case place <- struct{}{}:
			defer func() { <-place }()
		case <-mine.done:
			return mine.reply, nil
		case <-ctx.Done():
			return reply{}, ctx.Err()
		}
	}
	select {
	case <-mine.done:
	default:
		rs.mu.Lock()
		q.next = nil
		rs.mu.Unlock()
		mine.reply = read()
		close(mine.done)
	}
	return mine.reply, nil
}

func (rs *readings) join(asked question) (*queue, *reading) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	q := rs.queues[asked]
	if q == nil {
		q = &queue{turn: make(chan struct{}, 1)}
		rs.queues[asked] = q
	}
	q.members++
	if q.next == nil {
		q.next = &reading{done: make(chan struct{})}
	}
	return q, q.next
}

func (rs *readings) leave(asked question) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	q := rs.queues[asked]
	q.members--
	if q.members == 0 {
		delete(rs.queues, asked)
	}
}
