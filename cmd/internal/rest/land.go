package rest

import (
	"context"
	"net/http"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/kanban"
	"pullwork/cmd/internal/work/workspace"
)

// landRoute answers when the landing has ended, however long its checks take.
func landRoute() route {
	rt := send(http.MethodPost, "/api/work/land", "Merge finished work into the target, if the configured check passes", kanban.Land)
	rt.serve = (*Server).land
	return rt
}

func (s *Server) land(w http.ResponseWriter, r *http.Request) error {
	in, err := decodeBody[kanban.LandRequest](r)
	if err != nil {
		return err
	}
	if in.Items != nil && len(in.Items) == 0 {
		return api.Usage("items is empty", "name some, or leave it out to land all")
	}
	answerInTurn(s, w, r, in, kanban.Land)
	return nil
}

// undoRoute is like landRoute.
func undoRoute() route {
	rt := send(http.MethodPost, "/api/work/undo", "Take landed work back and offer it again, if the configured check passes", kanban.Undo)
	rt.serve = func(s *Server, w http.ResponseWriter, r *http.Request) error {
		in, err := decodeBody[kanban.UndoOnTerms](r)
		if err == nil {
			answerInTurn(s, w, r, in, kanban.Undo)
		}
		return err
	}
	return rt
}

// answerInTurn answers a call that moves the target.
func answerInTurn[In, Out any](s *Server, w http.ResponseWriter, r *http.Request, in In, act action[In, Out]) {
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Time{}) // it fails only if the answer will
	// Landings wait for each other here, where they keep no other call waiting. One
	// goes on if its client leaves, and through the server's drain.
	s.landings.Lock()
	defer s.landings.Unlock()
	answer(context.WithoutCancel(r.Context()), s, caller(r), in, func(ctx context.Context, ws *workspace.Workspace, in In) (*Out, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.overdue, cancel)()
		return act(ctx, ws, in)
	}).write(w)
}
