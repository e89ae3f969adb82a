package process

import (
	"context"
	"os/exec"
	"slices"
	"strings"
)

// StartDaemons runs a program, with no input or output, for the daemons that it starts. Unlike
// what a [Spec] starts they are left running, since they are the user's and serve other commands too.
func StartDaemons(ctx context.Context, env []string, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = slices.DeleteFunc(slices.Clone(env), func(pair string) bool { return strings.HasPrefix(pair, markVariable+"=") })
	return cmd.Run()
}
