package web_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/githubtest"
)

// TestInChromium runs the test files of testdata, whose cases each start the real
// server in a repository of their own. Those named pulls* or issues* get a stand-in for GitHub.
func TestInChromium(t *testing.T) {
	t.Parallel()
	modules, chromium := testkit.NeedNPM(t, "playwright-core"), testkit.NeedChromium(t)
	testdata := filepath.Join(testkit.Root(t), "cmd", "internal", "web", "testdata")
	files, err := os.ReadDir(testdata)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		suite, isSuite := strings.CutSuffix(file.Name(), ".test.mjs")
		if !isSuite {
			continue
		}
		t.Run(suite, func(t *testing.T) {
			t.Parallel()
			r := testkit.NewDir(t)
			r.Env = append(r.Env, "BINARY="+testkit.Binary(t), "NODE_MODULES="+modules, "CHROMIUM="+chromium)
			if strings.HasPrefix(suite, "pulls") || strings.HasPrefix(suite, "issues") {
				hub, origin := githubtest.Start(t), filepath.Join(r.Dir, "acme", "widgets.git")
				hub.UseRepository(origin)
				r.Env = append(append(r.Env, "ORIGIN="+origin, "STRANGER_TOKEN="+githubtest.Token(githubtest.Stranger)), hub.Env()...)
			}
			// Copied, so that go test sees the files and runs again when they change.
			for _, file := range files {
				r.Write(file.Name(), r.Read(filepath.Join(testdata, file.Name())))
			}
			t.Log(r.Exec("node", "--test-reporter=spec", suite+".test.mjs").Want(t, 0).Stdout)
		})
	}
}
