package config

import (
	"fmt"
	"slices"
	"strings"

	"pullwork/cmd/internal/github"
	"pullwork/markdown"
)

// GitHub says which issues are the board. It has no host and no token, which
// never come from a committed file.
type GitHub struct {
	// Repo is zero when the board is pages.
	Repo github.Repo
	// Project is the number of the owner's Project that has the statuses, or zero.
	Project int
	// Ready are the labels, or the Project's statuses, that mean ready.
	Ready []string
}

// On reports whether the board is issues.
func (g GitHub) On() bool { return g.Repo != github.Repo{} }

// ReadyMarks is Ready, or its default.
func (g GitHub) ReadyMarks() []string {
	if len(g.Ready) == 0 {
		return []string{"ready"}
	}
	return g.Ready
}

// ReadyMark says, for people, what an issue needs before it is offered.
func (g GitHub) ReadyMark() string {
	if g.Project != 0 {
		return fmt.Sprintf("the Status `%s` in Project %d", g.ReadyMarks()[0], g.Project)
	}
	return "the label `" + g.ReadyMarks()[0] + "`"
}

func repository(to *github.Repo) setter {
	return scalar(func(e entry, text string) *Error {
		var err error
		*to, err = github.ParseRepo(text)
		if err != nil {
			return e.fault(fmt.Sprintf("cannot be %q", text), "write it as owner/name")
		}
		return nil
	})
}

// check refuses keys that would do nothing without a repository.
func (g GitHub) check(entries []entry) *Error {
	at := slices.IndexFunc(entries, func(e entry) bool { return strings.HasPrefix(e.name, "github.") && !isNull(e.value) })
	if at >= 0 && !g.On() {
		return entries[at].fault("needs github.repo", "add `repo: owner/name` beside it")
	}
	return nil
}

const gitHubTemplate = `
# GitHub's issues as the board, in place of pages.
# github:
#   repo: owner/name
#   ready: [ready]          # the labels, or with a project its statuses, that make an issue work
#   project: 7              # the owner's Project whose Status says what is ready
`

// WithGitHub returns a config file with repo's issues as its board.
func WithGitHub(data []byte, repo github.Repo) ([]byte, error) {
	text, top, fault := readDocument(data)
	byHand := &Error{File: Path, Message: "is laid out so that github cannot be set safely", Hint: "write `github: {repo: " + repo.String() + "}` there by hand"}
	if fault != nil {
		return nil, byHand
	}
	section := strings.NewReplacer("# github:", "github:", "#   repo: owner/name", "  repo: "+repo.String(), "#   ready", "  ready", "#   project", "  # project")
	text = strings.Replace(text, gitHubTemplate, "", 1)
	for line := range strings.Lines(section.Replace(gitHubTemplate)) {
		text = appendKey(text, top, strings.TrimSuffix(line, "\n"))
	}
	out := markdown.EncodeText(text, data)
	if c, fault := parse(out); fault != nil || c.GitHub.Repo != repo {
		return nil, byHand
	}
	return out, nil
}
