package footprints

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
)

// TraceSuffix ends the name of a trace's file. The git commands that this program runs are left out of such a file.
const TraceSuffix = git.TraceSuffix

// Bounds on what is kept of a command line.
const (
	mostArgs   = 24
	longestArg = 200
)

// TraceTo returns the variables that have every git command append its events to a file, whose path is absolute.
func TraceTo(file string) []string {
	return []string{git.TraceVariable + "=" + file, "GIT_TRACE2_EVENT_BRIEF=0", "GIT_TRACE2_EVENT_NESTING=1"}
}

// CurrentTrace returns the file to which this process was told to have git write, or "".
func CurrentTrace() string { return os.Getenv(git.TraceVariable) }

// A Command is one run of git.
type Command struct {
	// Session is git's own name for the process.
	Session string `json:"session"`
	// Verb is the built-in command, whatever alias led to it, and Args are what follows it.
	Verb string   `json:"verb,omitempty"`
	Args []string `json:"args,omitempty"`
	// Within are the verbs of the git commands that started it, the outermost first.
	Within []string `json:"within,omitempty"`
	// Dir is the top of its worktree.
	Dir   string    `json:"dir,omitempty"`
	Began time.Time `json:"began"`
	// Ended is zero while it runs, and if it was killed outright.
	Ended  time.Time `json:"ended,omitzero"`
	Failed bool      `json:"failed,omitempty"`
}

// A Trace is what has been read of a file that [TraceTo] named.
type Trace struct {
	Offset int64 `json:"offset"`
	// Commands are in the order of their starts.
	Commands []Command `json:"commands,omitempty"`
}

// An event is one line of git's trace2 event format.
type event struct {
	Event     string    `json:"event"`
	Session   string    `json:"sid"`
	Time      time.Time `json:"time"`
	Argv      []string  `json:"argv"`
	Worktree  string    `json:"worktree"`
	Name      string    `json:"name"`
	Hierarchy string    `json:"hierarchy"`
	Code      int       `json:"code"`
}

// Read takes in what has been added to the file. It drops each command that is not wanted, once its verb and its worktree are known.
func (t *Trace) Read(path string, wanted func(Command) bool) error {
	file, err := os.Open(path)
	if disk.IsAbsent(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() < t.Offset { // it was emptied
		t.Offset = 0
	}
	lines := bufio.NewReader(io.NewSectionReader(file, t.Offset, info.Size()-t.Offset))
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil // the rest of the line is yet to come
		} else if err != nil {
			return err
		}
		t.Offset += int64(len(line))
		var e event
		if tellsOfCommand(line) && json.Unmarshal(line, &e) == nil {
			t.take(e, wanted)
		}
	}
}

// tellsOfCommand spares most lines their decoding.
func tellsOfCommand(line []byte) bool {
	rest, _ := bytes.CutPrefix(line, []byte(`{"event":"`))
	name, _, _ := bytes.Cut(rest, []byte(`"`))
	return slices.Contains([]string{"start", "def_repo", "cmd_name", "exit", "signal"}, string(name))
}

func (t *Trace) take(e event, wanted func(Command) bool) {
	if e.Event == "start" {
		t.Commands = append(t.Commands, Command{Session: e.Session, Args: shortened(e.Argv), Began: e.Time})
		return
	}
	at := len(t.Commands) - 1
	for at >= 0 && t.Commands[at].Session != e.Session {
		at--
	}
	if at < 0 {
		return
	}
	c := &t.Commands[at]
	switch {
	case e.Event == "def_repo" && c.Dir == "": // later ones are submodules
		c.Dir = filepath.FromSlash(e.Worktree)
	case e.Event == "cmd_name" && c.Verb == "":
		c.Verb = e.Name
		c.Args = afterVerb(c.Args)
		above := strings.Split(e.Hierarchy, "/")
		c.Within = above[:len(above)-1]
	case e.Event == "exit", e.Event == "signal":
		c.Ended = e.Time
		c.Failed = e.Code != 0
	}
	isKnown := c.Verb != "" && c.Dir != "" || !c.Ended.IsZero()
	if isKnown && !wanted(*c) {
		t.Commands = slices.Delete(t.Commands, at, at+1)
	}
}

func shortened(argv []string) (args []string) {
	for _, arg := range argv[:min(len(argv), mostArgs)] {
		args = append(args, arg[:min(len(arg), longestArg)])
	}
	return args
}

// afterVerb drops the program, git's own options and the verb from a command line.
func afterVerb(argv []string) []string {
	withValue := []string{"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source"}
	for at := 1; at < len(argv); at++ {
		if slices.Contains(withValue, argv[at]) {
			at++
		} else if !strings.HasPrefix(argv[at], "-") {
			return argv[at+1:]
		}
	}
	return nil
}
