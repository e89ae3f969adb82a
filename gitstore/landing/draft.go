package landing

import (
	"context"
	"strings"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/keep"
)

// A Draft is a commit to make.
type Draft struct {
	// Tree and Parents are full SHAs.
	Tree    string
	Parents []string
	Message string
	// At is the date of both the author and the committer.
	At time.Time
	// AuthorOf, if it is set, is the commit whose author this one gets.
	AuthorOf string
}

// CommitTree makes a commit that no ref points to, signed if git's config asks for that.
func (w Worktree) CommitTree(ctx context.Context, d Draft) (string, error) {
	keep.Add(ctx, d.Tree)
	args := []string{"commit-tree", d.Tree}
	for _, parent := range d.Parents {
		args = append(args, "-p", parent)
	}
	if w.signs(ctx) {
		args = append(args, "--gpg-sign")
	}
	date := d.At.Local().Format(time.RFC3339)
	env := []string{"GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date}
	if d.AuthorOf != "" {
		author, err := w.git("log", "-1", "--no-show-signature", "--format=%an%n%ae", d.AuthorOf, "--").Line(ctx)
		if err != nil {
			return "", err
		}
		if name, email, _ := strings.Cut(author, "\n"); name != "" {
			env = append(env, "GIT_AUTHOR_NAME="+name, "GIT_AUTHOR_EMAIL="+email)
		}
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

// signs reports whether git's config asks for signed commits. As a rule it runs no process.
func (w Worktree) signs(ctx context.Context) bool {
	const key = "commit.gpgsign"
	if repo, err := gitstore.Open(string(w)); err == nil {
		config, err := repo.Config(ctx)
		switch {
		case err != nil:
		case config.IsTrue(key):
			return true
		case len(config[key]) == 0, config.Get(key) == "false":
			return false
		}
	}
	return w.config(ctx, "--type=bool", key) == "true"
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
