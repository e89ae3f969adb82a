package kanban

import (
	"slices"
	"testing"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/workspace"
)

func TestTermsAreTheConfigsAndThenTheRuns(t *testing.T) {
	t.Parallel()
	silent := workspace.Commands{Land: config.Land{Style: config.StyleMerge}}
	run := land.RunFlags{Check: land.Line{Text: "run\x1b[2K"}, Setup: land.Line{Text: "prepare"}, Worker: "claude", Sandbox: true, Push: true, Squash: true}

	terms := joinTerms(silent, run)
	testkit.Same(t, "from the run", terms.FromRun, []string{"check", "setup", "reviewer", "sandbox", "push", "style"})
	testkit.Same(t, "commands", []string{terms.Check, terms.Setup, terms.Reviewer}, []string{`run\u001b[2K`, "prepare", "claude"})

	full := workspace.Commands{
		Check: "check", Setup: "setup", Land: config.Land{Style: config.StylePR},
		Gate: config.Gate{Review: config.Review{Command: "review"}}, Fleet: config.Fleet{Sandbox: true},
	}
	run.ReviewAgent = "codex"
	terms = joinTerms(full, run)
	testkit.Same(t, "from the run", terms.FromRun, []string{})
	testkit.Same(t, "commands", []string{terms.Check, terms.Setup, terms.Reviewer, terms.Style}, []string{"check", "setup", "review", "pr"})
	testkit.Same(t, "pushes", terms.Push || terms.taken.Push || terms.taken.Squash, false)

	silent.Review.Off = true
	testkit.Same(t, "the reviewer of a run that overruled the config", joinTerms(silent, run).Reviewer, "codex")
}

func TestEachTermCountsInTheTag(t *testing.T) {
	t.Parallel()
	line := land.Line{Text: "make"}
	tags := []string{joinTerms(workspace.Commands{Check: "make"}, land.RunFlags{}).Tag}
	for _, run := range []land.RunFlags{
		{}, {Check: line}, {Setup: line}, {Review: line}, {ReviewAgent: "claude"}, {Worker: "claude"},
		{Worker: "claude", WorkerArgs: []string{"--model=haiku"}}, {Sandbox: true}, {Push: true}, {Squash: true}, {PR: true},
	} {
		tag := joinTerms(workspace.Commands{}, run).Tag
		if slices.Contains(tags, tag) {
			t.Errorf("%+v has the tag of other terms", run)
		}
		tags = append(tags, tag)
	}
}
