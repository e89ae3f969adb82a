package workspace

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// Options say where, and for whom, a Workspace works.
type Options struct {
	// Dir is any folder of the worktree. Empty means the current one.
	Dir string
	// Actor is the caller, if it names itself.
	Actor string
	// Quiet leaves the worktree's links to the shared state as they are. Hooks
	// and dry runs set it, since they must add no file.
	Quiet bool
	// Offline keeps off the network. With a claims remote, changes wait for Sync,
	// and claims are advisory.
	Offline bool
	// Live makes even a read ask the claims remote first. Without it a read does
	// so only now and then, which suits a watcher that reads all day.
	Live bool
	// Board names the board to use when a repository has several and no config.
	Board string
	// SettingUp looks for the board from Dir upwards, for a config yet to be written.
	SettingUp bool
	// Siblings accepts what other items changed, as config accept.siblings does.
	Siblings bool
	// Check and Setup, if they are set, replace the config's. They only ever come from a command line.
	Check, Setup string
	// Sandbox, unless it is nil, replaces the config's.
	Sandbox *bool
	// Served marks a server's request, which may not change the commands on a page.
	Served bool
	// FromBrowser marks such a request as the web board's.
	FromBrowser bool
	// Announce, unless it is nil, is told of each command before it is run, and of long waits.
	Announce func(label, text string)
}

// A Workspace is the repository as one caller has it open in one worktree: the
// config, the board and the leases. It is cheap, lives for one command or
// request, and is not safe for concurrent use.
type Workspace struct {
	Options Options
	Repo    *gitstore.Repo
	// Prefix is Dir's path below the worktree's root.
	Prefix string
	Config config.Config
	Policy selection.Policy

	Board board.Board
	// History says what happened to the code.
	History *pages.History
	Leases  Leases
	// LocalLeases is Leases as last known, which never uses the network.
	LocalLeases Leases
	// Remote is nil without a claims remote.
	Remote *RemoteLeases

	session  gitstore.Session
	clock    func() time.Time
	identity *Identity
	notices  api.Warnings
	// boardOffline keeps the board alone off the network.
	boardOffline bool
	// mainHasConfig is set if the main worktree has a config on disk.
	mainHasConfig bool
	// others are the worktrees that At has opened.
	others []*Workspace
}

// Unconfigured is a Workspace that has found its repository, and read nothing in it.
func Unconfigured(o Options) (*Workspace, error) {
	clock, err := clockFromEnvironment()
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(o.Dir)
	if err != nil {
		return nil, err
	}
	repo, err := gitstore.Open(dir)
	if err != nil {
		return nil, err
	}
	ws := &Workspace{Options: o, Repo: repo, session: repo.NewSession(), clock: clock, Leases: repo.Leases(), LocalLeases: repo.Leases()}
	ws.Prefix, _ = gitstore.Canonical(repo.Root, dir) // a folder outside the files counts as the root
	return ws, nil
}

// Open finds the repository and reads its config. The caller must Close the result.
func Open(o Options) (*Workspace, error) {
	ws, err := Unconfigured(o)
	if err != nil {
		return nil, err
	}
	repo := ws.Repo
	if err := ws.readConfig(context.Background()); err != nil {
		return nil, err
	}
	ws.Policy = selection.Policy{Agents: ws.Config.Agents, Aliases: ws.Config.Aliases, Grace: ws.Config.Grace, MergeWait: ws.Config.MergeWait}
	if o.Siblings {
		ws.AcceptSiblings()
	}
	if ws.Config.GitHub.On() {
		if err := ws.UseIssues(); err != nil {
			return nil, err
		}
		return ws, nil
	}
	finder := boardFinder{repo: repo, prefix: ws.Prefix, config: &ws.Config, named: o.Board, settingUp: o.SettingUp}
	dialect, err := finder.find(context.Background(), ws.Now)
	if err != nil {
		return nil, err
	}
	ws.ChooseLeases()
	ws.History = pages.NewHistory(repo, dialect)
	files := board.NewPages(repo, dialect, ws.History)
	if o.Served {
		files.KeepVerify()
	}
	ws.Board = files
	return ws, nil
}

