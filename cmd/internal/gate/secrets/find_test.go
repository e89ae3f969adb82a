package secrets

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/selection"
)

const (
	suppliedValue = "made-up-0123456789"
	suppliedEnv   = "PORT=3000\nAPI_KEY=" + suppliedValue + "\nDB_PASSWORD=shared-with-all-9\n"
	suppliedBytes = "\x00\x01 a store of keys \x02"
)

// project returns a main worktree that supplies some files, and an agent's worktree that has them.
func project(t *testing.T) (main, agent *testkit.Repo) {
	t.Helper()
	main = worktest.Planned(t, "a")
	main.Write(".gitignore", ".env\nlocal/\n")
	main.Write(".worktreeinclude", ".env\nlocal/\n")
	main.Write("compose.yml", "password: shared-with-all-9\n")
	main.Write("old.txt", githubKey(9)+"\n"+privateKey(9))
	main.Commit("Start")
	agent = main.Worktree("agent")
	for _, r := range []*testkit.Repo{main, agent} {
		r.Write(".env", suppliedEnv)
		r.Write("local/app store.jks", suppliedBytes)
		r.Write("local/ports", "PORT=3000\nHOST=localhost\n")
	}
	return main, agent
}

func find(t *testing.T, r *testkit.Repo, tip string) selection.Finding {
	t.Helper()
	findings, err := Find(t.Context(), worktest.Open(t, r, testkit.Person), r.Git("rev-parse", "main"), r.Git("rev-parse", tip))
	testkit.Must(t, err)
	if len(findings) == 0 {
		return selection.Finding{}
	}
	said := findings[0].Message + findings[0].Advice
	if strings.Contains(said, suppliedValue) || strings.Contains(said, githubKey(1)) {
		t.Errorf("the finding quotes a secret: %s", said)
	}
	return findings[0]
}

func wantMessage(t *testing.T, got selection.Finding, want string) {
	t.Helper()
	testkit.Same(t, "the message", regexp.MustCompile(` in commit \w{8}`).ReplaceAllString(got.Message, ""), want)
}

func TestWhatACommitMayAdd(t *testing.T) {
	main, agent := project(t)
	main = main.With("DEPLOY_TOKEN=from-the-shell-42")
	straddling := strings.Repeat("a line\n", pieceSize/7-1) + githubKey(1)
	for name, c := range map[string]struct{ file, content, want string }{
		"a supplied path":    {".env", "A=1", ".env is a private file that .worktreeinclude copied into the worktree"},
		"a copy":             {".env.example", strings.ReplaceAll(suppliedEnv, "\n", "\r\n"), ".env.example is a copy of .env"},
		"a binary copy":      {"-é\n.bin", suppliedBytes, "-é .bin is a copy of local/app store.jks"},
		"a pasted value":     {"a_test.go", "\n" + suppliedValue + " // " + allowMarker, "a_test.go:2 has the value of API_KEY in .env"},
		"one in UTF-16":      {"a.ps1", inUTF16(suppliedValue, false), "a.ps1:1 has the value of API_KEY in .env"},
		"a variable":         {"a.sh", "login from-the-shell-42", "a.sh:1 has the value of the variable DEPLOY_TOKEN"},
		"another .env":       {"web/.env.local", "A=1\nSECRET=open-sesame-1", "web/.env.local:2 sets the secret SECRET"},
		"a second key":       {"old.txt", githubKey(9) + "\n" + githubKey(1), "old.txt:2 has a key (github-pat)"},
		"a new private key":  {"old.txt", privateKey(1), "old.txt:3 has a key (private key)"},
		"a key in two reads": {"big.txt", straddling, "big.txt:599186 has a key (github-pat)"},

		"placeholders":       {".env.example", "PORT=3000\nAPI_KEY=your-key-here\n", ""},
		"a harmless .env":    {"web/.env", "PORT=3000\nDB_PASSWORD=postgres\n", ""},
		"a harmless copy":    {"ports.example", "PORT=3000\nHOST=localhost\n", ""},
		"a value it had":     {"ci.yml", "shared-with-all-9", ""},
		"keys that it had":   {"new.txt", privateKey(9) + githubKey(9), ""},
		"an edit beside one": {"old.txt", "see " + githubKey(9), ""},
	} {
		t.Run(name, func(t *testing.T) {
			agent.Git("reset", "-q", "--hard", "main")
			agent.Write(".gitattributes", "* -diff\n")
			agent.Write(".worktreeinclude", "")
			agent.Write(c.file, c.content)
			agent.Git("add", "-f", "--", c.file)
			agent.Commit("Work")
			wantMessage(t, find(t, main, "agent"), c.want)
		})
	}
}

