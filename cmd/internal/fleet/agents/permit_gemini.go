package agents

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tailscale/hujson"

	"pullwork/cmd/internal/plain"
	"pullwork/gitstore/gitenv"
)

const geminiNote = "\n## What your tools cannot do\n\nYour edit tools refuse build files, such as package.json, go.mod, pyproject.toml and Makefile. " +
	"If the task needs one changed, use the package manager, `sed -i`, or `cat > FILE` with a here-document. " +
	"Give commands that change files relative paths. Read a log that is named above with `cat` or `tail`. Your shell stops a command that prints nothing for some minutes.\n"

func permitGemini(job Job) (permissions, error) {
	allowed := permissions{args: flagged("--include-directories", job.outsideBoard()), note: geminiNote}
	// Its shell empties these settings, so that a repository which nobody has looked at cannot name a program. This one is the user's own.
	settings := []gitenv.Setting{{Key: "core.hooksPath", Value: job.Hooks}}
	if job.Remote {
		settings = append(settings, job.Reach...)
	}
	parameters, err := job.gitSettings(settings)
	if err != nil {
		return permissions{}, err
	}
	allowed.env = []string{gitParameters + "=" + parameters}
	hasSSH := slices.ContainsFunc(job.Reach, func(s gitenv.Setting) bool { return strings.EqualFold(s.Key, "core.sshCommand") })
	if job.Remote && !hasSSH && job.variable("GIT_SSH_COMMAND") == "" {
		allowed.env = append(allowed.env, "GIT_SSH_COMMAND="+plain.Arg(cmp.Or(job.variable("GIT_SSH"), "ssh")))
	}
	if job.Sandboxed {
		allowed.env = append(allowed.env, "GEMINI_SANDBOX=false")
	}
	if job.Sandboxed && !job.hasOwnMode {
		return allowed, nil
	}
	policies, err := geminiPolicies(job)
	allowed.args = append(allowed.args, flagged("--policy", policies)...)
	return allowed, err
}

// geminiPolicies writes ours, and returns it with the user's own, which the flag would otherwise replace.
func geminiPolicies(job Job) ([]string, error) {
	folder := job.GitDir
	if strings.Contains(folder, ",") { // it would take that for two paths
		folder = filepath.Join(geminiHome(job.Environ), "tmp", "pull-work", filepath.Base(strings.ReplaceAll(job.Worktree, ",", "-")))
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return nil, err
		}
	}
	ours, err := replaceFile(folder, "pull-work-policy.toml", geminiRules(job))
	if job.has("--policy") {
		return []string{ours}, err
	}
	own := geminiSettingsOf(job).PolicyPaths
	usual := filepath.Join(geminiHome(job.Environ), "policies")
	if _, missing := os.Stat(usual); len(own) == 0 && missing == nil {
		own = []string{usual}
	}
	return append(own, ours), err
}

// geminiRules come just above the rule by which the user's --allowed-tools denies all else, and below those tools themselves.
func geminiRules(job Job) string {
	const rule = "[[rule]]\ntoolName = \"run_shell_command\"\n%s = %s\ndecision = %q\npriority = %d\nallowRedirection = true\n\n"
	list := job.list()
	var prefixes []string
	var text string
	for _, command := range append(list.allowed, "sed") {
		if strings.Contains(command, "*") {
			text += fmt.Sprintf(rule, "commandRegex", quoted(geminiPattern(command)), "allow", 295)
		} else {
			prefixes = append(prefixes, quoted(command))
		}
	}
	text += fmt.Sprintf(rule, "commandPrefix", "["+strings.Join(prefixes, ", ")+"]", "allow", 295)
	if job.hasOwnMode {
		return text
	}
	denied := geminiOutside()
	for _, pattern := range list.forbidden {
		denied = append(denied, geminiPattern(pattern))
	}
	for _, pattern := range denied {
		text += fmt.Sprintf(rule, "commandRegex", quoted(pattern), "deny", 296)
	}
	return text + fmt.Sprintf(rule, "commandPrefix", quoted("cd "+job.Worktree), "allow", 297)
}

// geminiAny is any text within one command of a line. Its patterns are matched against the line as a string of JSON.
const geminiAny = `[^&|;\x00]*`

// geminiPattern spells a pattern of a [list].
func geminiPattern(pattern string) string {
	return strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, geminiAny) + `[ "]`
}

// geminiOutside matches the commands that would change a path which may be outside the worktree. The other clients see to that themselves.
func geminiOutside() []string {
	const outside = `(?:/|~|\$|\.\.)`
	programs := "(?:" + strings.ReplaceAll(regexp.QuoteMeta(movers), ", ", "|") + ")"
	return []string{
		// It ignores a pattern that repeats a group, or makes one optional.
		programs + `(?: | ` + geminiAny + ` )[\\"']*` + outside,
		`sed -i` + geminiAny + ` ` + outside + `[^ '"\\]*(?:"| &| ;)`,
		// A redirection, but not to /dev/null.
		`[^\\"'\x00]*> ?(?:/[^d]|/d[^e]|~|\$|\.\.)`,
	}
}

type geminiSettings struct {
	PolicyPaths []string
	Tools       struct {
		Shell struct{ InactivityTimeout *float64 }
	}
}

// geminiSettingsOf reads the user's settings, and the project's over them.
func geminiSettingsOf(job Job) (settings geminiSettings) {
	for _, folder := range []string{geminiHome(job.Environ), filepath.Join(job.Worktree, ".gemini")} {
		data, _ := os.ReadFile(filepath.Join(folder, "settings.json"))
		data, _ = hujson.Standardize(data)
		var next geminiSettings
		_ = json.Unmarshal(data, &next) // the client itself stops at a file that it cannot read
		settings.PolicyPaths = append(settings.PolicyPaths, next.PolicyPaths...)
		settings.Tools.Shell.InactivityTimeout = cmp.Or(next.Tools.Shell.InactivityTimeout, settings.Tools.Shell.InactivityTimeout)
	}
	return settings
}

// geminiHeartbeat is how often a script must print, or zero if the shell waits long enough.
// Only the user's or an administrator's files can raise its limit on silence.
func geminiHeartbeat(job Job) time.Duration {
	silence := 5 * time.Minute
	if seconds := geminiSettingsOf(job).Tools.Shell.InactivityTimeout; seconds != nil {
		silence = time.Duration(*seconds * float64(time.Second))
	}
	waitsEnough := job.CheckTimeout > 0 && job.CheckTimeout <= silence
	if silence <= 0 || waitsEnough {
		return 0
	}
	return max(silence/3, time.Second)
}
