//go:build unix

package process

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// A wrapper would stay as the command's parent. It would die of a signal that the command handles, and
// its own failure would look like the command's. So it starts this program instead, which waits inside
// the sandbox until the guard has ended the wrapper and adopted it, and then becomes the command.
const (
	// wrapFlag takes the place of guardFlag for a guard whose program is a wrapper.
	wrapFlag = "--guard-wrapped"
	// enterFlag is the first argument of this program inside the sandbox. Then come the command's program and its argv.
	enterFlag = "--enter"
	// There talkFile leads to the guard, errorsFile is the command's standard error, and selfFile is this program.
	talkFile, errorsFile, selfFile = 3, 4, 5
)

// enterArgs are what a wrapper runs. The sandbox may not show this program's file.
func enterArgs(spec Spec) []string {
	return slices.Concat([]string{"/proc/self/fd/" + strconv.Itoa(selfFile), enterFlag, spec.Path}, spec.Args)
}

// startWrapped is [startPlain] for a wrapper. The id is that of the command, which is the guard's own child by then.
func startWrapped(program string, argv []string) (command int, err error) {
	const tries = 8 // a file may be replaced just as the wrapper mounts it
	for range tries {
		command, err = tryWrapped(program, argv)
		if !errors.Is(err, ErrNoSandbox) {
			break
		}
	}
	return command, err
}

func tryWrapped(program string, argv []string) (int, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return 0, err
	}
	unix.CloseOnExec(pair[0])
	unix.CloseOnExec(pair[1])
	talk := os.NewFile(uintptr(pair[0]), "talk")
	defer talk.Close()
	wrapper, err := launchWrapper(program, argv, os.NewFile(uintptr(pair[1]), "talk"))
	if err != nil {
		return 0, err
	}
	heard := bufio.NewReader(talk)
	command, complaints := awaitEntry(heard)
	_ = wrapper.Kill() // one that failed has ended already
	_, _ = wrapper.Wait()
	if command == 0 && complaints == "" { // as after Ctrl-C
		return 0, errors.New(program + " ended before the command could start")
	}
	if command == 0 {
		return 0, fmt.Errorf("%w: %s", ErrNoSandbox, complaints)
	}
	_, _ = talk.WriteString("\n") // if the command has been killed meanwhile, its status says so
	if failure, _ := io.ReadAll(heard); len(failure) > 0 {
		return 0, errors.New(string(failure))
	}
	return command, nil
}

// launchWrapper starts a wrapper whose complaints go to talk, and closes that.
func launchWrapper(program string, argv []string, talk *os.File) (*os.Process, error) {
	defer talk.Close()
	path, err := ownProgram()
	if err != nil {
		return nil, err
	}
	self, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer self.Close()
	files := []*os.File{os.Stdin, os.Stdout, talk, talkFile: talk, errorsFile: os.Stderr, selfFile: self}
	return os.StartProcess(program, argv, &os.ProcAttr{Files: files})
}

// awaitEntry returns the id of this program inside the sandbox, or else zero and what the wrapper said.
func awaitEntry(heard *bufio.Reader) (pid int, complaints string) {
	var lines []string
	for {
		line, err := heard.ReadString('\n')
		if number, entered := strings.CutPrefix(line, enterFlag); entered {
			pid, _ = strconv.Atoi(strings.TrimSpace(number))
			return pid, ""
		}
		lines = append(lines, strings.Fields(line)...)
		if err != nil {
			return 0, strings.Join(lines, " ")
		}
	}
}

// enter becomes the command once the guard says so. It returns only if that fails.
func enter(program string, argv []string) {
	talk := os.NewFile(talkFile, "talk")
	fmt.Fprintf(talk, "\n%s %d\n", enterFlag, os.Getpid())
	if _, err := talk.Read(make([]byte, 1)); err != nil {
		return // the guard has died
	}
	for _, file := range []int{talkFile, errorsFile, selfFile} {
		unix.CloseOnExec(file)
	}
	err := unix.Dup2(errorsFile, syscall.Stderr)
	if err == nil {
		err = syscall.Exec(program, argv, os.Environ())
	}
	fmt.Fprintf(talk, "in the sandbox, %s: %v", program, err)
}
