package checkfiles

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A makeCall is one run of make.
type makeCall struct {
	// file is empty if make is to look for it in dir.
	dir, file string
	goals     []string
}

func readMakeCall(dir string, arguments []string) *makeCall {
	m := &makeCall{dir: dir}
	for i := 0; i < len(arguments); i++ {
		flag, value, joined := strings.Cut(arguments[i], "=")
		if oneOf(flag, "-f", "--file", "-C", "--directory") && !joined && i+1 < len(arguments) {
			i++
			value = arguments[i]
		}
		switch {
		case flag == "-f" || flag == "--file":
			m.file = value
		case flag == "-C" || flag == "--directory":
			m.dir = resolve(m.dir, value)
		case !isSetting(arguments[i]):
			m.goals = append(m.goals, flag)
		}
	}
	if m.file != "" {
		m.file = resolve(m.dir, m.file)
	}
	return m
}

// A makefile is as much of one as can be told without running it. Both sides of a conditional count.
type makefile struct {
	dir       string
	rules     map[string]*rule
	first     string
	variables map[string]string
	files     []string
}

type rule struct {
	file          string
	needs, recipe []string
}

var makeSyntax = sync.OnceValue(func() (p struct{ assignment, reference *regexp.Regexp }) {
	p.assignment = regexp.MustCompile(`^(?:export |override )?\s*([\w.-]+)\s*([:?+!]*)=\s*(.*)$`)
	p.reference = regexp.MustCompile(`\$\$|\$\([^()]*\)|\$\{[^{}]*\}|\$[@<^*?]`)
	return p
})

// open returns nil if there is no makefile.
func (m *makeCall) open(read Files) *makefile {
	candidates := []string{m.file}
	if m.file == "" {
		candidates = []string{path.Join(m.dir, "GNUmakefile"), path.Join(m.dir, "makefile"), path.Join(m.dir, "Makefile")}
	}
	for _, file := range candidates {
		f := &makefile{dir: m.dir, rules: map[string]*rule{}, variables: map[string]string{"MAKE": "make", "CURDIR": "."}}
		if f.include(file, read) {
			return f
		}
	}
	return nil
}

func (f *makefile) include(file string, read Files) (found bool) {
	if slices.Contains(f.files, file) || len(f.files) >= mostSources {
		return false
	}
	text, found := read(file)
	if !found {
		return false
	}
	f.files = append(f.files, file)
	var open []*rule
	fresh := false // the open rules have had no line of this recipe yet
	for line := range strings.SplitSeq(strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "\r\n", "\n").Replace(text), "\n") {
		command, inRecipe := strings.CutPrefix(line, "\t")
		if !inRecipe {
			var rules []*rule
			rules, command = f.readLine(file, line, read)
			if rules != nil {
				open = rules
				fresh = !strings.Contains(line, "::")
			}
		}
		if strings.TrimSpace(command) == "" {
			continue
		}
		for _, r := range open {
			if fresh { // a later recipe takes the place of an earlier one
				r.recipe = nil
				r.file = file
			}
			r.recipe = append(r.recipe, command)
		}
		fresh = false
	}
	return true
}

// readLine takes in a line that is in no recipe. It returns the rules that it opens, with the command after their semicolon.
func (f *makefile) readLine(file, line string, read Files) (rules []*rule, command string) {
	line, _, _ = strings.Cut(line, "#")
	line = strings.TrimSpace(line)
	if m := makeSyntax().assignment.FindStringSubmatch(line); m != nil {
		if m[2] == "+" {
			f.variables[m[1]] += " " + m[3]
		} else if m[2] != "?" || f.variables[m[1]] == "" {
			f.variables[m[1]] = m[3]
		}
		return nil, ""
	}
	line, command, _ = strings.Cut(line, ";")
	line = f.expand(line)
	if included, ok := strings.CutPrefix(strings.TrimPrefix(line, "-"), "include "); ok {
		for name := range strings.FieldsSeq(included) {
			f.include(resolve(f.dir, name), read)
		}
		return nil, ""
	}
	targets, needs, isRule := strings.Cut(line, ":")
	if !isRule || strings.Contains(needs, "=") {
		return nil, ""
	}
	for target := range strings.FieldsSeq(targets) {
		if f.rules[target] == nil {
			f.rules[target] = &rule{file: file}
		}
		if f.first == "" && !strings.HasPrefix(target, ".") {
			f.first = target
		}
		f.rules[target].needs = append(f.rules[target].needs, strings.Fields(strings.TrimPrefix(needs, ":"))...)
		rules = append(rules, f.rules[target])
	}
	return rules, command
}

// expand fills in the variables that the makefile sets itself.
func (f *makefile) expand(text string) string {
	const deepest = 4
	for round := 0; round < deepest && len(text) < longestWord; round++ {
		text = makeSyntax().reference.ReplaceAllStringFunc(text, func(reference string) string {
			if reference == "$$" {
				return reference
			}
			if value, set := f.variables[strings.Trim(reference, "$(){}")]; set && len(value) < longestWord {
				return value
			}
			return unknown
		})
	}
	return strings.ReplaceAll(text, "$$", "$")
}

// calls returns the commands of a target's recipe. ok is false if one cannot be parsed.
func (f *makefile) calls(target string) (calls []call, ok bool) {
	ignore := f.rules[".IGNORE"]
	ignoresTarget := ignore != nil && (len(ignore.needs) == 0 || slices.Contains(ignore.needs, target))
	ignoresAll := slices.ContainsFunc(strings.Fields(f.variables["MAKEFLAGS"]), names{"-i", "i", "-n", "--ignore-errors", "--dry-run"}.has)
	noShell := printers.has(path.Base(strings.TrimSpace(f.variables["SHELL"])))
	for _, line := range f.rules[target].recipe {
		line = f.expand(line)
		command := strings.TrimLeft(line, "@+- \t")
		ignored := strings.Contains(line[:len(line)-len(command)], "-") || ignoresTarget
		sh := shell{dir: f.dir, ended: ignored || ignoresAll || noShell}
		sh.set(strings.Fields(f.variables["SHELL"] + " " + f.variables[".SHELLFLAGS"]))
		more, parsed := sh.read(command)
		if !parsed {
			return calls, false
		}
		calls = append(calls, more...)
	}
	return calls, true
}
