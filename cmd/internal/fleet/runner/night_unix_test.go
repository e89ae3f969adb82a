//go:build unix

package runner_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"pullwork/cmd/internal/dev/workload"
	"pullwork/cmd/internal/fleet/timeline"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/report"
	"pullwork/gitstore"
)

// nightAgent misbehaves as its item's id says. $NIGHT is a folder that all attempts share.
const nightAgent = `set -e
once() { mkdir "$NIGHT/$KIWI_ITEM" 2>/dev/null; }
if [ -e "$NIGHT/limit" ]; then echo "You have hit your usage limit"; exit 1; fi
echo "$KIWI_ITEM" >>"$NIGHT/starts"
echo work >>"$KIWI_ITEM.txt"
case $KIWI_ITEM in
hangs) ! once || sleep 600 ;;
crashes-once) ! once || kill -9 $$ ;;
always-crashes) printf 'boom \033]0;title\007 %s\n' "$KIWI_ATTEMPT"; exit 9 ;;
leaves-children) sleep 600 & echo $! >"$NIGHT/child" ;;
forgets) ! once || exec git pull-work done ;;
asks) exec git pull-work ask 'Which colour?' ;;
files-more) git pull-work new Follow-up ;;
outlives-the-run) ! once || sleep 600 ;;
esac
git pull-work done
git add -A
git commit -qm "Do $KIWI_ITEM"`

// watchFor starts a run, and returns once it has printed text. Its output is read to the end.
func watchFor(t *testing.T, cmd *exec.Cmd, text string) {
	t.Helper()
	out, in, err := os.Pipe()
	check(t, err)
	cmd.Stdout, cmd.Stderr = in, in
	check(t, cmd.Start())
	check(t, in.Close())
	t.Cleanup(func() { _ = cmd.Process.Kill(); _ = out.Close() })
	lines, seen := bufio.NewScanner(out), ""
	for !strings.Contains(seen, text) {
		if !lines.Scan() {
			t.Fatalf("no %q in %s", text, seen)
		}
		seen += lines.Text() + "\n"
	}
	go func() { _, _ = io.Copy(io.Discard, out) }()
}

func needs(t *testing.T, r *testkit.Repo) (kinds []string, found report.Report) {
	t.Helper()
	found = testkit.Decode[report.Report](t, r.OK("report", "--json"))
	for _, need := range found.NeedsYou {
		kinds = append(kinds, string(need.Kind)+" "+need.ID)
	}
	return kinds, found
}

func TestANightWithEveryKindOfTrouble(t *testing.T) {
	good := []string{"crashes-once", "files-more", "forgets", "hangs", "leaves-children", "outlives-the-run"}
	night := t.TempDir()
	r := board(t, append([]string{"always-crashes", "asks"}, good...)...).With("NIGHT=" + night)
	r.Page("after-asks", "blocked_by: [asks]")
	r.Commit("Plan more")
	run := []string{"run", "--jobs", "3", "--land", "--check", "true", "--timeout", "15s", "--", "sh", "-c", nightAgent}

	check(t, os.WriteFile(night+"/limit", nil, 0o666))
	first := r.Tool(run...)
	watchFor(t, first, "paused:")
	check(t, first.Process.Signal(syscall.SIGINT))
	_ = first.Wait()
	if _, found := needs(t, r); len(found.NeedsYou) != 1 || !strings.Contains(found.NeedsYou[0].Message, "usage limit") {
		t.Errorf("after a run that ended paused, the report has %+v", found.NeedsYou)
	}
	if trees := r.Git("worktree", "list"); strings.Contains(trees, "\n") {
		t.Errorf("a usage limit left worktrees:\n%s", trees)
	}

	repo, err := gitstore.Open(r.Dir)
	check(t, err)
	spans := timeline.Read(repo, time.Time{})
	isThePause := func(span timeline.Span) bool {
		return span.Kind == timeline.Pause && span.Outcome == "agents fail without changing anything" && !span.Open
	}
	if !slices.ContainsFunc(spans, isThePause) {
		t.Errorf("the timeline has no pause that ended with its run: %+v", spans)
	}

	second := r.Tool(run...)
	watchFor(t, second, "paused:")
	check(t, os.Remove(night+"/limit"))
	eventually(t, "the start that the run is killed in", func() bool { _, err := os.Stat(night + "/outlives-the-run"); return err == nil })
	check(t, second.Process.Kill())
	_ = second.Wait()

	last := r.Run(run...).Want(t, 3)
	kinds, found := needs(t, r)
	if want := []string{"question asks", "failed always-crashes"}; !slices.Equal(kinds, want) {
		t.Fatalf("the report needs %q, want %q, after\n%s", kinds, want, last)
	}
	var landed []string
	for _, item := range found.Landed {
		landed = append(landed, item.ID)
	}
	if slices.Sort(landed); !slices.Equal(landed, slices.Sorted(slices.Values(append(good, "follow-up")))) || len(found.Created) != 1 {
		t.Errorf("landed %q, and filed %+v", landed, found.Created)
	}
	if got := r.Read("outlives-the-run.txt"); got != "work\nwork\n" {
		t.Errorf("the work of the killed run was not resumed: %q", got)
	}
	if starts := strings.Fields(r.In(night).Read("starts")); len(slices.DeleteFunc(starts, func(id string) bool { return id != "asks" })) > 2 {
		t.Errorf("the question was asked again: %q", starts)
	}
	logs := r.Exec("sh", "-c", found.NeedsYou[1].Hint).Want(t, 0).Stdout
	if strings.Count(logs, "boom") < 3 || strings.ContainsAny(logs+last.Stdout+last.Stderr, "\x1b\a") {
		t.Errorf("logs %q, run %q", logs, last)
	}
	child, err := strconv.Atoi(strings.TrimSpace(r.In(night).Read("child")))
	check(t, err)
	eventually(t, "the end of an agent's child", func() bool {
		state := r.Exec("sh", "-c", "cat /proc/$0/stat || ps -o stat= -p $0", strconv.Itoa(child))
		return state.Code != 0 || strings.Contains(state.Stdout, "Z")
	})
}

func TestAFleetLandsABacklogWithHotFiles(t *testing.T) {
	t.Parallel()
	const items = 12
	for name, flags := range map[string][]string{"avoiding overlap": nil, "with no overlap": {"--no-overlap"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testkit.NeedProgram(t, "make")
			r, backlog := testkit.NewRepo(t), workload.New(7, items)
			r = r.With("STARTS=" + r.Path("../starts"))
			for path, text := range backlog.Code {
				r.Write(path, text)
			}
			for path, text := range backlog.Pages(r.Commit("Code")) {
				r.Write(path, text)
			}
			r.Commit("Plan")
			r.OK(slices.Concat([]string{"run", "--jobs", "4", "--land", "--check", "make test"}, flags, []string{"--", "sh", "-c", workload.Agent})...)
			if missing := backlog.Missing(r.Read); missing != "" {
				t.Error(missing)
			}
			starts := strings.Fields(r.Read("../starts"))
			if most := map[bool]int{true: items, false: 2 * items}[flags != nil]; len(starts) > most {
				t.Errorf("agents were started for %q", starts)
			}
			if left := r.Git("worktree", "list") + r.Git("branch", "--list", "agent/*"); strings.Contains(left, "agent") || len(claims(t, r)) > 0 {
				t.Errorf("left behind: %s %+v", left, claims(t, r))
			}
		})
	}
}
