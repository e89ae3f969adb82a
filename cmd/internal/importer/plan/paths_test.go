package plan_test

import (
	"strings"
	"testing"

	"pullwork/cmd/internal/importer/plan"
)

func TestPathsAreToldFromProse(t *testing.T) {
	for text, want := range map[string]string{
		"Edit src/a.py, `b.go:12` and (docs/).":                     "src/a.py b.go docs/",
		"See [the model](./app/user.rb) in **lib/x.ts**":            "app/user.rb lib/x.ts",
		`Move src\auth\token.cs to src/auth`:                        "src/auth/token.cs src/auth",
		"Touch api/**/*.proto, web/** and app/(shop)/[id]/page.tsx": "api/**/*.proto web/** app/(shop)/[id]/page.tsx",
		"Add a Dockerfile and a .gitignore":                         "Dockerfile .gitignore",
		"Use Node.js and/or CI/CD, e.g. v1.2 or 3/4":                "",
		"GET /api/users.json at https://example.com/a.html":         "",
		"Import github.com/x/y.go from ../other/z.go":               "",
		"```\nimport a/b.go\n```\nc.go":                             "c.go",
	} {
		if got := strings.Join(plan.Paths(text), " "); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
