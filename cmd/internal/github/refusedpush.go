package github

import (
	"slices"
	"strings"
	"unicode"

	"pullwork/cmd/internal/plain"
)

// WhyPushRefused returns in one line what the remote or a hook said of a push, without git's own lines around that.
func WhyPushRefused(refusal string) string {
	var said, verdicts []string
	for line := range strings.Lines(strings.TrimPrefix(refusal, "git push: ")) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "! [") {
			_, verdict, _ := strings.Cut(line, " (")
			verdicts = append(verdicts, strings.TrimSuffix(verdict, ")"))
			continue
		}
		gitsOwn := []string{"To ", "hint:", "error: failed to push", "remote: error: hook declined"}
		if slices.ContainsFunc(gitsOwn, func(start string) bool { return strings.HasPrefix(line, start) }) {
			continue
		}
		for _, label := range []string{"remote:", "error:", "fatal:"} {
			line = strings.TrimSpace(strings.TrimPrefix(line, label))
		}
		line = strings.TrimFunc(line, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Dash, r) })
		if line != "" {
			said = append(said, line)
		}
	}
	if len(said) == 0 {
		said = verdicts
	}
	if len(said) == 0 {
		said = []string{refusal}
	}
	const longest = 600
	return plain.Clip(plain.Line(strings.Join(said, " ")), longest)
}

// BranchPushHint is the way out of a refused push of an agent's branch.
func BranchPushHint(refusal string) string {
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(strings.ToLower(refusal), phrase) })
	}
	const reject = "`git pull-work reject ITEM --feedback TEXT`"
	switch {
	case PushHint(refusal) != "":
		return PushHint(refusal)
	case says("contain secrets", "secrets detected"):
		return "have the secret taken out of every commit with " + reject + ", or allow it on GitHub if it is not a secret"
	case says("large files detected"):
		return "have the file taken out of every commit with " + reject
	case says("permission to", "write access", "returned error: 403", "authentication failed", "read only"):
		return "get the right to push there"
	}
	return "change the rule that refuses it, or have the work changed with " + reject
}
