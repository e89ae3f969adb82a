package checkfiles

import (
	"path"
	"slices"
	"strings"
)

var (
	shells       = names{"sh", "bash", "dash", "zsh", "ksh", "ash"}
	interpreters = names{"python", "python[23]*", "pypy*", "node", "nodejs", "tsx", "ts-node", "ruby", "perl", "php", "lua", "luajit", "Rscript", "pwsh", "bats"}
	// wrappers run the command that follows their own flags, and launchers the one after `run` or `exec`.
	wrappers  = names{"env", "exec", "command", "time", "timeout", "nice", "nohup", "xvfb-run", "npx", "cross-env", "c8", "nyc"}
	launchers = names{"uv", "poetry", "pipenv", "pdm", "bundle"}
	// valueFlags are the flags of interpreters that take the next word.
	valueFlags = names{"-W", "-X", "-I", "-r", "--require", "--import", "--loader", "--test-reporter", "--test-name-pattern"}
	// inertFlags make an interpreter run something else than its operand, or nothing.
	inertFlags = names{"-c", "-e", "-p", "--eval", "--print", "--check"}
)

// unwrapped returns a command less the programs that only start it.
func unwrapped(words []string) []string {
	for len(words) > 1 {
		switch program := path.Base(words[0]); {
		case program == "command" && strings.HasPrefix(words[1], "-"):
			return []string{"type"}
		case launchers.has(program) && (words[1] == "run" || words[1] == "exec"):
			words = words[2:]
		case wrappers.has(program):
			words = words[1:]
		default:
			return words
		}
		for len(words) > 0 && isSetting(words[0]) {
			words = words[1:]
		}
	}
	return words
}

// isSetting accepts a flag, a variable's value and a number, such as a time limit.
func isSetting(word string) bool {
	return word == "" || strings.ContainsAny(word[:1], "-0123456789") || strings.Contains(word, "=")
}

func firstOperand(words []string) string {
	if i := slices.IndexFunc(words, func(word string) bool { return !strings.HasPrefix(word, "-") }); i >= 0 {
		return words[i]
	}
	return ""
}

// An invocation is what of the project's own a command runs. At most one of its groups is set.
type invocation struct {
	// files are scripts, or globs for them. hasArguments is set if the first is given any.
	files        []string
	hasArguments bool
	// inline is the text of `sh -c`.
	inline string
	// byShell is set if a shell runs files or inline, with options.
	byShell bool
	options []string

	make *makeCall
	// packageScripts are those of the package.json in dir.
	packageScripts []string
	dir            string
}

func (c call) invocation() invocation {
	program := path.Base(c.words[0])
	arguments := c.words[1:]
	switch {
	case c.judged:
		return invocation{}
	case shells.has(program):
		return c.shellInvocation()
	case c.words[0] == "." || program == "source":
		return c.script(arguments, true)
	case interpreters.has(program):
		return c.interpreterInvocation()
	case program == "make" || program == "gmake":
		return invocation{make: readMakeCall(c.dir, arguments)}
	case oneOf(program, "npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all"):
		return c.packageInvocation(program)
	case oneOf(program, "go", "deno") && firstOperand(arguments) == "run":
		return c.script([]string{firstOperand(arguments[1:])}, false)
	case strings.Contains(c.words[0], "/") && !strings.Contains(c.words[0], "node_modules/"):
		return c.script(c.words, false)
	}
	return invocation{}
}

// script is the invocation of a file, which is the first of words.
func (c call) script(words []string, byShell bool) invocation {
	if len(words) == 0 || words[0] == "" {
		return invocation{}
	}
	return invocation{files: []string{resolve(c.dir, words[0])}, hasArguments: len(words) > 1, byShell: byShell}
}

func (c call) shellInvocation() invocation {
	rest := c.words[1:]
	var options []string
	for len(rest) > 0 && oneOf(rest[0], "-*", "+*", "pipefail", "errexit", "nounset") {
		options = append(options, rest[0])
		rest = rest[1:]
	}
	has := func(letter string) bool {
		return slices.ContainsFunc(options, func(option string) bool { return oneOf(option, "-[a-z]*") && strings.Contains(option, letter) })
	}
	switch {
	case has("n") || len(rest) == 0:
		return invocation{}
	case has("c"):
		return invocation{inline: rest[0], byShell: true, options: options}
	}
	found := c.script(rest, true)
	found.options = options
	return found
}

func (c call) interpreterInvocation() invocation {
	var preloaded []string
	rest := c.words[1:]
	for len(rest) > 1 && strings.HasPrefix(rest[0], "-") {
		flag := rest[0]
		rest = rest[1:]
		switch {
		case inertFlags.has(flag) || flag == "-l" && c.words[0] == "php":
			return invocation{}
		case flag == "-m":
			return c.script(append([]string{strings.ReplaceAll(rest[0], ".", "/") + ".py"}, rest[1:]...), false)
		case valueFlags.has(flag):
			if strings.HasPrefix(rest[0], "./") {
				preloaded = append(preloaded, resolve(c.dir, rest[0]))
			}
			rest = rest[1:]
		}
	}
	found := c.script(rest, false)
	found.files = append(found.files, preloaded...)
	return found
}

func (c call) packageInvocation(program string) invocation {
	found := invocation{dir: c.dir}
	var operands []string
	for i := 1; i < len(c.words) && c.words[i] != "--"; i++ {
		word := c.words[i]
		if oneOf(word, "--prefix", "--cwd", "--dir", "-C") && i+1 < len(c.words) {
			i++
			found.dir = resolve(c.dir, c.words[i])
		} else if !strings.HasPrefix(word, "-") && word != "run" && word != "run-script" {
			operands = append(operands, word)
		}
	}
	switch {
	case len(operands) == 0:
	case strings.Contains(program, "run-"):
		found.packageScripts = operands
	case operands[0] == "t":
		found.packageScripts = []string{"test"}
	default:
		found.packageScripts = operands[:1]
	}
	return found
}

// executedBy returns the files that a shell line executes itself.
func executedBy(command string) []string { return executedIn(shell{dir: "."}, command) }

func executedIn(sh shell, command string) (files []string) {
	calls, _ := sh.read(command) // a line that cannot be parsed would not run either
	for _, c := range calls {
		runs := c.invocation()
		files = append(files, runs.files...)
		if runs.make != nil && runs.make.file != "" {
			files = append(files, runs.make.file)
		}
		if runs.inline != "" && len(runs.inline) < len(command) {
			files = append(files, executedIn(shell{dir: c.dir}, runs.inline)...)
		}
	}
	return files
}
