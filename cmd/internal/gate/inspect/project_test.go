package inspect_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/gate/inspect"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// files are by path. The content gone deletes one.
type files map[string]string

const gone = "\x00"

// A project has a target, and the worktree of an agent that works on the item "one".
type project struct {
	t           *testing.T
	main, agent *testkit.Repo
	commands    workspace.Commands
	record      *selection.Record
}

func write(t *testing.T, r *testkit.Repo, changed files) {
	t.Helper()
	for path, text := range changed {
		if text == gone {
			testkit.Must(t, os.Remove(r.Path(path)))
		}
	}
	for path, text := range changed {
		if text != gone {
			r.Write(path, text)
		}
	}
}

// plan commits base, which may have its own page for "one". The agent has not begun.
func plan(t *testing.T, base files) *project {
	t.Helper()
	p := &project{t: t, main: testkit.NewRepo(t), record: &selection.Record{Path: "tasks/one.md", ID: "one", Item: "one"}}
	p.main.Page("one")
	write(t, p.main, base)
	p.main.Commit("Plan")
	return p
}

func (p *project) begin() *project {
	p.agent = p.main.In(p.main.Dir + "-work")
	p.main.Git("worktree", "add", "-b", "work", p.agent.Dir, p.main.Git("rev-parse", "main"))
	return p
}

func start(t *testing.T, base files) *project {
	t.Helper()
	return plan(t, base).begin()
}

// work commits on the agent's branch.
func (p *project) work(changed files) *project {
	p.t.Helper()
	write(p.t, p.agent, changed)
	p.agent.Commit("Work")
	return p
}

// land commits on the target, as another item.
func (p *project) land(id string, changed files) {
	p.t.Helper()
	write(p.t, p.main, changed)
	p.main.Commit("Land " + id + "\n\nWork-Item: " + id)
}

func (p *project) view() *backlog.View {
	p.t.Helper()
	v, err := backlog.Read(p.t.Context(), worktest.Open(p.t, p.main, "human:dev"))
	testkit.Must(p.t, err)
	return v
}

func (p *project) holder() selection.Holder {
	return selection.Holder{Actor: "agent:a", Branch: "work", Worktree: p.agent.Dir, Linked: true}
}

func (p *project) inspect() *inspect.Result {
	p.t.Helper()
	v := p.view()
	tip := p.main.Git("rev-parse", "work")
	tree := p.main.Git("--no-replace-objects", "merge-tree", "--write-tree", v.Target.SHA, tip)
	result, err := inspect.Inspect(v, p.commands, inspect.Work{Records: []*selection.Record{p.record}, Holder: p.holder(), Tip: tip, Tree: tree})
	testkit.Must(p.t, err)
	return result
}

func (p *project) foresee() *inspect.Result {
	p.t.Helper()
	result, err := inspect.Foresee(p.view(), p.commands, p.record, p.holder())
	testkit.Must(p.t, err)
	return result
}

// finds fails the test unless inspection finds just that. See [want].
func (p *project) finds(wanted ...string) {
	p.t.Helper()
	want(p.t, p.inspect().Findings, wanted...)
}

// want compares findings, in order, with texts of the form "kind" or "kind: part of the message".
func want(t *testing.T, findings []selection.Finding, wanted ...string) {
	t.Helper()
	wanted = slices.DeleteFunc(wanted, func(text string) bool { return text == "" })
	fits := slices.EqualFunc(findings, wanted, func(f selection.Finding, text string) bool {
		kind, part, _ := strings.Cut(text, ": ")
		return string(f.Kind) == kind && strings.Contains(f.Message, part)
	})
	var got []string
	for _, f := range findings {
		got = append(got, string(f.Kind)+": "+f.Message)
		bounded := len(f.Files) <= 20 && len(f.Message) <= 400 && !strings.ContainsAny(f.Message, "\n\x1b")
		if f.Files == nil || f.Advice == "" || !bounded {
			t.Errorf("a finding is malformed: %+v", f)
		}
	}
	if !fits {
		t.Errorf("found %q\nwant  %q", got, wanted)
	}
}
