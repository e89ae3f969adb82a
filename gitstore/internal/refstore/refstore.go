// Package refstore keeps small documents in a remote's refs, changed by
// compare-and-swap. A document is the message of a commit with no parent and an
// empty tree, which every git host accepts.
//
// It runs git in the user's repository, so that remotes, credentials and ssh
// work as they do for the user. But it writes no ref there, and its objects go
// to a scratch folder, so the repository stays exactly as it was.
package refstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"pullwork/gitstore/internal/git"
)

// MaxSize is the size of the largest document that is read.
const MaxSize = 64 << 10

// deadline bounds each exchange with the remote.
const deadline = 10 * time.Second

// A Store is the refs below Prefix on one remote.
type Store struct {
	// Git prepares a call of git in the user's repository.
	Git func(args ...string) git.Cmd
	// Objects is that repository's object folder.
	Objects string
	// Remote is a remote's name or a URL. PushTo, if it is set, is the URL for pushes.
	Remote, PushTo string
	// Prefix starts the name of every ref here. The remote has RemotePrefix in its place.
	Prefix, RemotePrefix string
}

func (s Store) onRemote(ref string) string { return s.RemotePrefix + strings.TrimPrefix(ref, s.Prefix) }

// A Refusal is a push that the remote heard, and declined.
type Refusal struct{ said string }

func (r *Refusal) Error() string { return r.said }

// refusal returns err as a [*Refusal] if it is one. A push that met another's lock is not.
func refusal(verdict string, err error) error {
	failure, ok := errors.AsType[*git.Error](err)
	if !ok {
		return err
	}
	declined := strings.HasPrefix(verdict, "[remote rejected]") && !strings.Contains(verdict, "failed") && !strings.Contains(failure.Stderr, "cannot lock")
	if !declined && !strings.Contains(failure.Stderr, "error: 403") && !strings.Contains(failure.Stderr, "HTTP 403") {
		return err
	}
	said := []string{verdict}
	for line := range strings.Lines(failure.Stderr) {
		// Git's own lines have the URL, which may hold a password.
		if text, ok := strings.CutPrefix(line, "remote:"); ok {
			said = append(said, strings.TrimSpace(text))
		}
	}
	said[0] = cmp.Or(verdict, "HTTP 403")
	return &Refusal{strings.Join(said, "; ")}
}

// List returns the commit of each ref.
func (s Store) List(ctx context.Context) (map[string]string, error) {
	out, err := network(ctx, s.Git("ls-remote", "--refs", "--", s.Remote, s.RemotePrefix+"*"))
	if err != nil {
		return nil, err
	}
	refs := map[string]string{}
	for line := range strings.Lines(string(out)) {
		commit, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if name, ok := strings.CutPrefix(ref, s.RemotePrefix); ok {
			refs[s.Prefix+name] = commit
		}
	}
	return refs, nil
}

// A Document is what a ref holds, or why that cannot be read.
type Document struct {
	Data    []byte
	Problem string
}

// Get downloads the documents in commits. One whose ref has moved on since it
// was listed may be left out.
func (s Store) Get(ctx context.Context, commits []string) (map[string]Document, error) {
	scratch, err := s.newScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.remove()
	fetch := func(wanted string) error {
		cmd := scratch.git("-c", "fetch.negotiationAlgorithm=noop", "-c", "fetch.fsckObjects=false", "fetch", "--quiet", "--stdin",
			"--no-tags", "--no-prune", "--no-write-fetch-head", "--no-auto-gc", "--no-write-commit-graph", "--no-recurse-submodules",
			"--refmap=", "--", s.Remote)
		cmd.Stdin = strings.NewReader(wanted + "\n")
		_, err := network(ctx, cmd)
		return err
	}
	err = fetch(strings.Join(commits, "\n"))
	if git.Exited(err, 1) || git.Exited(err, 128) {
		// Some servers give out only what a ref points at right now.
		var now map[string]string
		now, err = s.List(ctx)
		if err == nil {
			err = s.fetchCurrent(now, commits, fetch)
		}
	}
	if err != nil {
		return nil, err
	}
	return scratch.read(ctx, commits)
}

func (s Store) fetchCurrent(refs map[string]string, commits []string, fetch func(string) error) error {
	wanted := map[string]bool{}
	for _, commit := range commits {
		wanted[commit] = true
	}
	var names []string
	for ref, commit := range refs {
		if wanted[commit] {
			names = append(names, s.onRemote(ref))
		}
	}
	if len(names) == 0 {
		return nil
	}
	return fetch(strings.Join(names, "\n"))
}

// A Swap changes one ref, if it is still at Expected. An empty Expected means
// that it must not exist, and nil Data deletes it.
type Swap struct {
	Ref, Expected string
	Data          []byte
	// Commit is set by Push to what the ref is to hold.
	Commit string
}

// Push makes all of the swaps or none. An error does not prove that it made
// none, since the answer may have been lost: list the refs to find out.
//
// Pushing a ref's present commit succeeds whatever was expected, so each
// document must differ from every earlier one.
func (s Store) Push(ctx context.Context, swaps []*Swap) error {
	scratch, err := s.newScratch()
	if err != nil {
		return err
	}
	defer scratch.remove()
	if err := scratch.write(ctx, swaps); err != nil {
		return err
	}
	args := []string{"-c", "push.negotiate=false", "push", "--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"}
	to := s.Remote
	if s.PushTo != "" {
		// Newer gits take a bare URL for the remote that has it, and update its tracking refs.
		to = "pull-work-leases"
		args = append([]string{"-c", "remote." + to + ".url=" + s.PushTo}, args...)
	}
	if len(swaps) > 1 {
		args = append(args, "--atomic")
	}
	var refspecs []string
	for _, swap := range swaps {
		args = append(args, "--force-with-lease="+s.onRemote(swap.Ref)+":"+swap.Expected)
		refspecs = append(refspecs, swap.Commit+":"+s.onRemote(swap.Ref)) // a + would override the lease
	}
	out, err := network(ctx, scratch.git(append(append(args, "--", to), refspecs...)...))
	for line := range strings.Lines(string(out)) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); err != nil && len(fields) == 3 && fields[0] == "!" {
			return refusal(fields[2], fmt.Errorf("%s: %w", fields[2], err))
		}
	}
	return refusal("", err)
}

func network(ctx context.Context, cmd git.Cmd) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	cmd.Network = true
	return cmd.Output(ctx)
}
