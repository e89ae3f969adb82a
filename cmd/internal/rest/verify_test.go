package rest

import (
	"encoding/json"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

const verifyComment = "<!-- pull-work v1\nverify: [touch x]\n-->\n"

func inJSON(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func TestNoRequestChangesVerify(t *testing.T) {
	r := twoItems(t)
	r.Page("front", `verify: ["make a, b"]`)
	r.Write("tasks/comment.md", "---\nstatus: todo\n---\n"+verifyComment+"# Comment\n")
	r.Commit("Verify")
	s := r.Serve()
	set := func(item, key, value string) string {
		return `{"item":"` + item + `","fields":[{"key":"` + key + `","value":"` + value + `"}]}`
	}
	for _, c := range []struct{ request, body string }{
		{"POST /api/work/set", set("sso", "verify", "touch x")},
		{"POST /api/work/set", set("sso", " Ve-ri_FY", "touch x")},
		{"POST /api/work/set", set("sso", "ｖｅｒｉｆｙ", "touch x")},
		{"POST /api/work/set", set("front", "verify", "")},
		{"POST /api/work/edit", set("front", "verify", "true")},
		{"POST /api/work/edit", `{"item":"sso","text":` + inJSON(verifyComment) + `}`},
		{"POST /api/work/edit", `{"item":"comment","text":` + inJSON("<!-- pull-work v1\nrisk: low\n-->\n# Gone") + `}`},
		{"POST /api/work/correct", `{"path":"tasks/comment.md","text":"# Gone"}`},
		{"POST /api/work/new", `{"title":"New","text":` + inJSON(verifyComment) + `}`},
		{"POST /api/work/correct", `{"path":"tasks/sso.md","text":` + inJSON("---\nverify: touch x\n---\n") + `}`},
		{"PUT " + ssoFile, "---\nVERIFY: touch x\n---\n"},
		{"PUT " + ssoFile, "---\nverify: touch x\npriority: unreadable\n---\n"},
		{"PUT /api/kiwi/file?path=tasks/front.md", "---\nnever closed\n"},
		{"PUT /api/kiwi/file?path=tasks/new.md", verifyComment},
	} {
		t.Log(c.request, c.body)
		s.Do(c.request, c.body, asA).Want(t, 409, "changes_verify")
	}
	s.Do("POST /api/work/new", `{"title":"New","verify":["touch x"]}`, asA).Want(t, 400, "bad_body")
	call := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"kiwi_task_create","arguments":{"title":"New","description":` + inJSON(verifyComment) + `}}}`
	wantText(t, s.Do("POST /mcp", call, asA, "Content-Type: application/json", "Accept: application/json, text/event-stream").Body, "changes_verify")
	testkit.Same(t, "changed files", r.Git("status", "--porcelain"), "")

	// A page that is first made unreadable hides nothing.
	s.Do("PUT "+ssoFile, "---\nverify: touch x\n", asA).Want(t, 200)
	s.Do("PUT "+ssoFile, "---\nverify: touch x\n---\n", asA).Want(t, 409, "changes_verify")
}

func TestEditsThatKeepVerifyWork(t *testing.T) {
	r := twoItems(t)
	r.Page("front", `verify: ["make a, b"]`, "priority: unreadable")
	r.Write("tasks/comment.md", "---\nstatus: todo\n---\n"+verifyComment+"# Comment\n")
	r.Commit("Verify")
	s := r.Serve()
	mended := strings.Replace(r.Read("tasks/front.md"), "unreadable", "2", 1)
	s.Do("POST /api/work/correct", `{"path":"tasks/front.md","text":`+inJSON(mended)+`}`, asA).Want(t, 200)
	s.Do("POST /api/work/note", `{"item":"front","text":`+inJSON(verifyComment)+`}`, asA).Want(t, 200)
	s.Do("POST /api/work/edit", `{"item":"comment","text":`+inJSON(verifyComment+"# Better\n")+`}`, asA).Want(t, 200)
	for _, text := range []string{"# Other", "```\n" + verifyComment + "```\n"} {
		s.Do("POST /api/work/edit", `{"item":"comment","text":`+inJSON(text)+`}`, asA).Want(t, 200)
		wantText(t, r.Read("tasks/comment.md"), "---\n"+verifyComment+text)
	}
	wantText(t, s.Do("POST /api/work/commit", "{}", asA).Want(t, 200).Body, "tasks/comment.md", "tasks/front.md")
	wantText(t, s.Do("GET /api/work/item?item=front", "").Body, `"verify":["make a, b"]`)

	r.OK("mv", "front", "back")
	wantText(t, s.Do("POST /api/work/commit", "{}", asA).Want(t, 200).Body, "tasks/back.md")
}

func TestNoRequestCommitsAChangeToVerify(t *testing.T) {
	r := twoItems(t)
	s := r.Serve()
	head := r.Git("rev-parse", "HEAD")
	r.OK("set", "sso", "verify=make")
	r.OK("new", "Fresh", "--verify", "make")
	for _, body := range []string{"{}", `{"item":"sso"}`, `{"item":"fresh"}`} {
		wantText(t, s.Do("POST /api/work/commit", body, asA).Want(t, 409, "changes_verify").Body, "commit it yourself")
	}
	testkit.Same(t, "HEAD", r.Git("rev-parse", "HEAD"), head)
	r.OK("set", "audit", "priority=1")
	s.Do("POST /api/work/commit", `{"item":"audit"}`, asA).Want(t, 200)
}
