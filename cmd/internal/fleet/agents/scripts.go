package agents

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"pullwork/gitstore/gitenv"
)

// A script is a line of the project's own that the agent may run: its check, its set-up, or an item's verify.
type script struct {
	what, alias, line string
	// commands are the line's, if a client's rules can spell them. If aliased is set, the git alias runs the line.
	commands []string
	aliased  bool
}

func (j Job) scripts() (scripts []script) {
	all := []script{{what: "the check", alias: "project-check", line: j.Check}, {what: "the project's set-up", alias: "project-setup", line: j.Setup}}
	for i, line := range j.Verify {
		all = append(all, script{what: "verify command " + strconv.Itoa(i+1), alias: "project-verify-" + strconv.Itoa(i+1), line: line})
	}
	const ofConfig = 2
	for i, s := range all {
		if strings.TrimSpace(s.line) == "" {
			continue
		}
		s.commands = plainCommands(s.line)
		// An agent may have written the page, and a rule would allow any further arguments.
		if i >= ofConfig && slices.ContainsFunc(callsIn(s.line), call.isRisky) {
			s.commands = nil
		}
		s.aliased = s.commands == nil || j.heartbeat > 0
		scripts = append(scripts, s)
	}
	return scripts
}

// plainCommands splits a line at each &&, since clients judge each command of
// a line by itself. It returns nil for a line with any other shell syntax.
func plainCommands(line string) (commands []string) {
	for part := range strings.SplitSeq(line, "&&") {
		command := strings.TrimSpace(part)
		if !plainCommand().MatchString(command) {
			return nil
		}
		commands = append(commands, command)
	}
	return commands
}

// aliases returns the variables that define the scripts' aliases.
func (j Job) aliases() []string {
	var settings []gitenv.Setting
	for _, s := range j.scripts() {
		if s.aliased {
			settings = append(settings, gitenv.Setting{Key: "alias." + s.alias, Value: "!" + s.body(j.heartbeat)})
		}
	}
	return gitenv.Add(j.variable(gitenv.Count), settings...)
}

// body is the alias's line. Unless heartbeat is zero, it prints something that often.
func (s script) body(heartbeat time.Duration) string {
	// Git sets these for an alias. They would point the git of the project's tests at this repository.
	const clean = "unset GIT_DIR GIT_WORK_TREE GIT_PREFIX; "
	if heartbeat == 0 {
		return clean + s.line
	}
	beat := fmt.Sprintf("while sleep %d >/dev/null 2>&1 && kill -0 $$; do echo '(still running)' >&2; done & ", int(heartbeat.Seconds()))
	return clean + beat + "trap 'kill $!' EXIT; (\n" + s.line + "\n)"
}

// aliasesNote tells the agent of the aliases.
func (j Job) aliasesNote() (note string) {
	for _, s := range j.scripts() {
		if s.aliased {
			note += "\nRun " + s.what + " as `git " + s.alias + "`.\n"
		}
	}
	return note
}

// shellLimit returns a variable that lets a client's shell wait as long as the check may take. It never lowers a limit.
func (j Job) shellLimit(name string, usual time.Duration) []string {
	const endless = 24 * time.Hour
	wanted := j.CheckTimeout
	if wanted == 0 {
		wanted = endless
	}
	own, err := strconv.ParseInt(j.variable(name), 10, 64)
	if err != nil {
		own = usual.Milliseconds()
	}
	if own >= wanted.Milliseconds() {
		return nil
	}
	return []string{fmt.Sprintf("%s=%d", name, wanted.Milliseconds())}
}

// pipGuard keeps pip from installing outside a virtual environment, unless the project itself does so.
func (j Job) pipGuard() []string {
	const name = "PIP_REQUIRE_VIRTUALENV"
	own := strings.Join(slices.Concat([]string{j.Check, j.Setup}, j.Allow), "\n")
	hasChosen := strings.Contains(own, "pip") || j.variable(name) != "" || j.variable("CONDA_PREFIX") != ""
	if hasChosen || !j.list().allows("pip install") {
		return nil
	}
	return []string{name + "=true"}
}
