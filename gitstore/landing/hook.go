package landing

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/githooks"
	"pullwork/gitstore/internal/git"
)

const messageHook = "commit-msg"

// HasMessageHook reports whether git may have a commit-msg hook to run. As a rule it runs no process.
func HasMessageHook(ctx context.Context, repo *gitstore.Repo) bool {
	folder, folderErr := githooks.Dir(ctx, repo)
	config, err := repo.Config(ctx)
	if errors.Join(folderErr, err) != nil {
		return true
	}
	for key, values := range config {
		if strings.HasPrefix(key, "hook.") && slices.Contains(values, messageHook) {
			return true
		}
	}
	files, _ := os.ReadDir(folder) // git finds none there either
	return slices.ContainsFunc(files, func(file os.DirEntry) bool { return strings.TrimSuffix(file.Name(), ".exe") == messageHook })
}

// A Refusal is a hook's no to a message.
type Refusal struct {
	// Output is what it printed, or else its exit status in words.
	Output string
}

func (r *Refusal) Error() string { return "the " + messageHook + " hook refused: " + r.Output }

// RunMessageHook runs the commit-msg hook as `git commit -m` does, and returns the message as the hook
// left it. Nothing can prompt, and the hook is stopped when ctx ends. The error may be a *[Refusal].
func (w Worktree) RunMessageHook(ctx context.Context, message string) (string, error) {
	folder, err := os.MkdirTemp("", "pull-work-message-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	file := filepath.Join(folder, "COMMIT_EDITMSG")
	if err := os.WriteFile(file, []byte(message), 0o600); err != nil {
		return "", err
	}
	cmd := w.git("hook", "run", "--ignore-missing", messageHook, "--", file)
	cmd.Network = true
	cmd.Env = []string{git.UsualPathspecs, "GIT_EDITOR=:"}
	_, err = cmd.Output(ctx)
	if failure, ran := errors.AsType[*git.Error](err); ran {
		if failure.Stderr == "" {
			return "", &Refusal{Output: "it exited " + strconv.Itoa(failure.Code) + ", and gave no reason"}
		}
		return "", &Refusal{Output: failure.Stderr}
	}
	if err != nil {
		return "", err
	}
	left, err := os.ReadFile(file)
	if err != nil || strings.TrimSpace(string(left)) == "" {
		return "", &Refusal{Output: "it left no message"}
	}
	return string(left), nil
}
