package objects

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/gittest"
)

func sessionOf(t *testing.T, r *gittest.Repo) *Session {
	t.Helper()
	s := NewSession(r.Path(".git"), func(args ...string) git.Cmd { return git.Cmd{Dir: r.Dir, Args: args} })
	t.Cleanup(s.Close)
	return s
}

// oddHistory adds a change of mode, a link, a submodule, and a merge with changes of its own.
func oddHistory(r *gittest.Repo, commits []string) []string {
	commit := func(args ...string) {
		r.Git(append([]string{"commit", "-qm", "More"}, args...)...)
		commits = append(commits, r.Git("rev-parse", "HEAD"))
	}
	r.Git("switch", "-qc", "odd")
	r.Git("update-index", "--chmod=+x", "a/b")
	r.Git("update-index", "--add", "--cacheinfo", "120000,"+r.Git("rev-parse", "HEAD:a/b")+",link")
	r.Git("update-index", "--add", "--cacheinfo", "160000,"+commits[0]+",module")
	commit()
	r.Git("switch", "-qf", "main")
	commit("--allow-empty")
	r.Git("merge", "-q", "--no-commit", "odd")
	r.Write("in the merge", "1")
	r.Git("add", "in the merge")
	r.Git("rm", "-q", "tasks-old/x")
	commit()
	return commits
}

// rawChanges reads git's raw format, with the first parent's side of a merge.
func rawChanges(output string) (changes []Difference) {
	version := func(mode, id string) Version {
		if mode == "000000" {
			return Version{}
		}
		return Version{mode, id}
	}
	for pair := range slices.Chunk(names(output), 2) {
		status := strings.Fields(strings.TrimLeft(pair[0], ":"))
		sides := len(status) / 2
		changes = append(changes, Difference{pair[1], version(status[0], status[sides]), version(status[sides-1], status[2*sides-1])})
	}
	return changes
}

func TestASessionAnswersAsGitOrNotAtAll(t *testing.T) {
	eachFormat(t, func(t *testing.T, r *gittest.Repo, commits []string) {
		commits = oddHistory(r, commits)
		s := sessionOf(t, r)
		readable := strings.HasSuffix(t.Name(), "loose") || strings.HasSuffix(t.Name(), "packed")
		raw := []string{"diff-tree", "-r", "-z", "--raw", "--no-commit-id", "--no-abbrev", "--no-renames", "--ignore-submodules=none"}
		lines := 0
		for _, tip := range commits {
			made, ok := s.MadeBy([]string{tip})
			same(t, "whether it answers", ok, readable)
			if !ok {
				continue
			}
			same(t, "what a commit made", made[0], rawChanges(r.Git(append(raw, "--root", "-c", tip)...)))
			tree := r.Git("rev-parse", tip+"^{tree}")
			for _, base := range commits {
				changes, _ := s.Between(base, tree)
				same(t, "the changes", changes, rawChanges(r.Git(append(raw, base, tip)...)))
				_, err := r.Try("merge-base", "--is-ancestor", base, tip)
				same(t, "whether it reaches", s.SurelyReaches(tip, base), err == nil)
				if line, ok := s.Line(t.Context(), base, tip); ok {
					lines += len(line)
					same(t, "the line", line, strings.Fields(r.Git("rev-list", "--topo-order", "--reverse", base+".."+tip)))
				}
			}
		}
		same(t, "whether any line was found", lines > 0, readable)
	})
}

func TestASessionReadsOnlyWhatIsSmallAndThere(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	commit := r.Commit("Start", "small", "text", "large", strings.Repeat("x", largestObject+1))
	small := r.Git("rev-parse", "HEAD:small")
	large := r.Git("rev-parse", "HEAD:large")
	s := sessionOf(t, r)
	sizes, _ := s.Sizes([]string{small, large})
	same(t, "the sizes", sizes, []int64{4, largestObject + 1})
	contents, _ := s.Contents([]string{small, commit})
	same(t, "the contents", fmt.Sprintf("%.4s", contents), "[text tree]")
	for _, id := range []string{large, strings.Repeat("1", 40), strings.Repeat("0", 40), "HEAD", small[:12], ""} {
		if _, ok := s.Contents([]string{small, id}); ok {
			t.Errorf("it read %q", id)
		}
		if _, ok := s.Between(commit, id); ok {
			t.Errorf("it compared with %q", id)
		}
	}

	s.Close()
	must(t, os.WriteFile(r.Path(".git/shallow"), []byte(commit+"\n"), 0o644))
	for name, unable := range map[string]*Session{"closed": s, "shallow": sessionOf(t, r), "absent": SessionOf(t.Context())} {
		if unable.SurelyReaches(commit, commit) {
			t.Errorf("a session that is %s answered", name)
		}
	}
}

func TestASessionRunsACommandOnceUnlessItFails(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	s := sessionOf(t, r)
	ask := func(input string) string {
		out, _ := s.Once(t.Context(), git.Cmd{Dir: r.Dir, Args: []string{"rev-list", "-1", "--stdin"}, Stdin: strings.NewReader(input)})
		return strings.TrimSpace(string(out))
	}
	same(t, "a failure", ask("main\n"), "")
	first := r.Commit("First", "a", "1")
	same(t, "the first answer", ask("main\n"), first)
	second := r.Commit("Second", "a", "2")
	same(t, "the same question", ask("main\n"), first)
	same(t, "another question", ask("HEAD\n"), second)
}
