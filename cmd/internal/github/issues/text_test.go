package issues_test

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"pullwork/cmd/internal/flowagents"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/githubtest"
)

func TestTheTokenReachesNeitherAnIssueNorTheCache(t *testing.T) {
	g, token := newRig(t), githubtest.Token(githubtest.Robot)
	number := g.hub.NewIssue("Parser", "It printed "+token, "ready")
	g.r.OK("note", fmt.Sprint(number), "hi "+token)
	g.wantIn(g.hub.Comments(number)[0].GetBody(), "hi [token]")
	g.r.OK("new", "Drop "+token)
	g.want("title", g.hub.Issue(number+1).GetTitle(), "Drop [token]")
	cache := os.DirFS(g.r.Path(".git/kiwi/cache/github"))
	files, _ := fs.Glob(cache, "*")
	var all strings.Builder
	for _, name := range files {
		data, _ := fs.ReadFile(cache, name)
		all.Write(data)
	}
	g.want("the token is cached", fmt.Sprint(strings.Contains(all.String(), token)), "false")
	g.wantIn(all.String(), "It printed [token]")
}

func TestASuppliedSecretReachesNoIssue(t *testing.T) {
	g := newRig(t)
	g.r.Write(".env", "DB_PASSWORD=plum-4471-kettle\n")
	number := g.hub.NewIssue("Parser", "", "ready")
	g.r.OK("new", "Drop plum-4471-kettle", "--body", "It is plum-4471-kettle.")
	g.want("title", g.hub.Issue(number+1).GetTitle(), "Drop [token]")
	g.wantIn(g.hub.Issue(number+1).GetBody(), "It is [token].")
	g.r.OK("set", fmt.Sprint(number), "title=Keep plum-4471-kettle")
	g.want("title", g.hub.Issue(number).GetTitle(), "Keep [token]")
}

func TestANULInABodyIsEscaped(t *testing.T) {
	g := newRig(t)
	number := g.hub.NewIssue("Parser", "do this \x00 and that", "ready")
	g.wantIn(g.run(g.r, 0, "show", fmt.Sprint(number)).Body, `do this \x00 and that`)
}

func TestAClosedIssueIsNotUnblockedAndAnOldCopyIsNamed(t *testing.T) {
	g := newRig(t)
	first := g.hub.NewIssue("Parser", "", "ready")
	second := g.hub.NewIssue("Printer", fmt.Sprint("Blocked by #", first), "ready")
	g.wantIn(g.r.OK("show", fmt.Sprint(first)).Stdout, "unblocks")
	g.r.OK("set", fmt.Sprint(second), "status=cancelled")
	g.want("unblocks", fmt.Sprint(strings.Contains(g.r.OK("show", fmt.Sprint(first)).Stdout, "unblocks")), "false")
	g.wantIn(g.r.At("2026-10-19T09:00:01Z").OK("report").Stderr, "GitHub was not asked again")
}

func TestAnIssueHasNoVerify(t *testing.T) {
	g := newRig(t)
	meta := flowagents.Metadata{Fields: map[string][]string{"verify": {"touch x"}, "veri_fy": {"touch y"}}}
	body, err := flowagents.WriteMetadata("", "<!-- pull-work v1\nverify: touch z\n-->\n", "", meta)
	testkit.Must(t, err)
	number := fmt.Sprint(g.hub.NewIssue("Parser", body, "ready"))
	g.wantIn(g.r.OK("show", number, "--json").Stdout, `"verify":[]`)
	for _, args := range [][]string{{"set", number, "verify=make"}, {"set", number, "veri_fy=make"}, {"new", "Printer", "--verify", "make"}} {
		g.wantIn(g.r.Run(args...).Want(t, 2).Stderr, "an issue cannot have verify")
	}
	g.r.OK("set", number, "risk=low")
}
