package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// UsualPathspecs in [Cmd.Env] lets pathspecs work as they do for the user. The user's
// hooks and filters expect that, and check-ignore refuses literal ones.
const UsualPathspecs = "GIT_LITERAL_PATHSPECS=0"

// AsCloned goes before a call's other arguments. It has git read objects as any other clone would,
// whatever `git replace` says of them here.
const AsCloned = "--no-replace-objects"

// TraceVariable names the file to which git appends its events. One that ends in TraceSuffix
// is to show what an agent ran, so no call here writes to it.
const (
	TraceVariable = "GIT_TRACE2_EVENT"
	TraceSuffix   = ".agent-trace"
)

// environ builds the environment of a call. Of two entries for one variable,
// os/exec uses the later.
func (c Cmd) environ() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		return redirects(name) || name == TraceVariable && strings.HasSuffix(value, TraceSuffix)
	})
	env = append(env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1", "GIT_TERMINAL_PROMPT=0")
	if index := os.Getenv("GIT_INDEX_FILE"); c.KeepIndex && index != "" {
		// Git gives a hook this path relative to the hook's directory.
		if abs, err := filepath.Abs(index); err == nil {
			index = abs
		}
		env = append(env, "GIT_INDEX_FILE="+index)
	}
	if c.Network {
		// An empty GIT_ASKPASS also hides core.askPass and SSH_ASKPASS from git.
		env = append(env, "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never")
	} else {
		// Git before 2.39.4 knows only the second, which allows no transport.
		env = append(env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	}
	return append(env, c.Env...)
}

// redirects reports whether a variable points git at another repository, or
// changes how it reads its arguments.
func redirects(name string) bool {
	switch name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE",
		"GIT_PREFIX", "GIT_INTERNAL_SUPER_PREFIX", "GIT_CONFIG",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
		"GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_ATTR_SOURCE",
		"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS":
		return true
	}
	return false
}
