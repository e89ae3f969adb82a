//go:build unix

package process

import (
	"errors"
	"io"
	"os"
	"slices"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"
)

const (
	// guardFlag is the first argument of a guard. Then come the lock, the program and its argv.
	guardFlag = "--guard"
	// leashFile closes when the command is to end, after a byte if that is urgent. newsFile takes why it did not start.
	leashFile, newsFile = 3, 4
)

func isGuardFlag(arg string) bool { return arg == guardFlag || arg == wrapFlag }

// guardArgs are the arguments with which this program guards a command.
func guardArgs(spec Spec) []string {
	if len(spec.Wrapper) == 0 {
		return slices.Concat([]string{os.Args[0], guardFlag, spec.Lock, spec.Path}, spec.Args)
	}
	return slices.Concat([]string{os.Args[0], wrapFlag, spec.Lock, spec.Wrapper[0]}, spec.Wrapper, enterArgs(spec))
}

// Guard does a guard's work if this process was started as one, and returns the
// command's status. The program calls it before anything else.
func Guard(args []string) (status int, isGuard bool) {
	if len(args) >= 3 && args[0] == enterFlag {
		enter(args[1], args[2:])
		return 1, true
	}
	if len(args) < 4 || !isGuardFlag(args[0]) {
		return 0, false
	}
	unix.CloseOnExec(leashFile)
	unix.CloseOnExec(newsFile)
	leash := os.NewFile(leashFile, "leash")
	news := os.NewFile(newsFile, "news")
	CatchSignals(make(chan os.Signal, 1)) // they reach the command too, which decides
	below := watchBelow()
	if args[1] != "" {
		lock := flock.New(args[1])
		_ = lock.RLock() // without it, a successor only starts sooner
		defer lock.Close()
	}
	start := startPlain
	if args[0] == wrapFlag {
		start = startWrapped
	}
	command, err := start(args[2], args[3:])
	if err != nil {
		_, _ = news.WriteString(err.Error())
		return 1, true
	}
	_ = news.Close()

	exited := make(chan int, 1)
	childless := make(chan struct{})
	released := make(chan int64, 1)
	go reap(command, exited, childless)
	go func() {
		said, _ := io.Copy(io.Discard, leash)
		released <- said
	}()
	grace := stopGrace
	select {
	case status = <-exited:
		exited <- status
	case said := <-released:
		if said > 0 {
			grace = urgentGrace
		}
	}
	below.end(childless, grace)
	return <-exited, true
}

// startPlain starts the guard's command, and returns its id.
func startPlain(program string, argv []string) (int, error) {
	command, err := os.StartProcess(program, argv, &os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}})
	if err != nil {
		return 0, err
	}
	return command.Pid, nil
}

// reap waits for every child, adopted ones too, until there is none.
func reap(command int, exited chan<- int, childless chan<- struct{}) {
	for {
		var status unix.WaitStatus
		switch pid, err := unix.Wait4(-1, &status, 0, nil); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			close(childless)
			return
		case pid == command && status.Signaled():
			exited <- StatusOf(status.Signal())
		case pid == command:
			exited <- status.ExitStatus()
		}
	}
}
