package strays

import (
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/secret"
	"pullwork/gitstore/changes"
	"pullwork/gitstore/footprints"
)

// longestQuote is how many characters of somebody's text a message has.
const longestQuote = 60

func short(sha string) string { return sha[:min(len(sha), 7)] }

func some(names []string) string { return plain.Line(plain.Some(names, 3)) }

// many is for files that a person has to know by name.
func many(names []string) string { return plain.Line(plain.Some(names, 10)) }

func quoted(text string) string {
	return `"` + plain.Clip(secret.Hide(plain.Line(text)), longestQuote) + `"`
}

// command returns a command as it was typed, without git's own options and without addresses, which may hold a password.
func command(c footprints.Command) string {
	words := []string{"git", c.Verb}
	for _, arg := range c.Args {
		if strings.Contains(arg, "://") {
			arg = "URL"
		}
		words = append(words, plain.Arg(arg))
	}
	return "`" + plain.Clip(secret.Hide(plain.Line(strings.Join(words, " "))), longestQuote) + "`"
}

func listed(commits []changes.Commit) string {
	var names []string
	for _, c := range commits {
		names = append(names, short(c.SHA)+" ("+quoted(c.Subject)+")")
	}
	return some(names)
}

// pathspec returns a word of a git command that matches one path.
func pathspec(path string) string {
	if strings.ContainsAny(path, `*?[\:`) {
		path = ":(literal)" + path
	}
	return plain.Arg(path)
}
