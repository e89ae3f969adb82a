package patch

import (
	"context"
	"strconv"
	"strings"
	"time"

	"pullwork/gitstore/internal/git"
)

// A Message is the whole message of a commit.
type Message struct{ Commit, Text string }

// LatestMessages returns those of at most limit commits of tip's first-parent line, newest first.
func LatestMessages(ctx context.Context, root, tip string, limit int) ([]Message, error) {
	args := []string{"log", "-z", "--first-parent", "--no-show-signature", "--format=%H%n%B", "--max-count=" + strconv.Itoa(limit), "--end-of-options", tip, "--"}
	fields, err := git.Cmd{Dir: root, Args: args}.Fields(ctx)
	messages := make([]Message, len(fields))
	for at, field := range fields {
		messages[at].Commit, messages[at].Text, _ = strings.Cut(field, "\n")
	}
	return messages, err
}

// A Description is a commit's message and date, and the files in which it differs from its first parent.
type Description struct {
	Message string
	At      time.Time
	Files   []File
}

// Describe returns the description of each of some commits, which are full ids. One that the clone lacks is left out.
func Describe(ctx context.Context, root string, commits []string) (map[string]*Description, error) {
	described := map[string]*Description{}
	if len(commits) == 0 {
		return described, nil
	}
	cmd := git.Cmd{Dir: root, Stdin: strings.NewReader(strings.Join(commits, "\n") + "\n"), Args: []string{
		"-c", "core.bigFileThreshold=4m", "log", "-z", "--no-walk", "--ignore-missing", "--stdin", "--no-show-signature", "--no-renames",
		"--no-ext-diff", "--no-textconv", "--diff-merges=first-parent", "--numstat", "--format=commit %H %ct%n%B",
	}}
	fields, err := cmd.Fields(ctx)
	last := &Description{}
	for _, field := range fields {
		field = strings.TrimPrefix(field, "\n")
		rest, startsCommit := strings.CutPrefix(field, "commit ")
		if !startsCommit {
			last.Files = append(last.Files, readNumstat(field))
			continue
		}
		head, message, _ := strings.Cut(rest, "\n")
		commit, stamp, _ := strings.Cut(head, " ")
		seconds, _ := strconv.ParseInt(stamp, 10, 64) // git prints none for a commit whose date is damaged
		last = &Description{Message: message, At: time.Unix(seconds, 0).UTC()}
		described[commit] = last
	}
	return described, err
}
