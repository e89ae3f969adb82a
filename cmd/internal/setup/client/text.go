package client

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// sharedPlaybook is the file of instructions that most clients read.
const sharedPlaybook = "AGENTS.md"

// sharedImport is how another such file takes that one in.
var sharedImport = regexp.MustCompile(`(?m)(^|\s)@(\.\.?/)?AGENTS\.md(\s|$)`)

// hasPlaybook reports whether text has the playbook, as any version printed it.
func hasPlaybook(text []byte) bool {
	return bytes.Contains(text, []byte("# Taking work")) && bytes.Contains(text, []byte("git pull-work done"))
}

// appendSection adds lines after a blank one, with the line ends that text has.
func appendSection(text []byte, lines string) []byte {
	switch {
	case len(text) == 0:
	case bytes.HasSuffix(text, []byte("\n")):
		lines = "\n" + lines
	default:
		lines = "\n\n" + lines
	}
	return slices.Concat(text, []byte(strings.ReplaceAll(lines, "\n", newlineOf(text))))
}

func newlineOf(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
