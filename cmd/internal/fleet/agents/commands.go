package agents

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	gitCommands = []string{"status", "diff", "log", "show", "add", "rm", "mv", "restore", "commit", "merge", "reset --soft"}
	// The others take other items, run a command of the caller's choice, or are a person's to run.
	ownCommands = []string{"status", "show", "list", "drift", "replan", "note", "new", "ask", "done", "release"}
	// ownTools do the same in the MCP server.
	ownTools = []string{"work_status", "work_show", "work_drift", "work_replan", "kiwi_task_progress", "kiwi_task_create", "work_ask", "work_done", "kiwi_release"}
)

// aliasName is the git alias that stands for a check which no client's rules can spell.
const aliasName = "project-check"

// plainCommand matches a program and arguments that mean the same in a rule as in a shell.
var plainCommand = regexp.MustCompile(`^[\w./-]+( [\w./:=@%+-]+)*$`)

// commands lists what the agent may run, each with any further arguments.
func (j Job) commands() []string {
	commands, ok := checkCommands(j.Check)
	if !ok {
		commands = []string{"git " + aliasName}
	}
	commands = append(commands, j.Allow...)
	for _, name := range gitCommands {
		commands = append(commands, "git "+name)
	}
	for _, name := range ownCommands {
		commands = append(commands, "git pull-work "+name)
	}
	return commands
}

// checkCommands splits a check at each &&, since clients judge each command of
// a line by itself. It reports false for a check with any other shell syntax.
func checkCommands(check string) (commands []string, ok bool) {
	if strings.TrimSpace(check) == "" {
		return nil, true
	}
	for part := range strings.SplitSeq(check, "&&") {
		command := strings.TrimSpace(part)
		if !plainCommand.MatchString(command) {
			return nil, false
		}
		if !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	return commands, true
}

// checkAlias returns the variables that define the alias, if the check needs it.
func (j Job) checkAlias() []string {
	if _, ok := checkCommands(j.Check); ok {
		return nil
	}
	n, _ := strconv.Atoi(j.variable("GIT_CONFIG_COUNT")) // unset is none
	return []string{
		fmt.Sprintf("GIT_CONFIG_COUNT=%d", n+1),
		fmt.Sprintf("GIT_CONFIG_KEY_%d=alias.%s", n, aliasName),
		// Git sets these for an alias. They would point the git of the project's tests at this repository.
		fmt.Sprintf("GIT_CONFIG_VALUE_%d=!unset GIT_DIR GIT_WORK_TREE GIT_PREFIX; %s", n, j.Check),
	}
}

// commandsNote ends the prompt, so that the agent spends no turns on finding its limits.
func (j Job) commandsNote() string {
	note := "\n## Commands that you may run\n\nNobody is here to approve a command. Read and edit files with your own tools. " +
		"These are allowed, with any further arguments, and others may be refused, in a pipe too: `" + strings.Join(j.commands(), "`, `") + "`.\n"
	if _, ok := checkCommands(j.Check); !ok {
		note += "\nRun the check as `git " + aliasName + "`.\n"
	}
	return note
}

// rules puts each of the job's commands in a client's format, and joins them with commas.
func (j Job) rules(format string) string {
	rules := j.commands()
	for i, command := range rules {
		rules[i] = fmt.Sprintf(format, command)
	}
	return strings.Join(rules, ",")
}
