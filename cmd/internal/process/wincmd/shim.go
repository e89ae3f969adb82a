package wincmd

import (
	"regexp"
	"strings"
	"sync"
)

// A Shim is a batch file that does nothing but start a program with its own arguments, as npm writes for
// each program that it installs. Starting that program directly keeps the arguments away from cmd.exe.
type Shim struct {
	// Program is a full path, or a name to look up. Preferred, unless it is "", takes its place if that file exists.
	Program, Preferred string
	// Args come before the caller's.
	Args []string
}

// These match a file whose lines have lost their indents and their "@".
const (
	// opening finds the file's own folder, or does nothing that a program would notice.
	opening = `(?:echo off\n)?(?:goto start\n:find_dp0\nset dp0=%~dp0\nexit /b\n:start\nsetlocal\ncall :find_dp0\n|setlocal\n)?`
	// noScripts keeps cmd.exe from taking node.js for node.
	noScripts = `set pathext=%pathext:;\.js;=;%`
	choice    = `if exist "([^"\n]+)" \(\nset "_prog=[^"\n]+"\n\) else \(\nset "_prog=([^"\n]+)"\n(?:` + noScripts + `\n)?\)\n`
	// leaving spares the user a question after Ctrl-C.
	leaving = `endlocal & goto #_undefined_# 2>nul \|\| title %comspec% & (?:` + noScripts + ` & )?`
	word    = `"[^"\n]*"|[^\s"&|<>^()]+`
	call    = `((?:(?:` + word + `) +)+)%\*`
)

var (
	shimFile = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^` + opening + `(?:` + choice + `)?(?:` + leaving + `)?` + call + `$`)
	})
	shimWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(word) })
)

// ReadShim reads the text of a batch file in a folder. It reports false for one that may do anything more.
func ReadShim(text, folder string) (Shim, bool) {
	found := shimFile().FindStringSubmatch(bareLines(text))
	if found == nil {
		return Shim{}, false
	}
	words := shimWord().FindAllString(found[3], -1)
	preferred := found[1]
	if preferred != "" && words[0] == `"%_prog%"` {
		words[0] = found[2]
	} else if preferred != "" || !namesProgram(words[0]) {
		return Shim{}, false
	}
	var expanded []string
	for _, word := range append([]string{preferred}, words...) {
		value, known := expand(word, folder)
		if !known {
			return Shim{}, false
		}
		expanded = append(expanded, value)
	}
	return Shim{Preferred: expanded[0], Program: expanded[1], Args: expanded[2:]}, true
}

// namesProgram is false for a word that may be one of cmd.exe's own commands, or a file in the working folder.
func namesProgram(word string) bool {
	word = strings.Trim(word, `"`)
	return word == "node" || startsWithDrive(word) || strings.HasPrefix(word, "%")
}

func bareLines(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "@")
		if line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// expand unquotes a word and puts the file's folder in it. It reports false if the word has any other variable.
func expand(word, folder string) (value string, known bool) {
	const here = "\x00"
	word = strings.NewReplacer(`%dp0%\`, here, `%~dp0\`, here, `%~dp0`, here).Replace(strings.Trim(word, `"`))
	return strings.ReplaceAll(word, here, strings.TrimSuffix(folder, `\`)+`\`), !strings.Contains(word, "%")
}
