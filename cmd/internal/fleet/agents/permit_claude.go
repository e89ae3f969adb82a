package agents

import (
	"path/filepath"
	"slices"
	"strings"
	"time"
)

func permitClaude(job Job) (permissions, error) {
	// A prompt may name a log there.
	logs := "Read(" + claudePath(filepath.ToSlash(job.state())) + "/**)"
	allowed := permissions{
		args: flagged("--add-dir", job.outsideBoard()),
		env:  slices.Concat(job.shellLimit("BASH_DEFAULT_TIMEOUT_MS", 2*time.Minute), job.shellLimit("BASH_MAX_TIMEOUT_MS", 10*time.Minute)),
	}
	if job.Sandboxed {
		allowed.args = append(allowed.args, "--allowedTools=Bash,"+logs, `--settings={"sandbox":{"enabled":false}}`)
		return allowed, nil
	}
	list := job.list()
	allowed.args = append(allowed.args, "--allowedTools="+spelled("Bash(%s *)", list.allowed)+","+logs)
	if !job.hasOwnMode {
		allowed.args = append(allowed.args, "--disallowedTools="+spelled("Bash(%s)", list.forbiddenGlobs()))
	}
	return allowed, nil
}

// claudePath spells a full path for a rule. Two slashes start it, and C:/ becomes //c/.
func claudePath(path string) string {
	drive, rest, found := strings.Cut(path, ":")
	if found && len(drive) == 1 {
		return "//" + strings.ToLower(drive) + rest
	}
	return "/" + path
}
