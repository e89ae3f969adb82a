// Package confine says what the commands of a run or a landing may write to when the sandbox is on.
package confine

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/sandbox"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
)

// A Place is where a command works, and what it needs beyond that.
type Place struct {
	// Worktree is the top of a linked worktree or of a private checkout.
	Worktree string
	// Branch is set for an agent. That may commit to it, and edit a board that git ignores.
	Branch string
	// Clients are those that the command is or may start. They keep their sessions in the user's home.
	Clients []string
	// Writable are more files and folders.
	Writable []string
}

// Command makes a spec run in the sandbox, if settings ask for that. Call release, which is never nil, once it has ended.
// Unless the place has a Branch, it reads only what never changes in the workspace.
func Command(ctx context.Context, ws *workspace.Workspace, settings config.Fleet, at Place, spec *process.Spec) (release func(), err error) {
	if !settings.Sandbox {
		return func() {}, nil
	}
	box, err := boxFor(ctx, ws, at, spec)
	if err != nil {
		return func() {}, err
	}
	if err := MakeWritable(ws, settings); err != nil { // the config may have gained one since the run began
		return func() {}, err
	}
	closed := slices.Concat(box.ReadOnly, box.Worktrees)
	for _, named := range settings.SandboxWritable {
		path := fromMain(ws, named)
		if !isAmong(closed, path) {
			box.Writable = append(box.Writable, path)
		}
	}
	return box.Confine(spec)
}

// isAmong reports whether a path leads to one of folders.
func isAmong(folders []string, path string) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(folders, func(folder string) bool {
		other, err := os.Stat(folder)
		return err == nil && os.SameFile(info, other)
	})
}

func boxFor(ctx context.Context, ws *workspace.Workspace, at Place, spec *process.Spec) (*sandbox.Box, error) {
	repo, err := gitstore.Open(at.Worktree)
	if err != nil {
		return nil, err
	}
	isOwn := repo.Linked() && repo.CommonDir == ws.Repo.CommonDir
	if !isOwn || at.Branch != "" && !isAgents(at.Branch) {
		return nil, notOwnWorktree(at.Worktree)
	}
	box := &sandbox.Box{
		Worktree: repo.Root, GitDir: repo.GitDir(), CommonDir: repo.CommonDir,
		ReadOnly: []string{ws.Repo.Main, ws.WorktreeFolder()},
		Needed:   []string{ownProgram()},
		Writable: append(clientHomes(at.Clients, spec.Env), at.Writable...),
	}
	worktrees, err := repo.Worktrees(ctx)
	if err != nil {
		return nil, err
	}
	for _, worktree := range worktrees {
		box.Worktrees = append(box.Worktrees, worktree.Path)
	}
	if err := openState(repo, box); err != nil {
		return nil, err
	}
	if err := openGit(ctx, repo, box, spec); err != nil {
		return nil, err
	}
	if at.Branch != "" {
		openForAgent(ctx, ws, at.Branch, box)
	}
	return box, nil
}

// ownProgram is the file that an agent runs as `git pull-work`.
func ownProgram() string {
	path, _ := os.Executable() // then PATH has to lead to it
	return path
}

// fromMain makes a path of the config absolute.
func fromMain(ws *workspace.Workspace, path string) string {
	switch {
	case filepath.IsAbs(path):
		return path
	case ws.Repo.Main == "":
		return filepath.Join(ws.Repo.CommonDir, path)
	}
	return filepath.Join(ws.Repo.Main, path)
}

// openForAgent adds what finishing an item writes to.
func openForAgent(ctx context.Context, ws *workspace.Workspace, branch string, box *sandbox.Box) {
	box.Branch = "refs/heads/" + branch
	if ws.Board.Copies(ctx) == nil {
		box.Writable = append(box.Writable, ws.PageFile(ctx, "", ws.Board.Dir()))
	}
	if ws.Remote == nil {
		return
	}
	if folder := ws.Remote.Refs.Folder(ctx); folder != "" && !sandbox.Within(folder, box.CommonDir) {
		box.Writable = append(box.Writable, folder)
	}
}

// clientHomes lists where clients keep their logins and sessions. For a command that is one client, it makes the folders.
func clientHomes(clients, env []string) (paths []string) {
	for _, name := range clients {
		paths = append(paths, agents.Find(name).Homes(env)...)
	}
	for _, path := range paths {
		isFolder := filepath.IsAbs(path) && filepath.Ext(path) != ".json"
		if isFolder && len(clients) == 1 {
			_ = os.MkdirAll(path, 0o700) // the client says what it lacks
		}
	}
	return paths
}

// ClientsOf is [Place.Clients] for a preset, or with nil for a command of the user's, which may start any client.
func ClientsOf(preset *agents.Preset) []string {
	if preset == nil {
		return agents.Names()
	}
	return []string{preset.Name}
}
