package api

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/secret"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/gitstore/remote"
	"pullwork/gitstore/state"
	"pullwork/markdown"
)

// A Kind is a class of failure. Its value is the exit code.
type Kind int

// The kinds of failure.
const (
	Internal   Kind = 1
	Invalid    Kind = 2
	Refused    Kind = 3 // a check ran and said no
	Unverified Kind = 4 // a check could not run
	NotFound   Kind = 5
	NotHolder  Kind = 6
)

// An Error is a failure as every front end reports it.
type Error struct {
	Kind Kind `json:"-"`
	// Message is for people. Where scripts match it, it is a fixed phrase, and
	// Detail has the particulars.
	Message     string `json:"error"`
	Detail      string `json:"detail,omitempty"`
	Reason      Reason `json:"reason"`
	Hint        Hint   `json:"hint,omitempty"`
	ActiveClaim *Claim `json:"active_claim,omitempty"`
	// Passing marks a failure that time alone may end, such as a rate limit.
	Passing bool `json:"-"`
	// Limited marks the rate limit among those, which is sure to end.
	Limited bool `json:"-"`
}

func (e *Error) Error() string {
	if e.Detail != "" {
		return e.Detail
	}
	return e.Message
}

// Unreachable reports whether a remote did not answer, or asked for a pause.
func (e *Error) Unreachable() bool {
	return e.Passing || strings.HasSuffix(string(e.Reason), "_unreachable")
}

// Fail makes an Error, whose message may be stored and so has no secret. Its hint is made as by [Advise].
func Fail(kind Kind, reason Reason, message, hint string, parts ...Part) *Error {
	return &Error{Kind: kind, Reason: reason, Message: secret.Hide(message), Hint: Advise(hint, parts...)}
}

// Usage makes the Error for a request that cannot be meant as it stands.
func Usage(message, hint string, parts ...Part) *Error {
	return Fail(Invalid, ReasonBadUsage, message, hint, parts...)
}

// AsError gives any error from the service its kind, reason and hint.
func AsError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if e, ok := errors.AsType[*state.Error](err); ok {
		return StateFailure(e)
	}
	if e, ok := errors.AsType[*remote.Error](err); ok {
		return remoteFailure(e)
	}
	if e, ok := errors.AsType[*config.Error](err); ok {
		return Fail(Invalid, ReasonBadConfig, At(e.File, e.Line)+": "+e.Message, e.Hint)
	}
	switch {
	case errors.Is(err, gitstore.ErrNotRepository):
		return Fail(Invalid, ReasonNotARepository, err.Error(),
			"change to a git repository, or make one with `git init`; if the repository was moved, run `git worktree repair` in its main worktree")
	case errors.Is(err, gitstore.ErrNoCommits):
		return Fail(Unverified, ReasonNoCommits, err.Error(), "make a first commit, such as `git add -A && git commit -m 'Start'`")
	case errors.Is(err, gitstore.ErrNoTarget):
		return Fail(Unverified, ReasonTargetUnreachable, err.Error(), "set `target` in "+config.Path+" to the branch that work merges into")
	case errors.Is(err, pages.ErrNoBoard) && errors.Is(err, gitstore.ErrOutside):
		return Fail(Unverified, ReasonBoardUnreadable, err.Error(), "replace the link with the folder of pages itself, and have git ignore it if it is private")
	case errors.Is(err, pages.ErrNoBoard):
		return Fail(Unverified, ReasonBoardUnreadable, err.Error(),
			"run %s to start a board, or set `board` in %s", Run("init"), Text(config.Path))
	case errors.Is(err, gitstore.ErrOutside):
		return Fail(Invalid, ReasonBadPath, err.Error(), "name a file by its path from the repository's root")
	case errors.Is(err, context.Canceled):
		return Fail(Internal, ReasonInterrupted, "interrupted", "")
	}
	return Fail(Internal, ReasonInternalError, err.Error(), "")
}

// CodexCommand starts Codex with a sandbox in which it can claim and commit. It
// keeps a linked worktree's own git folder read-only unless that is named too.
const CodexCommand = `codex --add-dir "$(git rev-parse --path-format=absolute --git-common-dir)" --add-dir "$(git rev-parse --absolute-git-dir)"`

