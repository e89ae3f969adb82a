package manual

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// cannotRun gives the reason why a block that matches is only read.
var cannotRun = map[string]string{
	`(?m)^(\$ )?(make|go|sha256sum|sudo|tar) `:    "it builds, installs or tests the tool",
	`pull-work (serve|watch|lsp|mcp)\b`:           "it runs until it is stopped",
	`\b(claude|codex|curl|fish|kiwifs|npm|npx)\b`: "it needs another program",
	`--github\b|--pr\b`:                           "it needs GitHub",
	`(?m)^git pull-work stop\b`:                   "it needs a run that is alive",
	`pull-work hooks run|mv --continue`:           "it needs a hook's input, or an interrupted move",
	`pull-work next api client|\./agent\.sh`:      "its lines are alternatives, each for another board",
}

// board is what an example starts from, unless its scene is bare.
const board = `
git pull-work init
git pull-work new "User model" --status done
git pull-work new "Add SSO" --priority 1
git pull-work new "Audit log"
git pull-work new "OIDC login"
`

const claimed = "git pull-work claim add-sso"

// finished leaves add-sso done by an agent, on a branch of its own.
const finished = `printf 'test:\n\ttrue\n' > Makefile; echo 'check: make test' >> .kiwi/config.yaml
	git add -A; git commit -qm Check; git push -q
	git pull-work run add-sso --worktree -- sh -c 'echo SSO > sso.txt; git pull-work done; git add -A; git commit -qm SSO'`

// scenes prepare the blocks that contain their text. The first that fits is used.
var scenes = []struct {
	text   string
	bare   bool
	script string
}{
	{"pull-work import plan.md\ngit add", true, `git pull-work init; echo '- [ ] Add SSO' > plan.md`},
	{"pull-work init\ngit pull-work new", true, ""},
	{"$ git pull-work init", true, ""},
	{"--blocked-by user-model", true, `git pull-work init; git pull-work new "User model"`},
	{"--board backlog", true, "mkdir backlog; echo 'project_name: app' > backlog/config.yml"},
	{"$ git pull-work import", true, `git pull-work init; printf -- '# Accounts\n- [x] Store users in auth/users.go\n- [ ] Add SSO (after Store users)
  - [ ] OIDC callback\n  - [ ] Logout (after OIDC callback)\n- Ask about SAML\n' > accounts.md`},
	{"pull-work import specs/", true, `mkdir -p specs/001-albums; echo '- [ ] T001 [P] Albums' > specs/001-albums/tasks.md; echo '- [ ] Login' > plan.md`},
	{"done task-7", true, `mkdir -p backlog/tasks; echo 'project_name: app' > backlog/config.yml
		printf -- '---\nid: task-7\nstatus: To Do\n---\n' > 'backlog/tasks/task-7 - SSO.md'`},
	{"$ git pull-work graph", true, `mkdir tasks
		printf -- '---\ntitle: Provision users over SCIM\nblocked_by: [add-sso]\n---\n' > tasks/scim.md
		printf -- '---\ntitle: Sign in with OIDC\nstatus: in_progress\nblocked_by: [user-model]\n---\n' > tasks/add-sso.md
		printf -- '---\ntitle: Store users and their identities\nstatus: done\n---\n' > tasks/user-model.md`},
	{"mv sso ", true, `mkdir tasks; echo '# SSO' > tasks/sso.md; echo '[SSO](tasks/sso.md)' > README.md
		printf -- '---\nblocked_by: [sso]\n---\n' > tasks/scim.md; git pull-work claim sso`},
	{"Reword the SSO plan", false, claimed + " --actor agent:builder-1; echo More >> tasks/add-sso.md"},
	{"pull-work done --summary", false, claimed},
	{"pull-work undo plan-add-sso", false, "git pull-work mv add-sso plan-add-sso\n" + strings.ReplaceAll(finished+"; git pull-work land add-sso", "add-sso", "plan-add-sso")},
	{"pull-work undo", false, finished + "; git pull-work land add-sso"},
	{"pull-work reject", false, finished},
	{"pull-work land", false, finished},
	{"pull-work logs", false, finished},
	{"pull-work ask", false, claimed},
	{"pull-work answer", false, claimed + "; git pull-work ask 'Which provider?'"},
	{"pull-work release", false, claimed},
	{"pull-work renew", false, claimed},
	{"pull-work reopen", false, "git pull-work done add-sso"},
	{"claim docs/login.md", false, "mkdir docs; echo Login > docs/login.md"},
	{"plan docs/design.md -- ", false, `mkdir docs; echo 'Export as CSV.' > docs/design.md
		echo '{"items": [{"id": "csv", "title": "Export as CSV", "criteria": ["It has a header"]}]}' > ~/plan.json
		printf '#!/bin/sh\ncp ~/plan.json "$KIWI_PLAN"\n' > ~/bin/my-agent`},
	{"pull-work sync", false, "git pull-work init --claims-remote origin"},
}

