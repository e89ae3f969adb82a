// Package consult asks an agent that is to read the code and change nothing: a coding agent's client
// in a fresh session that can only read, or any command. It gives the agent a private checkout, the
// sandbox if that is on, and a time limit. What to ask, and what the answer means, are for its caller.
package consult

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/confine"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/checkout"
	"pullwork/gitstore/state"
)

// A Role is what an agent is asked to be.
type Role struct {
	// Title names it in messages.
	Title string
	// checkouts starts the names of its checkouts, and gitFolders is the state folder that has their records.
	checkouts, gitFolders string
	// apart makes its checkout a repository of its own.
	apart bool
}

// The roles.
var (
	Reviewer = Role{Title: "reviewer", checkouts: "review", gitFolders: "reviews"}
	Planner  = Role{Title: "planner", checkouts: "plan", gitFolders: "plans", apart: true}
)

// Program returns the file of a client, and refuses one that is not installed.
func (r Role) Program(client *agents.Preset) (string, error) {
	path, err := process.FindClient(client.Name)
	if err != nil {
		return "", api.CannotRun("the "+r.Title+" "+client.Name, err,
			api.Advise("install it, as with `npm install -g %s`, and log in; or choose another "+r.Title, api.Text(client.Package)))
	}
	return path, nil
}

// Terms say who is asked, and for how long.
type Terms struct {
	Role Role
	// Name stands for the agent in messages. Client is nil for a command.
	Name   string
	Client *agents.Preset
	// Limit bounds each run of the agent, unless it is zero.
	Limit time.Duration
	Log   *logs.Log
}

// A Session is the use of one checkout. Any number may be open at once, each with a workspace of its own.
type Session struct {
	// Scratch is a folder outside the checkout, which the agent may write to. It goes when the session is closed.
	Scratch string

	terms Terms
	ws    *workspace.Workspace
	// slot makes the checkout this session's alone.
	slot *slots.Slot
}

// Open begins a session, which the caller closes.
func Open(ws *workspace.Workspace, terms Terms) (*Session, error) {
	slot, err := slots.Take(ws.Repo)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "pull-work-"+terms.Role.checkouts+"-")
	if err != nil {
		slot.Lock.Unlock()
		return nil, err
	}
	return &Session{Scratch: scratch, terms: terms, ws: ws, slot: slot}, nil
}

// Close ends the session. Its checkout stays for the next, unless [Session.RemoveCheckout] was called.
func (s *Session) Close() {
	_ = os.RemoveAll(s.Scratch) // the system clears its temporary files
	s.slot.Lock.Unlock()
}

// Slot is a small number that no other live job in the clone has.
func (s *Session) Slot() int { return s.slot.Number }

func (s *Session) gitFolder() state.Folder {
	return s.ws.Repo.State().Folder(filepath.Join(s.terms.Role.gitFolders, strconv.Itoa(s.Slot())))
}

func (s *Session) checkout() checkout.Checkout {
	return checkout.Checkout{
		Dir:       s.ws.PrivateFolder(s.terms.Role.checkouts) + "-" + strconv.Itoa(s.Slot()),
		GitDir:    s.gitFolder().Path,
		CommonDir: s.ws.Repo.CommonDir,
	}
}

// CheckOut makes the session's checkout hold exactly a commit, and returns its folder as a client will name it.
func (s *Session) CheckOut(ctx context.Context, commit string) (string, error) {
	if err := s.gitFolder().Make(); err != nil {
		return "", err
	}
	private := s.checkout()
	if err := private.Renew(ctx, commit, checkout.Keep{}); err != nil {
		return "", fmt.Errorf("cannot check out the work in %s: %w", private.Dir, err)
	}
	if err := s.setApart(ctx, commit); err != nil {
		return "", fmt.Errorf("cannot make %s a repository of its own: %w", private.Dir, err)
	}
	return filepath.EvalSymlinks(private.Dir)
}

// setApart keeps the agent's git from the user's stash, config and branches. The sandbox does that itself.
func (s *Session) setApart(ctx context.Context, commit string) error {
	if !s.terms.Role.apart {
		return nil
	}
	commands, err := s.ws.Commands(ctx)
	if err != nil || commands.Fleet.Sandbox {
		return err
	}
	return s.checkout().SetApart(ctx, commit)
}

// RemoveCheckout deletes the checkout, with all that the agent did there.
func (s *Session) RemoveCheckout() error { return s.checkout().Remove() }

// A timeout is the error for an agent that was stopped at its limit.
type timeout struct{ Terms }

func (t timeout) Error() string {
	return t.Name + " did not end within " + api.Span(t.Limit) + ", and was stopped"
}

func (timeout) Unwrap() error { return process.ErrTimedOut }

// Await runs a command in the checkout. The error is for one that did not end by itself, and names the agent.
func (s *Session) Await(ctx context.Context, spec process.Spec) (status int, err error) {
	return s.await(ctx, spec, nil)
}

// await calls meanwhile every second, unless that is nil.
func (s *Session) await(ctx context.Context, spec process.Spec, meanwhile func()) (status int, err error) {
	spec.Lock = s.slot.Lock.Guard
	release, err := s.confine(ctx, &spec)
	defer release()
	if err == nil {
		status, err = process.Run(ctx, spec, s.terms.Limit, meanwhile)
	}
	switch {
	case errors.Is(err, process.ErrTimedOut):
		return status, timeout{s.terms}
	case err != nil:
		return status, fmt.Errorf("%s did not run to its end: %w", s.terms.Name, err)
	}
	return status, nil
}

// confine puts the agent in the sandbox, if that is on. Call release once it has ended.
func (s *Session) confine(ctx context.Context, spec *process.Spec) (release func(), err error) {
	commands, err := s.ws.Commands(ctx)
	if err != nil {
		return func() {}, err
	}
	at := confine.Place{Worktree: spec.Dir, Clients: confine.ClientsOf(s.terms.Client), Writable: []string{s.Scratch}}
	return confine.Command(ctx, s.ws, commands.Fleet, at, spec)
}

// Because adds a cause to a failure, if one is known.
func Because(failure, cause string) string {
	if cause == "" {
		return failure
	}
	return failure + ": " + cause
}
