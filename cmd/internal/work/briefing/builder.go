package briefing

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"pullwork/cmd/internal/flowagents"
	"pullwork/cmd/internal/handoff"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
)

// issueMarks is a board that shows claims where flow-agents' own provider reads them.
type issueMarks interface {
	Assignment(ctx context.Context, path string) (flowagents.Issue, bool)
}

// builderStarts say how to start flow-agents' Builder on each item.
type builderStarts []flowagents.Start

// prepareBuilder leaves in each item's worktree what flow-agents needs to start
// its Builder on the item, all but the handoff.
func prepareBuilder(v *backlog.View, items []api.Selected, warnings *api.Warnings) (starts builderStarts) {
	for _, item := range items {
		start := builderStart(v, item)
		if err := writeStatus(start); err != nil {
			warnings.Add(api.ReasonBuilderNotStartable, "there is no Builder command for "+item.ID+": "+err.Error())
			continue
		}
		starts = append(starts, start)
	}
	return starts
}

func builderStart(v *backlog.View, item api.Selected) flowagents.Start {
	host, _ := os.Hostname() // flow-agents then refuses the claim, and says why
	lease := item.Claim
	start := flowagents.Start{
		Worktree: lease.Worktree,
		Claim:    flowagents.NewClaim(item.Ref, flowagents.NamedActor(lease.ClaimedBy, host), lease.Branch, lease.ClaimedAt, lease.ExpiresAt),
	}
	if marks, ok := v.WS.Board.(issueMarks); ok {
		if issue, shown := marks.Assignment(v.Ctx, item.Path); shown {
			start.Issue = &issue
		}
	}
	return start
}

func writeStatus(start flowagents.Start) error {
	if refusal := start.Refusal(); refusal != "" {
		return errors.New(refusal)
	}
	status := start.Status()
	if kept, err := os.ReadFile(start.SnapshotFile()); err == nil {
		// flow-agents resumes a run only from the very bytes that started it.
		status = kept
		if !start.Resumes(kept) {
			return errors.New(start.Session() + " has the run of another holder or branch, which flow-agents does not hand over")
		}
	}
	if err := writeInWorktree(start, start.StatusFile(), status); err != nil {
		return err
	}
	// Its files must not count as the holder's uncommitted work.
	ignore := filepath.Join(filepath.Dir(start.Root()), ".gitignore")
	if _, err := os.Lstat(ignore); errors.Is(err, fs.ErrNotExist) {
		return writeInWorktree(start, ignore, []byte("*\n"))
	}
	return nil
}

// writeInWorktree follows no link, which a branch could point anywhere and flow-agents refuses.
func writeInWorktree(start flowagents.Start, file string, data []byte) error {
	for path := file; len(path) > len(start.Worktree); path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%s is a symbolic link", path)
		}
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o666)
}

// writeCommands adds the commands that start the Builder.
func (starts builderStarts) writeCommands(note *handoff.Note) {
	if len(starts) == 0 {
		return
	}
	note.Section("Builder")
	note.Field("builder_env", starts[0].Env())
	for _, start := range starts {
		note.Argv("builder_argv", start.Argv())
	}
}

// giveHandoff puts the finished handoff where flow-agents looks for it.
func (starts builderStarts) giveHandoff(text []byte, warnings *api.Warnings) {
	for _, start := range starts {
		if err := writeInWorktree(start, start.HandoffFile(), text); err != nil {
			warnings.Add(api.ReasonHandoffUnwritten, "the Builder's copy of the handoff could not be written: "+err.Error())
		}
	}
}
