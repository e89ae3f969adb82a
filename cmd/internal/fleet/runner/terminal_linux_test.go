package runner_test

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"pullwork/cmd/internal/testkit"
)

// A console is an interactive shell on a pseudo-terminal.
type console struct {
	t      *testing.T
	master *os.File
	unread string
}

func openConsole(t *testing.T, r *testkit.Repo) *console {
	t.Helper()
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	check(t, err)
	check(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	check(t, err)
	slave, err := os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|unix.O_NOCTTY, 0)
	check(t, err)
	defer slave.Close()
	shell := r.With("PS1=prompt:").Command("sh", "-i")
	shell.Stdin, shell.Stdout, shell.Stderr = slave, slave, slave
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	check(t, shell.Start())
	c := &console{t: t, master: os.NewFile(uintptr(fd), "ptmx")}
	t.Cleanup(func() { _ = c.master.Close(); _ = shell.Wait() })
	c.press("", "prompt:")
	return c
}

// press types keys, and reads up to the answer.
func (c *console) press(keys, answer string) {
	c.t.Helper()
	_, err := c.master.WriteString(keys)
	check(c.t, err)
	check(c.t, c.master.SetReadDeadline(time.Now().Add(25*time.Second)))
	for buffer := make([]byte, 4096); !strings.Contains(c.unread, answer); {
		n, err := c.master.Read(buffer)
		if c.unread += string(buffer[:n]); err != nil {
			c.t.Fatalf("no %q in %q: %v", answer, c.unread, err)
		}
	}
	_, c.unread, _ = strings.Cut(c.unread, answer)
}

func TestALoneJobHasTheTerminal(t *testing.T) {
	r := board(t, "a", "b", "c")
	r.Write("../ask.sh", `echo $$ > ../pid; echo "asking $KIWI_ITEM"; read answer </dev/tty; echo "heard $answer"`)
	c := openConsole(t, r)
	c.press("git pull-work run --loop -- sh ../ask.sh\n", "asking a")
	c.press("one\n", "heard one")
	c.press("", "asking b")
	c.press("\x1a", "prompt:") // Ctrl-Z
	eventually(t, "the script stops, so that it reads no more keys", func() bool {
		stat, _ := os.ReadFile("/proc/" + strings.TrimSpace(r.Read("../pid")) + "/stat") // a failure is no stop
		return strings.Contains(string(stat), ") T ")
	})
	c.press("fg\n", "ask.sh")
	c.press("two\n", "heard two")
	c.press("", "asking c")
	c.press("\x03", "prompt:") // Ctrl-C
	c.press("echo status=$?\n", "status=130")
	if got := claims(t, r); len(got) != 0 {
		t.Errorf("claims = %+v", got)
	}
	// In a pipe, the command gets the terminal when it asks for it.
	c.press("git pull-work run -- sh ../ask.sh | cat\n", "asking a")
	c.press("three\n", "heard three")
	c.press("", "prompt:")
}

func TestAKilledRunTakesItsCommandAlong(t *testing.T) {
	s := begin(t, board(t, "a"), "echo up; exec sleep 60")
	check(t, s.Process.Kill())
	s.end(t, -1)
}

func TestAFleetShowsALiveTableAndStopsAtCtrlC(t *testing.T) {
	r := board(t, "a", "b").With("TERM=xterm", "NO_COLOR=1")
	r.Write("../agent.sh", `echo "$KIWI_ITEM" >"$KIWI_ITEM.txt"
		[ "$KIWI_ITEM" = a ] || [ -n "$AGAIN" ] || { echo thinking hard; sleep 600; }
		git pull-work done; git add -A; git commit -qm Done`)
	run := "git pull-work run --jobs 2 --land --no-check -- sh " + r.Path("../agent.sh") + "\n"
	c := openConsole(t, r)
	c.press(run, "LAST LINE")
	c.press("", "thinking hard")
	c.press("", "1 landed, 0 returned, 0 failed, 1 left")
	c.press("\x03", "run the same command again")
	c.press("", "prompt:")
	if got := r.Git("show", "main:a.txt"); got != "a" {
		t.Errorf("a.txt = %q", got)
	}
	c.press("AGAIN=1 "+run, "Nothing needs you")
	c.press("", "prompt:")
	if got := r.Git("show", "main:b.txt"); got != "b" {
		t.Errorf("b.txt = %q", got)
	}
}