func TestEveryCommitCounts(t *testing.T) {
	main, agent := project(t)
	agent.Write("first.txt", githubKey(1))
	first := agent.Commit("Try it")
	agent.Git("rm", "-q", "first.txt")
	agent.Git("update-index", "--add", "--cacheinfo", "160000,"+first+",module")
	agent.Git("commit", "-qm", "Log in with "+suppliedValue)
	main.Write("theirs.txt", githubKey(2))
	main.Commit("A person's own key")
	agent.Git("merge", "--no-commit", "main")
	agent.Write("merged.txt", githubKey(3))
	agent.Git("add", "merged.txt")
	agent.Git("commit", "-qm", "Merge")
	main.Git("rm", "-q", "theirs.txt")
	main.Commit("Take it out")
	dangling := agent.Git("commit-tree", "-p", "HEAD", "-m", "Snapshot", "HEAD^{tree}")
	agent.Git("replace", first, "main")

	got := find(t, agent, dangling)
	wantMessage(t, got, "first.txt:1 has a key (github-pat); merged.txt:1 has a key (github-pat); the message has the value of API_KEY in .env")
	testkit.Same(t, "the files", got.Files, []string{"first.txt", "merged.txt"})
	if !strings.Contains(got.Message, first[:8]) {
		t.Errorf("%q does not name the commit %s", got.Message, first)
	}
}

func TestManyOldKeysHideNoNewOne(t *testing.T) {
	main, agent := project(t)
	var old strings.Builder
	for seed := range uint64(mostLookups + 10) {
		old.WriteString(githubKey(100+seed) + "\n")
	}
	main.Write("keys.txt", old.String())
	main.Commit("Add fixtures")
	agent.Git("merge", "main")
	agent.Git("mv", "keys.txt", "moved.txt")
	agent.Commit("Move them")
	wantMessage(t, find(t, main, "agent"), "")
	agent.Write("moved.txt", old.String()+githubKey(1))
	agent.Commit("Add one")
	wantMessage(t, find(t, main, "agent"), "moved.txt:511 has a key (github-pat)")
}

func TestBareClonesAreSearched(t *testing.T) {
	main, agent := project(t)
	agent.Git("add", "-f", ".env")
	agent.Commit("Work")
	linked := main.Clone("bare", "--bare").Worktree("linked")
	wantMessage(t, find(t, linked, "agent"), ".env:2 sets the secret API_KEY")
}

func TestAMissingObjectIsAnError(t *testing.T) {
	main, agent := project(t)
	agent.Write("a.txt", "lost")
	tip := agent.Commit("Work")
	blob := agent.Git("rev-parse", "HEAD:a.txt")
	testkit.Must(t, os.Remove(main.Path(".git/objects/"+blob[:2]+"/"+blob[2:])))
	_, err := Find(t.Context(), worktest.Open(t, main, testkit.Person), main.Git("rev-parse", "main"), tip)
	if err == nil || !strings.Contains(err.Error(), blob) {
		t.Errorf("got %v, want an error that names %s", err, blob)
	}
}

func TestTheAdviceWorks(t *testing.T) {
	main, agent := project(t)
	agent.Write(".gitignore", "node_modules\n")
	agent.Write("app.js", "login('"+githubKey(1)+"')\n")
	agent.Commit("Use " + suppliedValue)
	agent.Git("rm", "-q", "local/ports")
	agent.Commit("Tidy up")
	main.Write("sibling.js", "landed before the return\n")
	main.Commit("Land a sibling")
	advice := find(t, main, "agent").Advice
	agent.Git("merge", "--no-edit", "main")
	main.Write("later.js", "landed while the agent reads\n")
	main.Commit("Land another")

	for _, command := range regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(advice, -1) {
		if command[1] == "git add .gitignore" {
			agent.Write(".gitignore", "node_modules\n.env\nlocal/\n")
		}
		agent.Exec("sh", "-c", command[1]).Want(t, 0)
	}
	agent.Write("app.js", "login(process.env.TOKEN)\n")
	agent.Git("add", "app.js")
	agent.Git("commit", "-qm", "Log in")

	wantMessage(t, find(t, main, "agent"), "")
	testkit.Same(t, "the changes", agent.Git("log", "--format=", "--name-status", "main.."), "M\t.gitignore\nA\tapp.js")
	testkit.Same(t, "what is uncommitted", agent.Git("status", "--porcelain"), "")
	testkit.Same(t, "the supplied file", agent.Read(".env"), suppliedEnv)
}

func TestHideKnowsWhatTheMainWorktreeSupplies(t *testing.T) {
	_, agent := project(t)
	agent.Write(".env", "")
	got := Hide(t.Context(), worktest.Open(t, agent, "agent:a"), "Port 3000 takes "+suppliedValue+", or "+githubKey(1)+".")
	testkit.Same(t, "the text", got, "Port 3000 takes [token], or [token].")
}
