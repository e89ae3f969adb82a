package worktree

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/gate/ignored"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/litter"
	"pullwork/gitstore/spare"
	"pullwork/selection"
)

// A Job is a worktree to run the project's commands in.
type Job struct {
	Worktree string
	Commands workspace.Commands
	// Item is the key under which logs are kept. About, if it is set, says what the worktree has.
	Item, About string
	// Env is added to the command's. Mark and Lock are as in [process.Spec].
	Env        []string
	Mark, Lock string
	// ByHand marks a worktree that no run will work in. Its set-up is as free as what follows it.
	ByHand bool
	// Started is told each command's log, and Meanwhile is called every second. Either may be nil.
	Started   func(kind, log string)
	Meanwhile func()
}

// SetUp gives an item's new worktree the files that .worktreeinclude names, and runs the set-up command. Its failure is setup_failed.
func SetUp(ctx context.Context, ws *workspace.Workspace, job Job) (err error) {
	job.Commands, err = ws.Commands(ctx)
	if err != nil {
		return err
	}
	again := litter.Read(ctx, job.Worktree).Undone()
	ran, err := runSetUp(ctx, ws, job)
	if err != nil {
		return err
	}
	if again { // it has passed here before, so it may fail for what the agent has yet to mend
		if ran.Failure != "" {
			ws.Announce("warning", "the set-up ran again in "+job.Worktree+" after a merge, and "+ran.Failure+"; its output is in "+ran.Log)
		}
		markPrepared(ws, job.Worktree)
		return nil
	}
	if ran.Failure != "" {
		lastLine := plain.Clip(cmp.Or(ran.LastLine, "it printed nothing"), 200)
		return api.Fail(api.Unverified, api.ReasonSetupFailed, "the set-up of a new worktree "+ran.Failure+": "+lastLine,
			"correct the `setup` command, or what it needs; its output is in %s", api.Text(ran.Log))
	}
	markPrepared(ws, job.Worktree)
	_ = ignored.Remember(ctx, ws, job.Worktree) // otherwise what it made counts as the agent's
	if _, ofJob := progress.JobTreeAt(ws.Repo, job.Worktree); ofJob {
		_ = spare.Remember(ctx, job.Worktree) // otherwise it serves one item only
	}
	return nil
}

// runSetUp is [copyIncluded], and then the set-up command if there is one. What that changes is recorded as nobody's work.
func runSetUp(ctx context.Context, ws *workspace.Workspace, job Job) (ran Ran, err error) {
	if err := copyIncluded(ctx, ws, job.Worktree); err != nil || job.Commands.Setup == "" {
		return Ran{}, err
	}
	changed, watchErr := litter.Watch(ctx, job.Worktree, func() {
		ran, err = RunLogged(ctx, ws, job, "setup", job.Commands.Setup)
	})
	switch {
	case err != nil || ran.Failure != "":
		return ran, err
	case watchErr != nil:
		return ran, api.Fail(api.Unverified, api.ReasonSetupFailed, "cannot tell the set-up's changes in "+job.Worktree+" from the agent's work: "+watchErr.Error(),
			"have git ignore what the `setup` command makes")
	case len(changed) > 0:
		ws.Announce("note", "the set-up changed "+plain.Some(changed, 3)+"; that change is not counted as part of the work")
	}
	_ = rememberUsual(ctx, ws, job.Worktree) // otherwise more stays in the commits of resumed work
	return ran, nil
}

// OutdatesSetUp reports whether a set-up that ran on one commit has to run again for another.
func OutdatesSetUp(ctx context.Context, ws *workspace.Workspace, setup, ranOn, commit string) bool {
	if setup == "" || ranOn == commit {
		return false
	}
	git := landing.Worktree(ws.Repo.Root)
	changed, err := git.Changed(ctx, ranOn, commit) // git may have dropped a commit that never landed
	if err != nil || slices.ContainsFunc(changed, selection.IsManifest) || len(selection.Intersect(namedPaths(setup), changed)) > 0 {
		return true
	}
	moved, err := git.MovesSubmodule(ctx, ranOn, commit)
	return moved || err != nil
}

// namedPaths are the words of a shell line, each as the file, folder or glob that it may be.
func namedPaths(line string) (paths []string) {
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`;&|<>()='"`, r) }
	for _, word := range strings.FieldsFunc(line, separates) {
		word = path.Clean(word)
		if word != "." && filepath.IsLocal(word) {
			paths = append(paths, word)
		}
	}
	return paths
}

// copyIncluded gives a worktree the ignored files that .worktreeinclude names.
func copyIncluded(ctx context.Context, ws *workspace.Workspace, worktree string) error {
	if ws.Repo.Main == "" {
		return nil
	}
	if err := landing.Worktree(ws.Repo.Main).CopyIncluded(ctx, worktree); err != nil {
		return api.Fail(api.Unverified, api.ReasonSetupFailed, "a new worktree could not be prepared: "+err.Error(), "correct .worktreeinclude, or make that file readable")
	}
	return nil
}

// A Ran is how a configured command went.
type Ran struct {
	// Kind is "setup" or "check". Failure is empty if it passed, and otherwise as in "exited 1".
	Kind, Failure string
	// Log has its output, of which Tail is the end.
	Log, Tail, LastLine string
}

// OldTestsKind is the kind of a run of the check with the tests as the target has them.
const OldTestsKind = "oldtests"

// wordsFor returns what people read for a kind of run: the label of its line, and its name in a sentence.
func wordsFor(kind string) (label, noun string) {
	if kind == OldTestsKind {
		return "old tests", "check with the old tests"
	}
	return kind, kind
}

// RunLogged announces a shell line, and runs it within land.timeout. The error is for
// one that was interrupted or could not start.
func RunLogged(ctx context.Context, ws *workspace.Workspace, job Job, kind, line string) (Ran, error) {
	secrets.Learn(ctx, ws.Repo, job.Worktree)
	title := secret.Hide(line)
	if job.About != "" {
		title += "  (on " + job.About + ")"
	}
	label, noun := wordsFor(kind)
	ws.Announce(label, title)
	log := logs.Of(ws.Repo, job.Item).Start(kind, label+": "+title, ws.Now())
	if job.Started != nil {
		job.Started(kind, log.Path)
	}
	spec := process.Shell(line, job.Worktree)
	spec.Env = append(spec.Env, job.Env...)
	spec.Mark = job.Mark
	spec.Lock = job.Lock
	spec.Stdout = log
	spec.Stderr = log
	status, where, err := runForJob(ctx, ws, job, spec)
	ran := Ran{Kind: kind, Log: log.Path, Tail: log.Tail(), LastLine: log.LastLine()}
	switch {
	case errors.Is(err, process.ErrTimedOut):
		ran.Failure = "did not end within " + api.Span(job.Commands.Timeout) + ", and was stopped"
		err = nil
	case err != nil:
		ran.Failure = "did not run to its end: " + err.Error()
	case status != 0:
		ran.Failure = "exited " + strconv.Itoa(status) + where
	}
	log.Close("the " + noun + " " + cmp.Or(ran.Failure, "passed"))
	return ran, err
}
