package rest

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"pullwork/cmd/internal/testkit"
)

func servedDocument(t *testing.T, s *testkit.Server) apiDocument {
	t.Helper()
	return testkit.Decode[apiDocument](t, testkit.Result{Stdout: s.Do("GET "+documentPath, "").Want(t, 200).Body})
}

func TestTheDocumentListsExactlyWhatIsServed(t *testing.T) {
	s := twoItems(t).Serve()
	document, manual := servedDocument(t, s), testkit.NewDir(t).In(testkit.Root(t)).Read("docs/rest.md")
	for _, rt := range routes() {
		if _, listed := document.Paths[rt.path][strings.ToLower(rt.method)]; !listed {
			t.Errorf("the document lacks %s %s", rt.method, rt.path)
		}
	}
	for _, rt := range slices.Concat(kiwiRoutes(), workRoutes()) {
		wantText(t, manual, "`"+rt.method+" "+rt.path)
	}
	for path, operations := range document.Paths {
		allowed := strings.Split(strings.ToLower(s.Do("PATCH "+path, "").Want(t, 405).Header.Get("Allow")), ", ")
		if listed := slices.Sorted(maps.Keys(operations)); !slices.Equal(listed, slices.Sorted(slices.Values(allowed))) {
			t.Errorf("%s serves %v, but the document lists %v", path, allowed, listed)
		}
	}
}

func TestRealCallsFitTheDocument(t *testing.T) {
	s := twoItems(t).Serve()
	document := servedDocument(t, s)
	fits := func(what string, message apiMessage, text string) {
		t.Helper()
		media, isJSON := message.Content["application/json"]
		if !isJSON {
			return
		}
		if media.Schema.Ref != "" {
			media.Schema = document.Components.Schemas[strings.TrimPrefix(media.Schema.Ref, "#/components/schemas/")]
		}
		var value map[string]any
		var schema *jsonschema.Resolved
		err := json.Unmarshal([]byte(text), &value)
		if err == nil {
			schema, err = media.Schema.Resolve(nil)
		}
		if err == nil {
			err = schema.Validate(value)
		}
		if err != nil {
			t.Errorf("%s: %v\n%s", what, err, text)
		}
	}
	called := map[string]bool{"GET /api/work/events": true} // it has its own test
	for _, c := range []struct {
		request, body string
		status        int
	}{
		{"GET /api/work/drift?item=sso", "", 503},
		{"POST /api/work/replan", `{"items":["sso"]}`, 200},
		{"GET /api/work/drift?item=sso", "", 200},
		{"POST /api/work/next", `{"label":["auth"],"lease_duration":"1h"}`, 200},
		{"POST /api/work/next", `{}`, 409},
		{"GET /api/work/handoff?item=sso", "", 200},
		{"GET /api/work/handoff", "", 200},
		{"GET /api/work/items?all&label=auth&limit=5", "", 200},
		{"GET /api/work/item?item=sso", "", 200},
		{"GET /api/work/item?item=none", "", 404},
		{"GET /api/work/status", "", 200},
		{"POST /api/work/note", `{"item":"sso","text":"Half done"}`, 200},
		{"POST /api/work/set", `{"item":"sso","fields":[{"key":"risk","value":"low"}]}`, 200},
		{"POST /api/work/new", `{"title":"Audit sign-ins","labels":["auth"]}`, 200},
		{"GET /api/work/changes?item=sso", "", 404},
		{"GET /api/work/diff?item=sso&path=a.go", "", 404},
		{"POST /api/work/ask", `{"text":"Which provider?"}`, 200},
		{"POST /api/work/answer", `{"item":"sso","text":"OIDC"}`, 200},
		{"POST /api/work/next", `{"items":["sso"]}`, 200},
		{"POST /api/work/done", `{}`, 200},
		{"POST /api/work/stop", `{}`, 404},
		{"POST /api/work/reject", `{"item":"none","feedback":"No tests"}`, 404},
		{"POST /api/work/reoffer", `{"item":"audit"}`, 409},
		{"POST /api/work/land", `{"no_check":true}`, 200},
		{"POST /api/work/undo", `{"items":["audit"],"no_check":true}`, 409},
		{"GET /api/work/report?since=1h", "", 200},
		{"GET /api/work/logs?item=sso", "", 200},
		{"POST /api/kiwi/claim", `{"path":"secret.md"}`, 200},
		{"GET /api/kiwi/claims", "", 200},
		{"DELETE /api/kiwi/claim", `{"path":"secret.md"}`, 200},
		{"GET " + ssoFile, "", 200},
		{"PUT " + ssoFile, "# SSO\n", 200},
	} {
		call, _, _ := strings.Cut(c.request, "?")
		method, path, _ := strings.Cut(call, " ")
		operation := document.Paths[path][strings.ToLower(method)]
		response, listed := operation.Responses[strconv.Itoa(c.status)]
		if called[call] = true; !listed {
			t.Errorf("the document lacks %d for %s", c.status, call)
		}
		if operation.Body != nil {
			fits("the body of "+c.request, *operation.Body, c.body)
		}
		fits("the answer to "+c.request, response, s.Do(c.request, c.body, asA).Want(t, c.status).Body)
	}
	for _, rt := range slices.Concat(kiwiRoutes(), workRoutes()) {
		if !called[rt.method+" "+rt.path] {
			t.Errorf("no case calls %s %s", rt.method, rt.path)
		}
	}
}
