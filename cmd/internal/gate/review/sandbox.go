package review

import (
	"context"

	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/confine"
)

// confine puts the reviewer in the sandbox, if that is on. Call release once it has ended.
func (s *session) confine(ctx context.Context, spec *process.Spec) (release func(), err error) {
	commands, err := s.ws.Commands(ctx)
	if err != nil {
		return func() {}, err
	}
	at := confine.Place{Worktree: spec.Dir, Clients: confine.ClientsOf(s.reviewer.Agent), Writable: []string{s.scratch}}
	return confine.Command(ctx, s.ws, commands.Fleet, at, spec)
}
