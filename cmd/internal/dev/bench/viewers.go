package main

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"
)

func init() { register("serve-board", benchServeBoard) }

// crowd is how many clients read at once.
const crowd = 50

// A viewer says what the nth client of a crowd asks for, and as whom.
type viewer func(n int) (route, actor string)

// benchServeBoard has clients read the board at once, as its page does after a change.
func benchServeBoard(l *lab) ([]row, error) {
	if err := needProc(); err != nil {
		return nil, err
	}
	r, err := l.generate("repo", shape{pages: l.pages})
	if err != nil {
		return nil, err
	}
	url, server, err := r.serve()
	if err != nil {
		return nil, err
	}
	defer stop(server)
	a := &audience{repo: r, url: url, server: liveProcess(server.Process.Pid)}
	person := func(n int) string { return "human:viewer-" + strconv.Itoa(n) }
	agent := func(n int) string { return "agent:builder-" + strconv.Itoa(n) }

	// A request shares no reading that began before it came, so most wait for a second one.
	a.compare(fmt.Sprintf("serve, %d clients load %d pages", crowd, l.pages), 3, func(int) (string, string) { return "board?limit=50", person(0) })
	a.compare("the same, each under its own name", 3, func(n int) (string, string) { return "board?limit=50", person(n) })
	peak, err := a.server.megabytes("VmHWM")
	if err != nil {
		return nil, err
	}
	a.rows = append(a.rows, memoryRows(sample{name: "serve", peak: int64(peak * megabyte)}, 1, sample{name: "the budget", peak: 200 * megabyte})...)

	for n := range crowd {
		if err := callClaim(http.DefaultClient, http.MethodPost, url, pagePath(10*n+3), agent(n)); err != nil {
			return nil, err
		}
	}
	a.compare("the same, each with a lease and a filter", 3, func(n int) (string, string) {
		return fmt.Sprintf("board?limit=50&label=area-%d&priority=%d", n%20, 2+n%4), agent(n)
	})
	a.compare("each opens its card", 0, func(n int) (string, string) { return "card?item=" + pageID(10*n+3), agent(n) })
	a.compare("each asks for its status", 0, func(n int) (string, string) { return "status", agent(n) })
	a.compare("each lists 50 ready items", 0, func(n int) (string, string) { return "items?ready=true&limit=50", agent(n) })
	return a.rows, a.err
}

// An audience measures crowds against single clients. It does nothing after its first error.
type audience struct {
	repo   repo
	url    string
	server liveProcess
	rows   []row
	err    error
}

// compare adds a row for the time that a crowd waits, and one for the server's CPU time.
func (a *audience) compare(name string, goal float64, view viewer) {
	if a.err != nil {
		return
	}
	var together, alone []float64
	samples, err := a.repo.lab.alternate(a.load(name, crowd, view, &together), a.load("one client", 1, view, &alone))
	if err != nil {
		a.err = err
		return
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values[1:]))[(len(values)-1)/2] }
	cpu := row{name: "its CPU time", value: median(together), against: "one client", baseline: median(alone), unit: "ms"}
	a.rows = append(a.rows, timeRow(samples[0], goal, samples[1]), cpu)
}

// load has clients ask at once, after a page was edited and the server has seen that. It adds the server's CPU time to spent.
func (a *audience) load(name string, clients int, view viewer, spent *[]float64) probe {
	var before float64
	return probe{
		name: name,
		before: func() (err error) {
			if err := a.repo.edit(pagePath(0)); err != nil {
				return err
			}
			before, err = a.server.idleCPU()
			return err
		},
		run: func() (int64, error) {
			var all errgroup.Group
			for n := range clients {
				route, actor := view(n)
				all.Go(func() error { return call(http.DefaultClient, http.MethodGet, a.url+"/api/work/"+route, actor, "") })
			}
			return 0, all.Wait()
		},
		after: func() error {
			after, err := a.server.cpu()
			*spent = append(*spent, after-before)
			return err
		},
	}
}
