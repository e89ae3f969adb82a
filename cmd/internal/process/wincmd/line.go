// Package wincmd writes command lines for Windows, where each program splits its own line into
// arguments, and reads the batch files that only pass their arguments on. It does no I/O, so it
// is tested on every system.
package wincmd

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"
)

// cmdStart has cmd.exe run no AutoRun command, take "!" as text, and drop only the outermost quotes of what follows.
const cmdStart = `cmd.exe /d /e:on /v:off /s /c `

// longestLine is cmd.exe's limit, in units of UTF-16.
const longestLine = 8191

// Verbatim is the command line on which cmd.exe runs a line as it was written.
func Verbatim(line string) (string, error) {
	line = strings.TrimSpace(line)
	if strings.ContainsAny(line, "\r\n") {
		return "", errors.New("cmd.exe would run only the first of its lines")
	}
	whole := cmdStart + `"` + line + `"`
	if len(utf16.Encode([]rune(whole))) > longestLine {
		return "", fmt.Errorf("cmd.exe takes at most %d characters", longestLine)
	}
	return whole, nil
}

// unquotable are the characters that quotes do not protect in a batch file. CALL doubles a caret, and
// reads a percent sign again. The file may turn "!" on, and programs disagree on a quote within quotes.
const unquotable = "\"%!^\r\n"

// Batch is the command line on which cmd.exe gives a batch file its arguments. It fails rather than change one.
func Batch(file string, args []string) (string, error) {
	var words []string
	for _, word := range append([]string{file}, args...) {
		if at := strings.IndexAny(word, unquotable); at >= 0 {
			return "", fmt.Errorf("cmd.exe would change the %q in %.60q", word[at], word)
		}
		words = append(words, batchWord(word))
	}
	return Verbatim(strings.Join(words, " "))
}

// batchWord leaves a plain word bare, since a batch file that compares %1 sees the quotes.
func batchWord(word string) string {
	const plain = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:/\`
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	// Backslashes before the last quote would escape it, for the program that the file starts.
	last := word[len(strings.TrimRight(word, `\`)):]
	return `"` + word + last + `"`
}

// MSYS is the command line for a program of MSYS2 or Cygwin, such as the sh of Git for Windows. Outside
// double quotes these expand wildcards and read single quotes. Inside, they halve every pair of backslashes.
func MSYS(argv []string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	words := []string{`"` + argv[0] + `"`}
	for _, arg := range argv[1:] {
		// They read no escapes in a word that starts as a drive does. A quote after the letter hides that.
		bare := 0
		if startsWithDrive(arg) {
			bare = 1
		}
		words = append(words, arg[:bare]+`"`+escape.Replace(arg[bare:])+`"`)
	}
	return strings.Join(words, " ")
}

func startsWithDrive(word string) bool {
	if len(word) < 2 || word[1] != ':' {
		return false
	}
	letter := strings.ToLower(word[:1])
	return letter >= "a" && letter <= "z"
}

// ShSyntax returns a piece of a line that sh would act on and cmd.exe would take as text, or "".
// Under cmd.exe such a check may pass without having run.
func ShSyntax(line string) string {
	if ours := regexp.MustCompile(`\$\{?KIWI_\w+\}?`).FindString(line); ours != "" {
		return ours
	}
	unquoted := regexp.MustCompile(`"[^"]*"`).ReplaceAllString(line, `""`)
	return strings.TrimSpace(regexp.MustCompile(`;(\s|$)|(^|\s)'|(^|[\s=])\$[\w{(]+`).FindString(unquoted))
}
