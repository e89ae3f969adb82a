package rest

import (
	"net/http"
	"testing"

	"pullwork/cmd/internal/testkit/worktest"
)

func TestOnlyAChangeThatCouldLoseWordsHasToMatchTheHoldersCopy(t *testing.T) {
	t.Parallel()
	r := worktest.Planned(t, "a")
	r.Actor("agent:a").OK("next", "a", "--worktree")
	s := r.Serve()
	headers := []string{"X-Actor: agent:a", "Content-Type: application/json"}
	s.Do("POST /api/work/note", `{"item": "a", "text": "First"}`, headers...).Want(t, http.StatusOK)

	serversCopy := s.Do("GET /api/kiwi/file?path=tasks/a.md", "").Want(t, http.StatusOK).Header.Get("ETag")
	seen := append([]string{"If-Match: " + serversCopy}, headers...)
	s.Do("POST /api/work/edit", `{"item": "a", "text": "All new"}`, seen...).Want(t, http.StatusPreconditionFailed)
	s.Do("POST /api/work/set", `{"item": "a", "fields": [{"key": "labels", "value": "x"}]}`, seen...).Want(t, http.StatusPreconditionFailed)
	s.Do("POST /api/work/note", `{"item": "a", "text": "Second"}`, append([]string{`If-Match: "neither"`}, headers...)...).Want(t, http.StatusPreconditionFailed)
	s.Do("POST /api/work/note", `{"item": "a", "text": "Second"}`, seen...).Want(t, http.StatusOK)
	s.Do("POST /api/work/done", `{"item": "a"}`, seen...).Want(t, http.StatusOK)
}
