package main

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// listed returns the names in a listing of the surface tests. name finds one in a line, or returns "".
func listed(t *testing.T, file string, name func(line string) string) (names []string) {
	t.Helper()
	text, err := os.ReadFile("../surface/testdata/listing/" + file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if found := name(strings.TrimSpace(line)); found != "" {
			names = append(names, found)
		}
	}
	if len(names) == 0 {
		t.Fatalf("%s lists nothing", file)
	}
	return names
}

// requiring names a route or a tool, each of which has one line with what it requires.
func requiring(line string) string {
	name, _, found := strings.Cut(line, " requires ")
	if !found {
		return ""
	}
	return name
}

func flagless(line string) string {
	if strings.Contains(line, " -") {
		return ""
	}
	return line
}

// commandOf is the longest of commands with which a command line starts. The listing calls the bare program ".".
func commandOf(line string, commands []string) string {
	longest := "."
	for _, command := range commands {
		if strings.HasPrefix(line+" ", command+" ") && len(command) > len(longest) {
			longest = command
		}
	}
	return longest
}

func TestEveryCommandRouteAndToolIsTimedOrHasAReason(t *testing.T) {
	commands := listed(t, "commands.txt", flagless)
	timed := map[string]bool{}
	for _, op := range slices.Concat(reads, writes) {
		if op.cli != "" {
			timed[commandOf(op.cli, commands)] = true
		}
		if request := strings.Fields(op.rest); len(request) > 0 {
			path, _, _ := strings.Cut(request[1], "?")
			timed[path+" "+request[0]] = true
		}
		tool, _, _ := strings.Cut(op.mcp, " ")
		timed[tool] = true
	}
	offered := slices.Concat(commands, listed(t, "rest.txt", requiring), listed(t, "mcp.txt", requiring))
	for _, name := range offered {
		if !timed[name] && untimed[name] == "" {
			t.Errorf("%q is not timed; add it to reads or writes in operations.go, or to untimed with the reason", name)
		}
	}
	for name := range untimed {
		if timed[name] || !slices.Contains(offered, name) {
			t.Errorf("%q is timed or gone; take it out of untimed", name)
		}
	}
}
