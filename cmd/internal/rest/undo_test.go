package rest

import (
	"testing"

	"pullwork/cmd/internal/testkit"
)

func TestUndoRunsTheConfiguredCheck(t *testing.T) {
	r, _ := finishedSSO(t, `test -e sso.txt || test -e "$GIT/may-go"`)
	s := r.Serve()
	s.Do("POST /api/work/undo", `{"items":["sso"]}`, asB).Want(t, 409, "not_landed")
	s.Do("POST /api/work/land", "", asB).Want(t, 200)
	landed := r.Git("rev-parse", "HEAD")

	s.Do("POST /api/work/undo", `{"items":[]}`, asB).Want(t, 400, "bad_usage")
	s.Do("POST /api/work/undo", `{"items":["sso"],"check":"true"}`, asB).Want(t, 400, "bad_body")
	s.Do("POST /api/work/undo", `{"items":["sso"],"no_check":true}`, asB).Want(t, 400, "bad_usage")
	s.Do("POST /api/work/undo", `{"items":["nothing"]}`, asB).Want(t, 404, "not_found")
	s.Do("POST /api/work/undo", `{"items":["sso"]}`, asB).Want(t, 409, "check_failed")
	testkit.Same(t, "HEAD", r.Git("rev-parse", "HEAD"), landed)

	r.Write(".git/may-go", "")
	wantText(t, s.Do("POST /api/work/undo", `{"items":["sso"],"feedback":"Work-Item: audit"}`, asB).Want(t, 200).Body, `"reverted":["`+landed)
	wantText(t, s.Do("GET /api/work/item?item=sso", "").Body, `"phase":"ready"`, "The feedback: Work-Item: audit")
	testkit.Same(t, "trailers", r.Git("log", "-1", "--format=%(trailers)"), "Work-Undone: sso")
}

func TestARequestedUndoCommitsNoChangeToVerify(t *testing.T) {
	r := twoItems(t)
	r.Page("audit", "verify: [make]")
	r.Commit("Verify")
	r.OK("set", "audit", "verify=")
	r.OK("done", "sso")
	r.Write("sso.txt", "code\n")
	r.Commit("Add SSO")
	r.Serve().Do("POST /api/work/undo", `{"items":["sso"],"no_check":true}`, asB).Want(t, 409, "changes_verify")
	r.OK("undo", "sso", "--no-check")
	wantText(t, r.Read("tasks/audit.md"), "verify: [make]")
}
