package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func init() { register("every", benchEvery) }

// benchEvery times each operation through each front end, on a small board and a large one.
// The rows of a board are in the order of their ratios, so the worst gap comes first.
func benchEvery(l *lab) ([]row, error) {
	var rows []row
	var failures error
	for _, pages := range slices.Compact([]int{100, l.pages}) {
		measured, err := timeOperations(l.fewRuns(), pages)
		slices.SortStableFunc(measured, func(a, b row) int { return cmp.Compare(b.value/b.baseline, a.value/a.baseline) })
		rows = append(rows, measured...)
		failures = errors.Join(failures, err)
	}
	return rows, failures
}

// frontEnds are the three ways to a stage. The servers stay up, as they do for their users.
type frontEnds struct {
	*stage
	pages       int
	url         string
	session     *sdk.ClientSession
	server, mcp liveProcess
}

func timeOperations(l *lab, pages int) ([]row, error) {
	s, err := newStage(l, pages)
	if err != nil {
		return nil, err
	}
	url, server, err := s.serve()
	if err != nil {
		return nil, err
	}
	defer stop(server)
	mcp := s.command(s.tool("mcp")...)
	client := sdk.NewClient(&sdk.Implementation{Name: "bench"}, nil)
	session, err := client.Connect(context.Background(), &sdk.CommandTransport{Command: mcp}, nil)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	f := frontEnds{stage: s, pages: pages, url: url, session: session, server: liveProcess(server.Process.Pid), mcp: liveProcess(mcp.Process.Pid)}

	list := s.probe(fmt.Sprintf("list --json, %d pages", pages), s.tool("list", "--json"))
	rows, failures := l.compare(list, 0, s.statFloor())
	for at, op := range slices.Concat(reads, writes) {
		if l.operations != "" && !slices.Contains(strings.Split(l.operations, ","), op.name) {
			continue
		}
		log.Printf("  %s, %d pages", op.name, pages)
		changes := at >= len(reads) || op.given != nil
		measured, err := f.time(op, changes, list)
		if err != nil {
			failures = errors.Join(failures, err, s.restore())
		}
		rows = append(rows, measured...)
	}
	return rows, failures
}

// A way makes a request through one front end, and returns the CPU time that it took there.
type way struct {
	frontEnd, request string
	call              func(operation) (time.Duration, error)
}

// time has a row for each front end that offers op. If op changes the stage, that is restored after each call.
func (f frontEnds) time(op operation, changes bool, baseline probe) ([]row, error) {
	ways := []way{{"command line", op.cli, f.byCommandLine}, {"REST", op.rest, f.byREST}, {"MCP", op.mcp, f.byMCP}}
	ways = slices.DeleteFunc(ways, func(w way) bool { return w.request == "" })
	spent := make([][]time.Duration, len(ways))
	var probes []probe
	for at, w := range ways {
		p := probe{name: fmt.Sprintf("%s (%s), %d pages", op.name, w.frontEnd, f.pages)}
		p.run = func() (int64, error) {
			cpu, err := w.call(op)
			spent[at] = append(spent[at], cpu)
			return 0, err
		}
		if op.given != nil {
			p.before = func() error { return op.given(f.stage) }
		}
		if changes {
			p.after = f.restore
		}
		probes = append(probes, p)
	}
	samples, err := f.lab.alternate(append(probes, baseline)...)
	if err != nil {
		return nil, err
	}
	var rows []row
	for at := range ways {
		measured := timeRow(samples[at], 0, samples[len(ways)])
		afterWarmUp := slices.Sorted(slices.Values(spent[at][1:]))
		measured.cpu = afterWarmUp[len(afterWarmUp)/2]
		rows = append(rows, measured)
	}
	return rows, nil
}

func (f frontEnds) byCommandLine(op operation) (time.Duration, error) {
	out, err := os.Create(f.printed())
	if err != nil {
		return 0, err
	}
	defer out.Close()
	args := strings.Fields(op.cli)
	if op.last != "" {
		args = append(args, op.last)
	}
	cmd := f.command(f.tool(args...)...)
	cmd.Stdin = strings.NewReader(op.input)
	cmd.Stdout = out
	cmd.Stderr = out
	if err := cmd.Run(); err != nil {
		text, _ := os.ReadFile(f.printed())
		return 0, fmt.Errorf("%w\n%.2000s", err, text)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}

func (f frontEnds) byREST(op operation) (time.Duration, error) {
	method, rest, _ := strings.Cut(op.rest, " ")
	address, body, _ := strings.Cut(rest, " ")
	return f.server.cpuDuring(func() error { return call(http.DefaultClient, method, f.url+address, "agent:bench", body) })
}

func (f frontEnds) byMCP(op operation) (time.Duration, error) {
	tool, arguments, _ := strings.Cut(op.mcp, " ")
	return f.mcp.cpuDuring(func() error {
		result, err := f.session.CallTool(context.Background(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		if err != nil || !result.IsError {
			return err
		}
		text, err := json.Marshal(result.Content)
		return errors.Join(fmt.Errorf("%.2000s", text), err)
	})
}

// cpuDuring is the process's CPU time while do runs. It is zero on a system that does not tell.
func (p liveProcess) cpuDuring(do func() error) (time.Duration, error) {
	before, _ := p.cpu()
	err := do()
	after, _ := p.cpu()
	return time.Duration(after-before) * time.Millisecond, err
}
