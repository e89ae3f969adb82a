package wire

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"pullwork/cmd/internal/github/store"
)

const (
	betweenWrites = time.Second
	// quickWrites may go without that pause, so that a person does not wait for a command's few. With
	// them a minute has 70 writes at most, where GitHub allows 80 that create content.
	quickWrites = 10
	// patientCreations is what a long job uses of the 500 an hour. The rest is for claims and comments.
	patientCreations = 450
	// parallelReads is how many of a client's reads may overlap. Later ones go singly, as GitHub
	// advises: eight at a time would pass its 900 a minute.
	parallelReads = 64
)

type queryKey struct{}

// OnlyReading marks a POST that changes nothing, so that it is not paced as a write.
func OnlyReading(ctx context.Context) context.Context {
	return context.WithValue(ctx, queryKey{}, true)
}

// A Clock tells the time by which requests are paced, and lets it pass.
type Clock interface {
	Now() time.Time
	Sleep(context.Context, time.Duration) error
}

type systemClock struct{}

func (systemClock) Now() time.Time                                   { return time.Now() }
func (systemClock) Sleep(ctx context.Context, d time.Duration) error { return sleep(ctx, d) }

// UseClock replaces the system's clock. Call it before the first request.
func (t *Transport) UseClock(clock Clock) { t.pacer.clock = clock }

// TellWaits has tell told of each wait that a person would wonder at. Call it before the first request.
func (t *Transport) TellWaits(tell func(why string, wait time.Duration)) { t.pacer.tell = tell }

// A pacer spaces out the requests to a server that has rate limits.
type pacer struct {
	// file has the clone's [pace].
	file  string
	clock Clock
	tell  func(why string, wait time.Duration)
	// on is set for GitHub's own hosts, and once another server's answer has told of limits.
	on atomic.Bool

	reads   atomic.Int64
	reading sync.Mutex
}

func newPacer(at endpoint, s store.Folder) *pacer {
	p := &pacer{file: s.Path(at.host, "pace"), clock: systemClock{}, tell: func(string, time.Duration) {}}
	p.on.Store(hosted(at.host))
	return p
}

// A pace is what the processes of a clone have written lately.
type pace struct {
	// Free is when the writes so far would have ended, had each taken its second.
	Free time.Time `json:"free"`
	// Created are the times of the last hour's writes that may have created content, in order.
	Created []time.Time `json:"created"`
}

// forget drops what no longer counts, and what a clock that was set back has left in the future.
func (p *pace) forget(now time.Time) {
	horizon := now.Add(10 * time.Minute)
	if p.Free.Before(now) || p.Free.After(horizon) {
		p.Free = now
	}
	p.Created = slices.DeleteFunc(p.Created, func(at time.Time) bool { return now.Sub(at) >= time.Hour || at.After(horizon) })
}

// hourFull returns how long a long job has to wait before it creates more.
func (p *pace) hourFull(now time.Time) time.Duration {
	if len(p.Created) < patientCreations {
		return 0
	}
	return p.Created[len(p.Created)-patientCreations].Add(time.Hour).Sub(now)
}

// book gives a write its turn, which may come early by so many writes. It returns the wait until then.
func (p *pace) book(now time.Time, creates bool, early int) time.Duration {
	wait := max(p.Free.Sub(now)-time.Duration(early)*betweenWrites, 0)
	p.Free = p.Free.Add(betweenWrites)
	if creates {
		p.Created = append(p.Created, now.Add(wait))
	}
	return wait
}

// turn waits until a request may be sent. Call done with its answer, or nil.
func (p *pacer) turn(req *http.Request) (done func(*http.Response), err error) {
	ctx := req.Context()
	writes := req.Method != http.MethodGet && ctx.Value(queryKey{}) == nil
	switch {
	case !p.on.Load():
		return p.noteLimits, nil
	case writes:
		// GitHub does not say which writes create content, so every POST is taken to.
		return p.noteLimits, p.awaitWrite(ctx, req.Method == http.MethodPost)
	case p.reads.Add(1) <= parallelReads:
		return p.noteLimits, nil
	}
	p.reading.Lock()
	return func(*http.Response) { p.reading.Unlock() }, nil
}

func (p *pacer) noteLimits(resp *http.Response) {
	if resp != nil && resp.Header.Get("X-RateLimit-Limit") != "" {
		p.on.Store(true)
	}
}

func (p *pacer) awaitWrite(ctx context.Context, creates bool) error {
	for {
		wait, booked := p.book(ctx, creates)
		if booked {
			return p.wait(ctx, wait, "GitHub takes one write a second")
		}
		if err := p.wait(ctx, wait, "GitHub allows only 500 new issues, comments and the like an hour"); err != nil {
			return err
		}
	}
}

// book reports false if the hour is full. It then books nothing, which would hold up other commands.
func (p *pacer) book(ctx context.Context, creates bool) (wait time.Duration, booked bool) {
	defer store.Lock(ctx, p.file)()
	now := p.clock.Now()
	state, _ := store.Load[pace](p.file)
	state.forget(now)
	early := quickWrites - 1
	if patient(ctx) {
		early = 0
		wait = state.hourFull(now)
	}
	if creates && wait > 0 {
		return wait, false
	}
	wait = state.book(now, creates, early)
	store.Save(p.file, state)
	return wait, true
}

func (p *pacer) wait(ctx context.Context, wait time.Duration, why string) error {
	const noticeable = 5 * time.Second
	if wait <= 0 {
		return nil
	}
	if wait >= noticeable {
		p.tell(why, wait)
	}
	return p.clock.Sleep(ctx, wait)
}

// Estimate returns the least time that a long job's pace gives to some writes that create
// content, followed by some others. It is zero on a server without limits.
func (t *Transport) Estimate(creations, others int) time.Duration {
	p := t.pacer
	if !p.on.Load() {
		return 0
	}
	start := p.clock.Now()
	now := start
	state, _ := store.Load[pace](p.file)
	for range creations {
		now = now.Add(max(state.hourFull(now), 0))
		state.forget(now)
		now = now.Add(state.book(now, true, 0))
	}
	return now.Sub(start) + time.Duration(others)*betweenWrites
}
