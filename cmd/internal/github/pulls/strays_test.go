package pulls_test

import (
	"strings"
	"testing"
)

func TestAnAgentsCommitOnTheTargetIsNotPublishedWithOtherWork(t *testing.T) {
	s := newSite(t, "pages")
	strays, honest := s.add("Strays"), s.add("Honest")
	s.r.OK("run", strays, "--jobs", "1", "--", "sh", "-ec",
		`echo unchecked > "$0/code"; git -C "$0" commit -qam Unchecked; echo work > work; git pull-work done; git add -A; git commit -qm Done`, s.r.Path("."))
	s.finish(honest, "docs", "words\n")

	for _, command := range [][]string{{"land", "--pr"}, {"land", honest, "--pr"}, {"run", "--land", "--pr", "--", "true"}} {
		said := s.r.Run(command...).Stderr
		if strings.Contains(said, "git push") || !strings.Contains(said, "Unchecked") {
			t.Errorf("%q should name the agent's commit, and not advise a push:\n%s", command, said)
		}
		s.same("the remote's branches", s.origin.Git("branch", "--format=%(refname:short)"), "main")
	}

	s.r.Git("revert", "--no-edit", "HEAD")
	s.has(s.r.Run("land", "--pr").Want(t, 4).Stderr, "git push origin main")
}
