package githooks

import (
	"context"
	"slices"
	"strings"

	"pullwork/gitstore/internal/git"
)

// Configured returns the names of the enabled commands that git's config has for
// a hook such as pre-push. Git before 2.54 runs none, and then supported is false.
func Configured(ctx context.Context, root, hook string) (names []string, supported bool) {
	const noHooks = 1
	listed, err := git.Cmd{Dir: root, Args: []string{"hook", "list", "-z", hook}}.Fields(ctx)
	// Git puts a word and a tab before the name of a hook that it will not run.
	names = slices.DeleteFunc(listed, func(name string) bool { return name == "hook from hookdir" || strings.Contains(name, "\t") })
	if err != nil {
		return nil, git.Exited(err, noHooks)
	}
	return names, true
}

// HiddenPath returns the value of core.hooksPath that an empty one overrides, or
// "" if there is none.
func HiddenPath(ctx context.Context, root string) string {
	values, _ := git.Cmd{Dir: root, Args: []string{"config", "-z", "--type=path", "--get-all", "core.hooksPath"}}.Fields(ctx)
	for _, value := range slices.Backward(values) {
		if value != "" {
			return value
		}
	}
	return ""
}

// UploadLFS does what the pre-push hook of Git LFS does, given that hook's
// arguments and input. It shows its progress, and may ask for a password.
func UploadLFS(ctx context.Context, root, remote, url, refs string) error {
	return git.Attached(ctx, root, strings.NewReader(refs), "lfs", "pre-push", remote, url)
}
