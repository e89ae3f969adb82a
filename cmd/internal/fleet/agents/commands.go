package agents

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pullwork/cmd/internal/plain"
)

const (
	// gitCommands have all that a prompt or a landing's feedback asks for. None switches branches, or reaches a remote, the stash or another worktree.
	gitCommands = "status, diff, log, show, blame, grep, ls-files, ls-tree, rev-parse, rev-list, merge-base, cat-file, check-ignore, branch --show-current, " +
		"add, rm, mv, restore, checkout --, checkout * --, checkout --ours, checkout --theirs, apply, commit, merge, rebase, cherry-pick, revert, reset"
	// gitForbidden would lose work that an earlier attempt left, or move other branches.
	gitForbidden = "git reset* --hard, git rebase* --update-refs"
	// The others take other items, run a command of the caller's choice, or are a person's to run.
	ownCommands = "status, show, list, logs, drift, replan, note, new, ask, done, release"
	// readers are what agents put around other commands.
	readers = "ls, cat, head, tail, wc, grep, rg, find, sort, uniq, cut, tr, diff, cmp, jq, sed -n, echo, printf, pwd, test, true, which, sleep"
	// movers take paths, which each client is made to keep within the worktree.
	movers           = "cd, mkdir, touch, cp, mv, rm, chmod +x"
	readersForbidden = "find* -delete, find* -exec, find* -execdir"
)

// ownTools do the same as ownCommands in the MCP server.
var ownTools = []string{"work_status", "work_show", "work_drift", "work_replan", "kiwi_task_progress", "kiwi_task_create", "work_ask", "work_done", "kiwi_release"}

var (
	// plainCommand matches a program and arguments that mean the same in a rule as in a shell.
	plainCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w./-]+( [\w./:=@%+-]+)*$`) })
	// plainRule also lets variables come first.
	plainRule = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_./:=@%+-]+( [\pL\pN_./:=@%+-]+)*$`) })
)

// A list says what an agent may run: the commands that fit one of allowed, and none of forbidden.
type list struct {
	allowed, forbidden []string
}

// list returns what the job's agent may run.
func (j Job) list() list {
	own := j.ownRules()
	l := list{allowed: slices.Clone(own), forbidden: slices.Concat(listed(gitForbidden), listed(readersForbidden))}
	for _, t := range j.toolchains() {
		l.allowed = append(l.allowed, listed(t.commands)...)
		l.forbidden = append(l.forbidden, listed(t.forbidden)...)
	}
	for _, name := range listed(gitCommands) {
		l.allowed = append(l.allowed, "git "+name)
	}
	for _, name := range listed(ownCommands) {
		l.allowed = append(l.allowed, "git pull-work "+name)
	}
	l.allowed = plain.Distinct(slices.Concat(l.allowed, listed(readers), listed(movers)))
	// What the user has asked for in so many words is not forbidden.
	l.forbidden = slices.DeleteFunc(l.forbidden, func(pattern string) bool {
		return slices.ContainsFunc(own, func(command string) bool { return fits(command, pattern) })
	})
	return l
}

// ownRules are the project's own commands, and those that its config allows.
func (j Job) ownRules() (rules []string) {
	for _, s := range j.scripts() {
		rules = append(rules, s.commands...)
		if s.aliased {
			rules = append(rules, "git "+s.alias)
		}
	}
	for _, entry := range j.Allow {
		rules = append(rules, ruleOf(entry))
	}
	return rules
}

// Allows reports whether the entries of config allow cover a command.
func Allows(allow []string, command string) bool {
	return slices.ContainsFunc(allow, func(entry string) bool { return begins(command, ruleOf(entry)) })
}

// ruleOf returns the command that an entry of config allow stands for. It may end in a client's own sign for further arguments.
func ruleOf(entry string) string {
	rule := strings.Join(strings.Fields(entry), " ")
	return strings.TrimSuffix(strings.TrimSuffix(rule, " *"), ":*")
}

// Refuses returns why the client cannot be given the commands of config allow, or nil.
func (p *Preset) Refuses(allow []string) error {
	for _, entry := range allow {
		if p.listsCommands && !plainRule().MatchString(ruleOf(entry)) {
			return fmt.Errorf("%s cannot be allowed %q, since its rules take only plain words", p.Name, entry)
		}
	}
	return nil
}

func (l list) allows(command string) bool {
	return slices.ContainsFunc(l.allowed, func(pattern string) bool { return fits(command, pattern) })
}

func (l list) forbids(command string) bool {
	return slices.ContainsFunc(l.forbidden, func(pattern string) bool { return fits(command, pattern) })
}

// forbiddenGlobs spells each forbidden pattern with and without further arguments.
func (l list) forbiddenGlobs() (globs []string) {
	for _, pattern := range l.forbidden {
		globs = append(globs, pattern)
		if !strings.HasSuffix(pattern, "*") {
			globs = append(globs, pattern+" *")
		}
	}
	return globs
}

// note ends the prompt, so that the agent spends no turns on finding its limits.
func (l list) note() string {
	return "\n## Commands that you may run\n\nNobody is here to approve a command. Read and edit files with your own tools. " +
		"These are allowed, with any further arguments, and may be joined with `&&` and `|`: `" + strings.Join(l.allowed, "`, `") + "`.\n\n" +
		"Others may be refused, and so may a command that begins with a variable, has `$(...)`, publishes, installs globally or names a path outside your worktree. " +
		"If the work cannot be done without a refused command, ask, and name the command.\n"
}

// spelled puts each of texts in a client's format, and joins them with commas.
func spelled(format string, texts []string) string {
	rules := make([]string, len(texts))
	for i, text := range texts {
		rules[i] = fmt.Sprintf(format, text)
	}
	return strings.Join(rules, ",")
}
