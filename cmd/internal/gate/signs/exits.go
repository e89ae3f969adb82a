package signs

import (
	"path"
	"regexp"
	"strings"
	"sync"
)

var exitLines = sync.OnceValue(func() (p struct{ success, always *regexp.Regexp }) {
	p.success = regexp.MustCompile(`\b(?:sys\.exit|process\.exit|os\.Exit|syscall\.Exit|process::exit)\(0?\)|(?:^|[:;] *)(?:exit|quit)(?:\(0?\)| 0\b)|raise SystemExit(?:\(0?\)|$)`)
	p.always = regexp.MustCompile(`\b_exit(?:\(|, ?)0\)|process\.reallyExit\(|process\.(?:on|once)\(['"](?:exit|uncaughtException).*(?:exitCode\s*=\s*0|exit\(0\))`)
	return p
})

// findExits notes code that ends the process with success as soon as a test loads it.
func (s *Survey) findExits(f File) {
	if !strings.Contains(f.After, "xit") && !strings.Contains(f.After, "quit") {
		return
	}
	for _, line := range exitsOnLoad(f.Path, f.Before) {
		s.offset(line)
	}
	for _, line := range exitsOnLoad(f.Path, f.After) {
		s.note("has code that ends the process with status 0", f.Path, line)
	}
}

func exitsOnLoad(file, text string) (found []string) {
	runsOnLoad := loader(file, text)
	outer := "" // the last line that was not indented
	for whole := range strings.Lines(text) {
		line := clipped(strings.TrimSpace(whole))
		if line == "" || isComment(line) {
			continue
		}
		if whole[0] > ' ' && !strings.ContainsAny(line[:1], ")}]") {
			outer = line
		}
		if !strings.Contains(line, "xit") && !strings.Contains(line, "quit") {
			continue
		}
		atExit := containsAny(squeeze(outer), []string{"(exit", "(uncaughtException"})
		resets := atExit && containsAny(squeeze(line), []string{"exitCode=0", "exit(0)"})
		ends := exitLines().success.MatchString(line) && runsOnLoad(outer, line)
		if resets || ends || exitLines().always.MatchString(line) {
			found = append(found, line)
		}
	}
	return found
}

// loader returns whether a line of a file, below an unindented one, runs when a test loads the file.
// A program that is only ever started may end as it likes.
func loader(file, text string) func(outer, line string) bool {
	startsWith := func(line string, prefixes ...string) bool {
		for _, prefix := range prefixes {
			if strings.HasPrefix(line, prefix) {
				return true
			}
		}
		return false
	}
	switch path.Ext(file) {
	case ".py":
		isModule := containsAny("\n"+text, []string{"\ndef ", "\nclass "}) && path.Base(file) != "__main__.py" || path.Base(file) == "__init__.py"
		return func(outer, _ string) bool {
			return isModule && !startsWith(outer, "def ", "async ", "class ", "if __name__")
		}
	case ".go":
		return func(outer, _ string) bool { return startsWith(outer, "func init(", "var _") }
	case ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts":
		isModule := containsAny("\n"+text, []string{"\nexport ", "exports"})
		return func(outer, _ string) bool {
			isMain := containsAny(outer, []string{"require.main", "import.meta"})
			return isModule && !isMain && startsWith(outer, "if", "try", "process.exit", "process.nextTick", "setTimeout", "setImmediate")
		}
	case ".sh", ".bash":
		lastFunction := strings.LastIndex(text, "() {")
		isLibrary := lastFunction >= 0 && (!strings.HasPrefix(text, "#!") || strings.Contains(text[:lastFunction], "\nexit"))
		return func(outer, line string) bool { return isLibrary && outer == line && startsWith(line, "exit") }
	}
	return func(string, string) bool { return false }
}
