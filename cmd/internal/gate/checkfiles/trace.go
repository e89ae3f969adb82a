package checkfiles

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// mostSources bounds how many scripts and recipes are followed.
const mostSources = 64

// Files returns the text of a file in one version of a project.
type Files func(path string) (text string, found bool)

// A Trace is what the check runs in one version of a project, as far as its scripts,
// makefiles and package.json files tell without being run.
type Trace struct {
	set     *Set
	read    Files
	sources map[string]*source
	// words are all that the check's commands and scripts say, each as a path.
	words map[string]bool
	globs names
}

// A source is a script, a recipe or a script in package.json.
type source struct {
	// name is what a message calls it.
	name, file string
	text       string
	// own is set if it is part of the check, and unset if it may be the code under test.
	own     bool
	missing bool
	// calls are its commands, if parsed is set. program is the text of a script in another language.
	calls   []call
	parsed  bool
	program string
	// delegates is set if it has others do the work, as a recipe with prerequisites does.
	delegates bool
}

// Trace follows the check through a version of the project.
func (s *Set) Trace(read Files) *Trace {
	t := &Trace{set: s, read: read, sources: map[string]*source{}, words: map[string]bool{}}
	for _, command := range s.commands {
		t.mention(command)
		calls, _ := shell{dir: "."}.read(command) // a line that cannot be parsed would not run either
		t.follow(calls, true)
	}
	return t
}

// Scripts returns the files that the check executes, however indirectly, in order.
func (t *Trace) Scripts() (files []string) {
	for _, key := range slices.Sorted(maps.Keys(t.sources)) {
		if s := t.sources[key]; key == s.file && !s.missing {
			files = append(files, s.file)
		}
	}
	return files
}

// ChangedIn returns the files in which a script or a recipe of the check's own is not the same in another trace, in order.
func (t *Trace) ChangedIn(other *Trace) (files []string) {
	for key, s := range t.sources {
		if now := other.sources[key]; s.own && (now == nil || now.text != s.text) {
			files = append(files, cmp.Or(now, s).file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// Names reports whether the check, or something that it runs, has a file's path or name, or a glob for it.
func (t *Trace) Names(file string) bool {
	return t.words[file] || t.words[path.Base(file)] || t.globs.has(file)
}

func (t *Trace) mention(text string) {
	for word := range strings.FieldsSeq(text) {
		if glob := path.Clean(strings.Trim(word, `;'"()`)); strings.Contains(glob, "*") && glob != "*" && len(t.globs) < mostSources {
			t.globs = append(t.globs, glob)
		}
	}
	for _, word := range PathsIn(text) {
		t.words[word] = true
		if strings.Contains(word, "$") || strings.HasPrefix(word, "../") { // as in $dir/wanted.txt
			t.words[path.Base(word)] = true
		}
	}
}

// add reports whether the source is new, and is to be followed.
func (t *Trace) add(key string, s *source) bool {
	if t.sources[key] != nil || len(t.sources) >= mostSources {
		return false
	}
	t.sources[key] = s
	return true
}

// follow traces what some commands run. direct is set for the check's own lines and recipes.
func (t *Trace) follow(calls []call, direct bool) {
	for _, c := range calls {
		runs := c.invocation()
		sh := shell{dir: c.dir}
		sh.set(runs.options)
		for _, file := range runs.files {
			t.script(file, sh, runs, direct)
		}
		for _, name := range runs.packageScripts {
			for _, prefix := range []string{"pre", "", "post"} {
				t.packageScript(runs.dir, prefix+name)
			}
		}
		if runs.make != nil {
			t.make(runs.make)
		}
		if runs.inline != "" && len(runs.inline) < len(c.text) {
			inner, _ := sh.read(runs.inline) // as for the check's own line
			t.follow(inner, direct)
		}
	}
}

func (t *Trace) script(file string, sh shell, runs invocation, direct bool) {
	s := &source{name: file, file: file}
	if !t.add(file, s) {
		return
	}
	text, found := t.read(file)
	isShell := runs.byShell || IsShell(file, text)
	// A script that is given no input is there for its verdict.
	s.own = t.set.Role(file) != Subject || isShell && (direct || !runs.hasArguments)
	s.missing = !found
	s.text = text
	if isShell {
		sh.home = path.Dir(file)
		s.calls, s.parsed = sh.read(text)
	} else {
		s.program = text
	}
	if s.own || direct && !runs.hasArguments {
		t.mention(text)
	}
	if s.own {
		t.follow(s.calls, false)
	}
}

func (t *Trace) packageScript(dir, name string) {
	file := path.Join(dir, "package.json")
	text, _ := t.read(file)
	var manifest struct{ Scripts map[string]string }
	if readPackage(text, &manifest) != nil {
		return
	}
	command, found := manifest.Scripts[name]
	s := &source{name: "the script " + name + " of " + file, file: file, text: command, own: true}
	if !found || !t.add(file+"\x00"+name, s) {
		return
	}
	s.calls, s.parsed = shell{dir: dir}.read(command)
	t.mention(command)
	t.follow(s.calls, true)
}

func (t *Trace) make(m *makeCall) {
	f := m.open(t.read)
	if f == nil {
		return
	}
	goals := m.goals
	if len(goals) == 0 {
		goals = []string{cmp.Or(f.variables[".DEFAULT_GOAL"], f.first)}
	}
	for _, goal := range goals {
		if phony := f.rules[".PHONY"]; f.rules[goal] == nil && phony != nil && slices.Contains(phony.needs, goal) {
			f.rules[goal] = &rule{file: phony.file} // make has nothing to do, and succeeds
		}
		t.recipe(f, goal)
	}
}

func (t *Trace) recipe(f *makefile, target string) {
	r := f.rules[target]
	if r == nil {
		return
	}
	s := &source{name: "the recipe for " + target + " in " + r.file, file: r.file, own: true}
	if !t.add(f.dir+"\x00make "+target, s) {
		return
	}
	s.calls, s.parsed = f.calls(target)
	s.delegates = slices.ContainsFunc(r.needs, func(need string) bool { return f.rules[need] != nil })
	s.text = f.expand(strings.Join(r.recipe, "\n"))
	t.mention(s.text)
	for _, need := range r.needs {
		t.recipe(f, need)
	}
	t.follow(s.calls, true)
}
