package issues_test

import (
	"fmt"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit/githubtest"
)

func TestAnUndoReopensIssuesThatClosedLongAgo(t *testing.T) {
	g := newRig(t)
	first := g.hub.NewIssue("Parser", "", "ready")
	second := g.hub.NewIssue("Printer", fmt.Sprint("Blocked by #", first), "ready")
	work := func(number int) {
		g.r.Actor("agent:a").OK("run", fmt.Sprint(number), "--worktree", "--", "sh", "-ec", `echo code > "$KIWI_ITEM.txt"; git add -A; git commit -qm Work; git pull-work done`)
		g.r.OK("land", "--no-check")
	}
	work(first)
	work(second)
	g.want("state", g.hub.Issue(second).GetState(), "closed")

	// A new clone lists only the issues that were closed last.
	for range 100 {
		g.hub.Call(githubtest.Owner, "PATCH", fmt.Sprint("issues/", g.hub.NewIssue("Old", "")), `{"state":"closed"}`)
	}
	clone := g.r.Clone("later")
	g.want("listed", fmt.Sprint(strings.Contains(clone.OK("list", "--all").Stdout, "Printer")), "false")
	g.want("reason", g.run(clone, 3, "undo", fmt.Sprint(first), "--no-check").Reason, "has_dependents")

	g.r.OK("undo", fmt.Sprint(first), "--dependents", "--no-check", "--feedback", "Use tabs.")
	g.want("code", g.r.Git("ls-files", "*.txt"), "")
	g.r.OK("sweep")
	items := g.list(g.r)
	g.want("ready", fmt.Sprint(items[first].Ready, items[second].Ready), "true false")
	g.wantIn(g.run(g.r, 0, "show", fmt.Sprint(second)).Body, "because it depends on 1", "Use tabs.")

	work(first)
	g.want("state", g.hub.Issue(first).GetState(), "closed")
	g.r.OK("undo", fmt.Sprint(first), "--drop", "--no-check")
	g.want("reason", g.hub.Issue(first).GetStateReason(), "not_planned")
}
