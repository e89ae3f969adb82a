package secrets

import (
	"fmt"
	"slices"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/selection"
)

const (
	// namedInMessage and namedInAdvice are how many leaks each spells out.
	namedInMessage = 3
	namedInAdvice  = 10
)

// findingOf tells of leaks, without their values. target is the name of the target's ref.
func findingOf(leaks []leak, target string) selection.Finding {
	finding := selection.Finding{Kind: selection.Secret, Files: []string{}, Advice: adviceFor(leaks, plain.Arg(target))}
	var told []string
	for _, l := range leaks {
		if l.file.Path != "" {
			finding.Files = append(finding.Files, l.file.Path)
		}
		told = append(told, l.String())
	}
	finding.Message = strings.Join(told[:min(len(told), namedInMessage)], "; ")
	if len(told) > namedInMessage {
		finding.Message += fmt.Sprintf("; and %d more", len(told)-namedInMessage)
	}
	return finding
}

func (l leak) String() string {
	where := l.file.Path
	switch {
	case where == "":
		where = "the message"
	case l.line > 0:
		where += fmt.Sprintf(":%d", l.line)
	}
	return plain.Line(fmt.Sprintf("%s in commit %.8s %s", where, l.file.Commit, l.what))
}

// private reports whether the file has no place in the repository, with or without its values.
func (l leak) private() bool { return l.what == suppliedFile || isPrivateEnv(l.file.Path) }

// adviceFor uses only commands that the agents' presets allow. The merge and the reset are
// one line, because a reset to a target that has moved on would undo the work of others.
func adviceFor(leaks []leak, target string) string {
	var untrack, edit []string
	for _, l := range leaks {
		switch {
		case l.private():
			untrack = append(untrack, plain.Line(plain.Arg(l.file.Path)))
		case l.file.Path != "":
			edit = append(edit, plain.Line(l.file.Path))
		}
	}
	steps := []string{
		"A later commit that deletes a secret does not help: it has to leave every commit of your branch, so replace them all by one.",
		"First commit what you have, which also ends any merge that is in progress.",
		"Then run `git merge --no-edit " + target + " && git reset --soft " + target + "`, which keeps all of your work staged." +
			" If the merge conflicts, resolve that, commit, and run the line again.",
	}
	if len(untrack) > 0 {
		steps = append(steps, "Run `git rm --cached --force --ignore-unmatch -- "+strings.Join(untrack, " ")+"`, which deletes nothing from the disk.",
			"Have .gitignore name what you untracked, put back any other line that you dropped from it, and `git add .gitignore`.")
	}
	if len(edit) > 0 {
		steps = append(steps, "Take the secret out of "+plain.Some(edit, namedInAdvice)+", if it is still there, and stage that."+
			" Read it from the environment, or write a placeholder such as your-key-here.")
	}
	if slices.ContainsFunc(leaks, func(l leak) bool { return !l.supplied && !l.private() }) {
		steps = append(steps, "Only if you made a key up yourself, as for a test, may it stay, with the comment "+allowMarker+
			" on its line (for a private key, on the line above).")
	}
	return strings.Join(append(steps, "Check with `git diff --cached`, and commit with a message that has no secret."), " ")
}
