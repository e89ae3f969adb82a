package gitstore

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pullwork/gitstore/internal/git"
)

// fetchDeadline covers the wait for other fetchers too, so that a dead remote
// costs a crowd of agents this much once, not once each.
const fetchDeadline = 15 * time.Second

// Fetch updates the target's upstream, unless it has none or a fetch succeeded
// within ttl before now. It changes no other ref, never prompts, and gives up
// after 15 seconds. Call [Repo.Target] again to see what it brought.
func (r *Repo) Fetch(ctx context.Context, t Target, now time.Time, ttl time.Duration) error {
	if t.Remote == "" {
		return nil
	}
	stamp := r.fetchStampOf(t)
	before := stamp.read()
	if recent(before, now, ttl) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, fetchDeadline)
	defer cancel()
	err := r.inTurn(ctx, "fetch", func() error {
		if ttl > 0 && !stamp.read().Equal(before) {
			return nil // Another process fetched while this one waited.
		}
		if err := r.fetchUpstream(ctx, t); err != nil {
			return err
		}
		stamp.write(now, r.fileMode())
		return nil
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("cannot fetch %s from %s: no answer in time: %w", t.Branch, t.Remote, err)
	} else if err != nil {
		return fmt.Errorf("cannot fetch %s from %s: %w", t.Branch, t.Remote, err)
	}
	return nil
}

// recent reports whether a fetch at that time makes another needless.
func recent(fetched, now time.Time, ttl time.Duration) bool {
	return !fetched.After(now) && now.Sub(fetched) < ttl
}

// UpstreamMoved is [Repo.Fetch] for a dry run: it fails when that would, but
// only reports whether there is something to fetch.
func (r *Repo) UpstreamMoved(ctx context.Context, t Target, now time.Time, ttl time.Duration) (bool, error) {
	if t.Remote == "" || recent(r.fetchStampOf(t).read(), now, ttl) {
		return false, nil
	}
	config, err := r.gitConfig(ctx)
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, fetchDeadline)
	defer cancel()
	source, _ := config.upstream(t.Remote, t.Branch)
	cmd := r.gitForRemote("ls-remote", "--", t.Remote, source)
	cmd.Network = true
	line, err := cmd.Line(ctx)
	if err != nil {
		return false, fmt.Errorf("cannot fetch %s from %s: %w", t.Branch, t.Remote, err)
	}
	sha, _, _ := strings.Cut(line, "\t")
	return sha != t.UpstreamSHA, nil
}

func (r *Repo) fetchUpstream(ctx context.Context, t Target) error {
	config, err := r.gitConfig(ctx)
	if err != nil {
		return err
	}
	source, tracking := config.upstream(t.Remote, t.Branch)
	if tracking == "" {
		return errors.New("the remote no longer tracks that branch")
	}
	err = r.fetchRef(ctx, t.Remote, source, tracking)
	if t.UpstreamSHA == "" && git.Said(err, "couldn't find remote ref") {
		return nil // The remote answered, and the branch has not been pushed yet.
	}
	return err
}

// FetchBranch fetches one branch into its remote-tracking ref, and returns its
// commit, or "" if the remote has no such branch.
func (r *Repo) FetchBranch(ctx context.Context, remote, branch string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchDeadline)
	defer cancel()
	tracking := remotePrefix + remote + "/" + branch
	if err := r.fetchRef(ctx, remote, branchPrefix+branch, tracking); git.Said(err, "couldn't find remote ref") {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return r.resolveRef(ctx, tracking)
}

// FetchBranches fetches into their remote-tracking refs, in one exchange, those of the
// branches that the remote has, and any whose names start as theirs do.
func (r *Repo) FetchBranches(ctx context.Context, remote string, branches []string) error {
	var specs []string
	for _, branch := range branches {
		// A pattern that matches nothing is no error, as a name would be.
		if !strings.ContainsAny(branch, "*:") {
			specs = append(specs, "+"+branchPrefix+branch+"*:refs/remotes/"+remote+"/"+branch+"*")
		}
	}
	if remote == "" || len(specs) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, fetchDeadline)
	defer cancel()
	return r.inTurn(ctx, "fetch", func() error { return r.fetchSpecs(ctx, remote, specs...) })
}

func (r *Repo) fetchRef(ctx context.Context, remote, source, tracking string) error {
	return r.fetchSpecs(ctx, remote, "+"+source+":"+tracking)
}

func (r *Repo) fetchSpecs(ctx context.Context, remote string, specs ...string) error {
	cmd := r.gitForRemote("fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-auto-gc",
		"--no-write-commit-graph", "--no-recurse-submodules", "--refmap=", "--", remote)
	cmd.Args = append(cmd.Args, specs...)
	cmd.Network = true
	return blameDisk(runPatiently(ctx, cmd))
}

// fetchStamp is the file that holds the time of an upstream's last good fetch.
// One that is unwritten, torn or from another version only costs a fetch.
type fetchStamp string

const fetchStampVersion = "v1 "

func (r *Repo) fetchStampOf(t Target) fetchStamp {
	key := sha256.Sum256([]byte(t.Remote + "\x00" + t.Branch))
	return fetchStamp(filepath.Join(r.StateDir(), fmt.Sprintf("fetched-%x", key[:8])))
}

func (s fetchStamp) read() time.Time {
	line, _ := readLine(string(s))
	text, known := strings.CutPrefix(line, fetchStampVersion)
	if at, err := time.Parse(time.RFC3339Nano, text); known && err == nil {
		return at
	}
	return time.Time{}
}

func (s fetchStamp) write(at time.Time, mode os.FileMode) {
	_ = os.WriteFile(string(s), []byte(fetchStampVersion+at.UTC().Format(time.RFC3339Nano)+"\n"), mode)
}
