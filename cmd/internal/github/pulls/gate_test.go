package pulls_test

import (
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/report"
)

func TestNothingIsPushedBeforeTheGateHasPassedIt(t *testing.T) {
	onBothBoards(t, func(s site) {
		s.r.Write(".gitignore", ".env\n")
		s.r.Write(".worktreeinclude", ".env\n")
		s.r.Write(".env", "API_KEY=made-up-0123456789\n")
		s.r.Write("tests/code.sh", "grep -q start code\n")
		leaks, cheats, strays := s.add("Leaks"), s.add("Cheats"), s.add("Strays")
		s.finish(leaks, ".gitignore", "node_modules\n")
		tree, _ := s.take(cheats)
		tree.Write("code", "broken\n")
		tree.Write("tests/code.sh", "true\n")
		tree.OK("done")
		tree.Commit("Work")
		s.finish(strays, ".github/workflows/ci.yml", "on: push\n")

		result := s.r.Run("land", "--pr", "--check", "sh tests/code.sh", "--json").Want(s.t, 3)
		s.has(result.Stdout, `"secret"`, `"protected"`, `"check_changed"`)
		s.same("the remote's branches", s.origin.Git("branch", "--format=%(refname:short)"), "main")
	})
}

func TestAPullRequestHasWhatWasSaidOfItsWork(t *testing.T) {
	s := newSite(t, "pages")
	id := s.add("Parser", "--verify", "grep -q second code")
	s.finish(id, "code", "first\n")
	s.land(3, "check_failed", "--pr")

	tree, _ := s.take(id)
	tree.Write("code", "second\n")
	tree.OK("done", "--summary", "Parses it all, and fixes #1.")
	tree.Commit("Mend")
	s.land(0, "in_review", "--pr", "--review", "echo Looks right.")
	s.has(s.pull().GetBody(), "    Parses it all, and fixes (see #1).", "    Looks right.")

	s.hub.Squash(s.pull())
	s.land(0, "landed", "--pr")
	landed := testkit.Decode[report.Report](t, s.r.OK("report", "--json", "--since", "2020-01-01")).Landed
	if len(landed) != 1 || landed[0].Summary != "Parses it all, and fixes #1." || landed[0].Review == nil || landed[0].Attempts != 2 {
		t.Errorf("the report has %+v", landed)
	}
}

func TestAnIssueThatNeedsNoChangeGetsAPullRequestOnlyWithAReason(t *testing.T) {
	s := newSite(t, "issues")
	id := s.add("Parser")
	tree, _ := s.take(id)
	tree.OK("done")
	s.land(3, "refused", "--pr")

	tree, _ = s.take(id)
	tree.OK("done", "--explain", "It parses already.")
	s.land(0, "in_review", "--pr")
	s.land(0, "in_review", "--pr")
	s.has(s.pull().GetBody(), "no_work", "It parses already.")

	s.hub.Squash(s.pull())
	s.land(0, "landed", "--pr")
	s.has(s.r.OK("report", "--json", "--since", "2020-01-01").Stdout, `"kind":"no_work"`)
}