// StateFailure words state that cannot be opened or trusted.
func StateFailure(e *state.Error) *Error {
	const message = "claims not enabled"
	hint := Advise("run %s to see what is wrong, and %s to set damaged files aside", Run("doctor"), Run("doctor").With("repair"))
	switch {
	case errors.Is(e, state.ErrLockTimeout):
		hint = Advise("another git pull-work process is stopped or stuck while it holds the lock; resume or end it, then try again")
	case errors.Is(e, state.ErrNewerFormat):
		hint = Advise("upgrade git pull-work")
	case errors.Is(e, syscall.ENOSPC):
		hint = Advise("free some disk space, then try again; nothing was changed")
	case errors.Is(e, fs.ErrPermission), errors.Is(e, syscall.EROFS):
		folder := plain.Arg(stateFolderOf(e.Path))
		hint = Advise("make " + folder + " writable; in a sandbox that keeps .git read-only, open that one folder, as in `codex --add-dir " + folder + "`; " +
			"to commit there too, start `" + CodexCommand + "`")
	}
	return &Error{Kind: Unverified, Reason: ReasonClaimsNotEnabled, Message: message, Detail: message + ": " + e.Error(), Hint: hint}
}

// stateFolderOf returns the state folder that holds path.
func stateFolderOf(path string) string {
	for folder := path; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if filepath.Base(folder) == "kiwi" {
			return folder
		}
	}
	return filepath.Dir(path)
}

// WriteFailure words an error from writing the file at path. It is nil for none.
func WriteFailure(path string, err error) error {
	if _, worded := errors.AsType[*Error](err); worded || err == nil || errors.Is(err, gitstore.ErrOutside) {
		return err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Fail(NotFound, ReasonNotFound, path+" has just been moved or deleted", "see the items with %s", Run("list").With("all"))
	}
	return Fail(Internal, ReasonWriteFailed, "cannot write "+path+": "+err.Error(), "the page is as it was; check the folder's permissions and the disk")
}

// PageFailure words an error from reading or editing the page at path.
func PageFailure(path string, err error) error {
	if problem, ok := errors.AsType[*markdown.Problem](err); ok {
		return Fail(Invalid, ReasonPageUnreadable, At(path, problem.Line)+": "+problem.Message, "correct the page by hand; it was not changed")
	}
	return Fail(Invalid, ReasonBadValue, path+": "+err.Error(), "")
}

// At names a line of a file, or with line 0 the file.
func At(path string, line int) string {
	if line == 0 {
		return path
	}
	return fmt.Sprintf("%s:%d", path, line)
}

// OrEmpty keeps an empty list from encoding as null.
func OrEmpty[S ~[]E, E any](list S) S {
	if list == nil {
		return S{}
	}
	return list
}

// NegativeLimit refuses a count below zero.
func NegativeLimit() *Error { return Usage("--limit is negative", "give a count, or 0 for all") }

func remoteFailure(e *remote.Error) *Error {
	hint := Advise("check the network and your credentials, or go on with %s and run %s later", Flag("offline"), Run("sync"))
	switch _, local := errors.AsType[*fs.PathError](e); {
	case local:
		hint = Advise("make the temporary folder writable, or set TMPDIR to one that is")
	case e.UnknownRemote != "":
		hint = Advise("this clone has no remote called " + e.UnknownRemote + "; give it one with `git remote add " + plain.Arg(e.UnknownRemote) + " URL`, or set `claims_remote` in " + config.Path + " to a URL")
	case strings.HasPrefix(e.RefusedPrefix, "refs/heads/"):
		hint = Advise("the host must let you create, force-push and delete the branches under " + e.RefusedPrefix +
			"; if it cannot, set `claims_remote` in " + config.Path + " to a repository that does")
	case e.RefusedPrefix != "":
		hint = Advise("check that you may push there; if the host takes only branches, set `claims_prefix: refs/heads/kiwi/` in " + config.Path)
	case e.InDoubt:
		hint = Advise("the change may have been saved anyway; %s shows whether it was, once the remote answers", Run("status"))
	}
	return Fail(Unverified, ReasonClaimsRemoteUnreachable, e.Error(), "%s", hint)
}

// FetchFailure words an error from fetching a branch of remote.
func FetchFailure(remote string, err error) *Error {
	hint := Advise("check the network and your credentials with `git fetch %s`", Text(plain.Arg(remote)))
	reason := ReasonTargetUnreachable
	if errors.Is(err, gitstore.ErrUnwritable) {
		reason = ReasonRepositoryUnwritable
		hint = UnwritableHint()
	}
	return Fail(Unverified, reason, err.Error(), "%s, or go on unverified with %s", hint, Flag("offline"))
}

// UnwritableHint is the way out of [gitstore.ErrUnwritable].
func UnwritableHint() Hint {
	return Advise("make the repository's .git folder writable (its permissions, the sandbox, or space on the disk)")
}
