package doctor_test

import (
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/githubtest"
)

func TestDoctorNamesEachPermissionThatTheConfigNeeds(t *testing.T) {
	t.Parallel()
	hub := githubtest.Start(t)
	r := testkit.NewRepo(t).With(hub.Env()...)
	r.Page("a")
	r.Commit("Plan")
	hub.Host(r)
	const issues, project, pulls = "github: {repo: acme/widgets}", "github: {repo: acme/widgets, project: 7}", "land: {style: pr}"
	fineGrained := func(rights ...string) string {
		return hub.NewToken(githubtest.FineGrained, githubtest.Owner, rights...)
	}
	for _, c := range []struct {
		name, config, token string
		// want has a part of each finding about the token, after its severity.
		want []string
	}{
		{"pages alone", "", "", nil},
		{"issues", issues, fineGrained("issues=write"), nil},
		{"issues, read only", issues, fineGrained("issues=read"), []string{`error "Issues: Read and write"`}},
		{"a reader", issues, hub.NewToken(githubtest.Classic, githubtest.Reader, "repo"), []string{"error write access"}},
		{"a Project", project, fineGrained("issues=write"), []string{`error "Projects: Read and write"`}},
		{"a Project that can be read", project, fineGrained("issues=write", "organization_projects=read"), []string{"warning no harmless way to test"}},
		{"a Project with gh", project, hub.NewToken(githubtest.GhLogin, githubtest.Owner, "repo", "read:project"), []string{"error gh auth refresh -s project"}},
		{"pull requests", pulls, fineGrained("pull_requests=read"), []string{
			`error "Pull requests: Read and write"`, `error "Actions: Read-only"`, `error "Commit statuses: Read-only"`,
			`error "Contents: Read and write"`, `warning "Contents: Read and write"`, `warning "Workflows: Read and write"`,
		}},
		{"pull requests with gh", pulls, hub.NewToken(githubtest.GhLogin, githubtest.Owner, "repo"), []string{"warning gh auth refresh -s workflow"}},
		{"every scope", pulls, hub.NewToken(githubtest.Classic, githubtest.Owner, "repo", "workflow"), nil},
		{"an app", pulls, hub.NewToken(githubtest.Installation, githubtest.FleetApp, "pull_requests=write", "contents=write", "actions=read", "statuses=read"), []string{
			`warning "Checks: Read-only"`, `warning "Workflows: Read and write"`, "warning KIWI_GITHUB_TOKEN_COMMAND",
		}},
		{"an expired token", pulls, "ghp_expired", []string{"error wrong or has expired"}},
	} {
		r.Config(c.config)
		hub.Requests()
		result := testkit.Decode[struct {
			Findings []struct{ Check, Severity, Message, Fix string }
		}](t, r.With("GH_TOKEN="+c.token).Run("doctor", "--json"))
		var got []string
		for _, f := range result.Findings {
			if f.Check == "github" {
				got = append(got, f.Severity+" "+f.Message+": "+f.Fix)
			}
		}
		fits := len(got) == len(c.want)
		for at := 0; fits && at < len(got); at++ {
			severity, part, _ := strings.Cut(c.want[at], " ")
			fits = strings.HasPrefix(got[at], severity) && strings.Contains(got[at], part)
		}
		if !fits {
			t.Errorf("%s: want %q, got\n%s", c.name, c.want, strings.Join(got, "\n"))
		}
		for _, request := range hub.Requests() {
			if !strings.HasPrefix(request.Line, "GET") && request.Line != "POST /graphql" && request.Status < 400 {
				t.Errorf("%s: %s changed something", c.name, request.Line)
			}
		}
	}
}
