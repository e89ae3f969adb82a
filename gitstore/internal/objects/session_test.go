package objects

import (
	"fmt"
	"math/rand/v2"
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
			brought, _ := s.BroughtBy([]string{tip})
			same(t, "what it brought", brought[0], rawChanges(r.Git(append(raw, "--root", "--diff-merges=first-parent", tip)...)))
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

// tangle makes commits with up to three parents, whose dates may be equal or run backwards.
func tangle(r *gittest.Repo, random *rand.Rand, skew int) []string {
	var stream strings.Builder
	const count = 12
	for n := range count {
		fmt.Fprintf(&stream, "reset refs/heads/c%02[1]d\ncommit refs/heads/c%02[1]d\nmark :%d\n", n, n+1)
		fmt.Fprintf(&stream, "committer A <a@example.com> %d +0000\ndata 2\n%02d\n", 1e9+n/2+random.IntN(skew), n)
		for at, back := range random.Perm(min(n, 4))[:min(n, 1+random.IntN(5)/2)] {
			fmt.Fprintf(&stream, "%s :%d\n", []string{"from", "merge"}[min(at, 1)], n-back)
		}
	}
	r.Pipe(stream.String(), "fast-import", "--quiet")
	return strings.Fields(r.Git("for-each-ref", "--format=%(objectname)"))
}

func TestASessionFindsOnlyTheOneBestMergeBase(t *testing.T) {
	t.Parallel()
	answered := 0
	for seed := range 6 {
		r := gittest.New(t)
		commits := tangle(r, rand.New(rand.NewPCG(uint64(seed), 0)), 1+seed%3*2)
		s := sessionOf(t, r)
		ancestors := map[string][]string{}
		for _, c := range commits {
			ancestors[c] = slices.Sorted(slices.Values(strings.Fields(r.Git("rev-list", c))))
		}
		for _, a := range commits {
			for _, b := range commits {
				if base, ok := s.MergeBase(t.Context(), a, b); ok {
					answered++
					shared := slices.DeleteFunc(slices.Clone(ancestors[a]), func(c string) bool { return !slices.Contains(ancestors[b], c) })
					same(t, fmt.Sprint("with seed ", seed, ", what the base has"), ancestors[base], shared)
				}
			}
		}
		twice := slices.Concat(commits, commits[:2])
		present, _ := s.Commits(twice)
		same(t, "the commits", present, strings.Fields(r.Git(append([]string{"rev-list", "--no-walk"}, twice...)...)))
	}
	same(t, "whether it mostly answers", answered > 300, true)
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
