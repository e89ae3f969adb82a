package console

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pullwork/cmd/internal/fleet/runner"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/lease"
)

// onFile returns a console whose two streams are one file, and a way to read that.
func onFile(t *testing.T, options Options) (*Console, func() string) {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "screen"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return New(&runner.Plan{Stdout: file, Stderr: file}, options), func() string {
		data, err := os.ReadFile(file.Name())
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
}

func TestProgressWithoutATerminalIsPlainLines(t *testing.T) {
	c, printed := onFile(t, Options{HideWaiting: true})
	c.Waiting(&api.Selection{})
	stdout, _ := c.Output("sso")
	if _, err := io.WriteString(stdout, "compiling\n"); err != nil {
		t.Fatal(err)
	}
	c.Warned(api.Warnings{{Message: "the plan drifted"}})
	c.Warned(api.Warnings{{Message: "the plan drifted"}})
	c.Ended(runner.Result{ID: "sso", Outcome: lease.Finished, Failed: true, ExitCode: 2})
	c.Ended(runner.Result{ID: "audit", Outcome: lease.AwaitingMerge})
	c.Close()
	const want = `[sso] compiling
warning: the plan drifted
failed: sso is finished, but its command exited 2
ended: audit awaits its merge (exit 0)
`
	if got := printed(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestTheLiveTableIsErasedWhole(t *testing.T) {
	c, printed := onFile(t, Options{})
	c.live = true
	c.Began(func() runner.Status {
		return runner.Status{Jobs: []runner.JobStatus{{Slot: 1, Item: "sso", Since: time.Now(), LastLine: strings.Repeat("x", 200)}}, Left: 3}
	})
	c.Close()
	// The table is a blank line, the heading, the job and the totals.
	const erase = "\r\x1b[4A\x1b[J"
	table, _, _ := strings.Cut(printed(), erase)
	if strings.Count(table, "\n") != 4 || !strings.HasSuffix(table, "0 failed, 3 left\n") || !strings.HasSuffix(printed(), erase) {
		t.Errorf("got %q", printed())
	}
	for line := range strings.Lines(table) {
		if len([]rune(line)) > 80 {
			t.Errorf("this line would wrap: %q", line)
		}
	}
}
