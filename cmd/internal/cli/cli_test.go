package cli

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/api"
)

// A printed is what one call of [Main] left.
type printed struct {
	stdout, stderr string
	code           int
}

// callMain runs the program in this process, in the repository.
func callMain(t *testing.T, r *testkit.Repo, args ...string) printed {
	t.Helper()
	r.Isolate()
	t.Chdir(r.Dir)
	files := r.In(t.TempDir())
	defer redirect(t, &os.Stdout, files.Path("stdout"))()
	defer redirect(t, &os.Stderr, files.Path("stderr"))()
	code := Main(args)
	return printed{stdout: files.Read("stdout"), stderr: files.Read("stderr"), code: code}
}

func redirect(t *testing.T, stream **os.File, path string) (restore func()) {
	t.Helper()
	file, err := os.Create(path)
	testkit.Must(t, err)
	before := *stream
	*stream = file
	return func() {
		*stream = before
		testkit.Must(t, file.Close())
	}
}

func boardRepo(t *testing.T) *testkit.Repo {
	t.Helper()
	r := testkit.NewRepo(t)
	r.Config(testkit.AcceptGaps)
	r.Page("a", `title: "Clear \e[2J the screen"`)
	r.Page("held")
	r.Commit("Plan")
	r.Actor("agent:other").OK("claim", "held")
	return r
}

func TestAFailureHasOneExitCodeAsTextAndAsJSON(t *testing.T) {
	r := boardRepo(t)
	for _, c := range []struct {
		args   []string
		code   int
		reason api.Reason
	}{
		{[]string{"lsit"}, 2, api.ReasonBadUsage},
		{[]string{"list", "--no-such-flag"}, 2, api.ReasonBadUsage},
		{[]string{"list", "--limit", "many"}, 2, api.ReasonBadUsage},
		{[]string{"list", "--label", " "}, 2, api.ReasonBadUsage},
		{[]string{"claim", "a", "--actor", ""}, 2, api.ReasonBadUsage},
		{[]string{"show", "a", "held"}, 2, api.ReasonBadUsage},
		{[]string{"list", "-C", testkit.NewDir(t).Dir}, 2, api.ReasonNotARepository},
		{[]string{"claim", "held"}, 3, api.ReasonAlreadyClaimed},
		{[]string{"show", "nothing"}, 5, api.ReasonNotFound},
		{[]string{"release", "held"}, 6, api.ReasonNotHolder},
	} {
		t.Run(c.args[0]+" "+string(c.reason), func(t *testing.T) {
			text := callMain(t, r, c.args...)
			testkit.Same(t, "exit code", text.code, c.code)
			testkit.Same(t, "stdout", text.stdout, "")
			if !strings.HasPrefix(text.stderr, "error: ") || !strings.Contains(text.stderr, "\nhint: ") {
				t.Errorf("want an error and a hint: %s", text.stderr)
			}

			asJSON := callMain(t, r, slices.Concat(c.args, []string{"--json"})...)
			var failure api.Error
			testkit.Must(t, json.Unmarshal([]byte(asJSON.stdout), &failure))
			testkit.Same(t, "exit code with --json", asJSON.code, c.code)
			testkit.Same(t, "reason", failure.Reason, c.reason)
			testkit.Same(t, "stderr with --json", asJSON.stderr, "")
		})
	}
}

func TestAReadPrintsOneLineOfJSONOrTextThatCannotSteerATerminal(t *testing.T) {
	r := boardRepo(t)
	for _, line := range []string{"list", "show a", "status", "board", "graph", "claims", "report", "drift a", "log", "next --dry-run"} {
		text := callMain(t, r, strings.Fields(line)...)
		wantCode := 0
		if line == "drift a" {
			wantCode = 4 // the page has no base, so its plan is NOT_VERIFIED
		}
		testkit.Same(t, "the exit code of "+line, text.code, wantCode)
		if text.stdout == "" || strings.Contains(text.stdout+text.stderr, "\x1b") {
			t.Errorf("%s printed %q and %q", line, text.stdout, text.stderr)
		}
		asJSON := callMain(t, r, strings.Fields(line+" --json")...)
		var object map[string]any
		testkit.Must(t, json.Unmarshal([]byte(asJSON.stdout), &object))
		testkit.Same(t, "the lines of "+line+" --json", strings.Count(asJSON.stdout, "\n"), 1)
	}
	testkit.Same(t, "changes", r.Git("status", "--porcelain"), "")
}

func TestTheBareCommandHasTheFlagsOfNext(t *testing.T) {
	root := Root()
	next, _, err := root.Find([]string{"next"})
	testkit.Must(t, err)
	next.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		bare := root.Flags().Lookup(flag.Name)
		if bare == nil || bare.DefValue != flag.DefValue {
			t.Errorf("the bare command's --%s differs", flag.Name)
		}
	})
}

func TestEveryCommandAndFlagHasHelp(t *testing.T) {
	var visit func(cmd *cobra.Command)
	visit = func(cmd *cobra.Command) {
		if cmd.Hidden {
			return
		}
		if cmd.Short == "" {
			t.Errorf("%s has no summary", cmd.CommandPath())
		}
		if cmd.Parent() == cmd.Root() && cmd.GroupID == "" {
			t.Errorf("%s is in no group", cmd.CommandPath())
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if flag.Usage == "" && !flag.Hidden {
				t.Errorf("%s --%s has no help", cmd.CommandPath(), flag.Name)
			}
		})
		for _, below := range cmd.Commands() {
			visit(below)
		}
	}
	visit(Root())
}
