package process

import (
	"bytes"
	"io"
	"os"
	"path"
	"strings"
)

// A head is the start of a program's file.
type head []byte

// readHead returns nil for a file that cannot be read, which may still be run.
func readHead(file string) head {
	f, err := os.Open(file)
	if err != nil {
		return nil
	}
	defer f.Close()
	start, err := io.ReadAll(io.LimitReader(f, 512))
	if err != nil {
		return nil
	}
	return start
}

func (h head) isText() bool { return h != nil && bytes.IndexByte(h, 0) < 0 }

// refusal is for a file that the system does not take for a program.
func (h head) refusal() *Refusal {
	if h.isText() {
		return &Refusal{
			Cause:  "it is not a program, and has no #! line that names its interpreter",
			Remedy: "start it with a line such as #!/bin/sh, or name its interpreter first, as in `-- sh SCRIPT`",
		}
	}
	return &Refusal{Cause: "it is not a program for this system", Remedy: "install or build one that is"}
}

// An interpreter is what a script's #! line names.
type interpreter struct {
	// name keeps the carriage return of a Windows line end, as it does for Unix.
	name  string
	flags []string
	// onPath is set if the line has env look the name up.
	onPath bool
}

// interpreter reports false for a file with no #! line. A line that has env do more than look up a name gives env itself.
func (h head) interpreter() (interpreter, bool) {
	first, _, _ := strings.Cut(string(h), "\n")
	line, isScript := strings.CutPrefix(first, "#!")
	words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
	if !isScript || len(words) == 0 {
		return interpreter{}, false
	}
	named := interpreter{name: words[0], flags: strings.Fields(strings.Join(words[1:], " "))}
	if path.Base(named.name) != "env" || len(named.flags) == 0 {
		return named, true
	}
	rest := words[1:]
	if rest[0] == "-S" {
		rest = named.flags[1:]
	}
	if len(rest) == 0 || strings.HasPrefix(rest[0], "-") || strings.ContainsAny(rest[0], `=$"'\`) {
		return named, true
	}
	return interpreter{name: rest[0], flags: strings.Fields(strings.Join(rest[1:], " ")), onPath: true}, true
}

func missingInterpreter(name string) *Refusal {
	return &Refusal{Cause: "it needs " + name + ", which was not found", Remedy: "install " + name + ", or put it on PATH"}
}