const publish = "\ngit add -A; git commit -q --allow-empty -m Plan; git push -qu origin main\n"

// myAgent stands for the reader's own agent.
const myAgent = "#!/bin/sh\ncat > \"$KIWI_ITEM.txt\"\n"

func stage(t *testing.T, block string) *testkit.Repo {
	t.Helper()
	r := testkit.NewRepo(t)
	r = r.With("TZ=UTC", "AGENT="+myAgent)
	script := board + publish
	for _, scene := range scenes {
		if strings.Contains(block, scene.text) {
			if scene.bare {
				script = publish
			}
			script += scene.script
			break
		}
	}
	shell(r, `git init -q --bare -b main ../origin.git; git remote add origin ../origin.git
		mkdir -p ~/bin; printf %s "$AGENT" > ~/bin/my-agent; chmod +x ~/bin/my-agent`+"\n"+script).Want(t, 0)
	return r
}

func shell(r *testkit.Repo, script string) testkit.Result {
	return r.Exec("bash", "-e", "-o", "pipefail", "-c", "exec 2>&1; PATH=$PATH:~/bin\n"+script)
}

func TestExamplesRun(t *testing.T) {
	testkit.NeedProgram(t, "bash")
	for name, p := range readManual(t) {
		for i, block := range p.code {
			if block.language != "sh" && block.language != "console" || name == tutorial {
				continue
			}
			t.Run(fmt.Sprintf("%s/%d", name, i), func(t *testing.T) {
				for pattern, why := range cannotRun {
					if regexp.MustCompile(pattern).MatchString(block.text) {
						t.Log("only read:", why)
						return
					}
				}
				if strings.Contains(block.text, "| jq") {
					testkit.NeedProgram(t, "jq")
				}
				t.Parallel()
				r := stage(t, block.text)
				if block.language == "console" {
					replay(t, r, block.text)
				} else if res := shell(r, block.text); res.Code != 0 {
					t.Errorf("exit %d from\n%s\n%s", res.Code, block.text, res.Stdout)
				}
			})
		}
	}
}

const tutorial = "docs/tutorial.md"

func TestTheTutorialRunsFromTopToBottom(t *testing.T) {
	t.Parallel()
	followTutorial(t, testkit.NewDir(t), testkit.Root(t))
}

// followTutorial starts in an empty folder, and takes the page and its example from
// top, which is the source's top or a package's copy of the manual.
func followTutorial(t *testing.T, r *testkit.Repo, top string) {
	t.Helper()
	testkit.NeedProgram(t, "bash")
	r.Exec("cp", "-R", filepath.Join(top, "docs", "example", "site"), "site").Want(t, 0)
	r = r.In("site")
	for _, block := range readPage(t, filepath.Join(top, tutorial)).code {
		if block.language == "console" {
			replay(t, r, block.text)
		}
	}
	if landed := r.Git("log", "--first-parent", "--format=%(trailers:key=Work-Item,valueonly)"); len(strings.Fields(landed)) != 6 {
		t.Errorf("main has the landings %q, want five items, one of them twice", landed)
	}
	if branches := r.Git("branch", "--format=%(refname:short)"); branches != "main" {
		t.Errorf("branches are left: %q", branches)
	}
}

// replay runs a session. A command must print the lines shown under it, and fail
// exactly when they are an error. Only commit ids may differ.
func replay(t *testing.T, r *testkit.Repo, session string) {
	t.Helper()
	sha := regexp.MustCompile(`\b[0-9a-f]{7}\b`)
	for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(session, -1)[1:] {
		command, shown, _ := strings.Cut(step, "\n")
		res := shell(r, command)
		if (res.Code != 0) != strings.HasPrefix(shown, "error:") ||
			!strings.Contains(sha.ReplaceAllString(res.Stdout, "SHA"), sha.ReplaceAllString(shown, "SHA")) {
			t.Fatalf("$ %s\nexited %d with\n%s\nbut the manual shows\n%s", command, res.Code, res.Stdout, shown)
		}
	}
}
