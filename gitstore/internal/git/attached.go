package git

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// Attached runs git as a hook of the user's would: with the caller's environment
// and terminal. All that it prints goes to the caller's stderr.
func Attached(ctx context.Context, dir string, stdin io.Reader, args ...string) error {
	cmd := exec.CommandContext(ctx, programName, args...)
	cmd.Dir = dir
	cmd.Stdin = stdin
	cmd.Stdout = os.Stderr
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("git %s: %w", subcommand(args), err)
	}
	return nil
}
