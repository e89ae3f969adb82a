package landing

import (
	"context"
	"strings"
	"time"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/keep"
	"pullwork/gitstore/internal/objects"
)

// A Draft is a commit to make.
type Draft struct {
	// Tree and Parents are full SHAs.
	Tree    string
	Parents []string
	Message string
	// At is the date of both the author and the committer.
	At time.Time
	// AuthorOf, if it is set, is the full SHA of the commit whose author this one gets.
	AuthorOf string
}

// CommitTree makes a commit that no ref points to, signed if git's config asks for that.
// In a session, all but the first with one author take a single process.
func (w Worktree) CommitTree(ctx context.Context, d Draft) (string, error) {
	keep.Add(ctx, d.Tree)
	args := []string{"commit-tree", d.Tree}
	for _, parent := range d.Parents {
		args = append(args, "-p", parent)
	}
	signed, err := w.signs(ctx)
	if err != nil {
		return "", err
	}
	if signed {
		args = append(args, "--gpg-sign")
	}
	date := d.At.Local().Format(time.RFC3339)
	env := []string{"GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date}
	if d.AuthorOf != "" {
		author, err := w.authorOf(ctx, d.AuthorOf)
		if err != nil {
			return "", err
		}
		env = append(env, author...)
	}
	run := func(identity []string) (string, error) {
		cmd := w.git(append(identity, args...)...)
		cmd.Stdin = strings.NewReader(d.Message)
		cmd.Env = env
		return cmd.Line(ctx)
	}
	commit, err := run(nil)
	if git.Said(err, "identity unknown") || git.Said(err, "ident name") {
		commit, err = run(toolIdentity())
	}
	if err != nil {
		return "", err
	}
	keep.Add(ctx, commit)
	return commit, nil
}

// signs reports whether git's config asks for signed commits.
func (w Worktree) signs(ctx context.Context) (bool, error) {
	value, err := objects.SessionOf(ctx).Once(ctx, w.git("config", "--type=bool", "--default=false", "commit.gpgSign"))
	return strings.TrimSpace(string(value)) == "true", err
}

// authorOf returns the variables that give a new commit the author of another.
func (w Worktree) authorOf(ctx context.Context, commit string) ([]string, error) {
	lines, err := objects.SessionOf(ctx).Once(ctx, w.git("log", "-1", "--no-show-signature", "--format=%an%n%ae", commit, "--"))
	name, email, _ := strings.Cut(strings.TrimSuffix(string(lines), "\n"), "\n")
	if err != nil || name == "" {
		return nil, err
	}
	return []string{"GIT_AUTHOR_NAME=" + name, "GIT_AUTHOR_EMAIL=" + email}, nil
}

// identity names the tool as the committer where git knows of nobody.
func (w Worktree) identity(ctx context.Context) []string {
	if _, err := w.git("var", "GIT_COMMITTER_IDENT").Output(ctx); err == nil {
		return nil
	}
	return toolIdentity()
}

func toolIdentity() []string {
	return []string{"-c", "user.name=git pull-work", "-c", "user.email=pull-work@localhost"}
}