// At opens another worktree for the same caller and leases. It is closed with ws.
func (ws *Workspace) At(root string) (*Workspace, error) {
	o := ws.Options
	o.Dir = root
	other, err := Open(o)
	if err != nil {
		return nil, err
	}
	other.identity = ws.identity
	other.Prefix = ws.Prefix
	other.Leases = ws.Leases
	other.Remote = ws.Remote
	ws.others = append(ws.others, other)
	return other, nil
}

// Close saves the caches, and restores the links that git clean removes.
func (ws *Workspace) Close() {
	for _, other := range ws.others {
		other.Close()
	}
	ws.History.Close()
	ws.session.Close()
	if !ws.Options.Quiet {
		ws.Repo.WorktreeState().Relink()
	}
}

// InSession returns a context in which questions about commits share the workspace's open object store.
func (ws *Workspace) InSession(ctx context.Context) context.Context { return ws.session.In(ctx) }

// Root is the top of the worktree.
func (ws *Workspace) Root() string { return ws.Repo.Root }

// Now is the tool's time: UTC, in whole seconds.
func (ws *Workspace) Now() time.Time { return ws.clock().UTC().Truncate(time.Second) }

// Clock returns the clock behind [Workspace.Now], which counts milliseconds and outlives the workspace.
func (ws *Workspace) Clock() func() time.Time {
	clock := ws.clock
	return func() time.Time { return clock().UTC().Truncate(time.Millisecond) }
}

func clockFromEnvironment() (func() time.Time, error) {
	text := Variable("KIWI_NOW")
	if text == "" {
		return time.Now, nil
	}
	fixed, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return nil, api.Usage("KIWI_NOW is not an RFC 3339 time: "+text, "write it like 2026-10-19T09:00:00Z, or unset it")
	}
	return func() time.Time { return fixed }, nil
}

// Target resolves the target without fetching. Before the first commit it is
// zero, which every reader of the board accepts.
func (ws *Workspace) Target(ctx context.Context) (gitstore.Target, error) {
	target, err := ws.CommittedTarget(ctx)
	if errors.Is(err, gitstore.ErrNoCommits) {
		return gitstore.Target{}, nil
	}
	return target, err
}

// CommittedTarget is Target for a caller that needs a commit. Clones that share
// leases share their merges too, so there a branch pushed without an upstream
// is compared with its namesake on the remote.
func (ws *Workspace) CommittedTarget(ctx context.Context) (gitstore.Target, error) {
	target, err := ws.Repo.Target(ctx, ws.Config.Target)
	if err != nil || ws.Remote == nil || target.Remote != "" {
		return target, err
	}
	if named, err := ws.Repo.Target(ctx, "origin/"+target.Branch); err == nil && named.UpstreamSHA != "" {
		return named, nil
	}
	return target, nil
}

// FetchTarget fetches the target whatever fetch_ttl says, unless every pass does so anyway.
func FetchTarget(ctx context.Context, o Options) error {
	o.Quiet = true
	ws, err := Open(o)
	if err != nil {
		return err
	}
	defer ws.Close()
	tip, err := ws.Target(ctx)
	if err != nil || ws.Remote != nil || o.Offline {
		return err
	}
	return ws.Repo.Fetch(ctx, tip, ws.Now(), 0)
}

// AcceptSiblings accepts what other items changed, whatever the config says.
func (ws *Workspace) AcceptSiblings() {
	ws.Config.Accept.Siblings = cmp.Or(ws.Config.Accept.Siblings, "items that are landed together were planned together")
}

// Notice adds to the warnings of whatever command is running.
func (ws *Workspace) Notice(reason api.Reason, message string) { ws.notices.Add(reason, message) }

// Announce tells whoever is watching what is about to happen.
func (ws *Workspace) Announce(label, text string) {
	if ws.Options.Announce != nil {
		ws.Options.Announce(label, text)
	}
}
