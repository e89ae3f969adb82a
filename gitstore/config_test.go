package gitstore

import (
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pullwork/gitstore/internal/gitconfig"
	"pullwork/gitstore/internal/gittest"
)

func TestGitConfigPrecedence(t *testing.T) {
	g := seededRepo(t)
	home := gittest.At(t, gittest.TempDir(t))
	r := openWorktree(t, g)
	set := func(name string) { home.Write(name, "[kiwi]\nactor = "+name+"\n") }
	check := func(want string) {
		t.Helper()
		if got, git := r.GitConfig(t.Context(), "kiwi.actor"), g.Git("config", "kiwi.actor"); got != want || git != want {
			t.Errorf("got %q, git %q, want %q", got, git, want)
		}
	}
	t.Setenv("HOME", home.Dir)
	for _, name := range []string{"GIT_CONFIG_NOSYSTEM", "GIT_CONFIG_GLOBAL", "XDG_CONFIG_HOME"} {
		t.Setenv(name, "")
		succeeds(t, os.Unsetenv(name))
	}
	t.Setenv("GIT_CONFIG_SYSTEM", home.Path("system"))
	for _, name := range []string{"system", ".config/git/config", ".gitconfig"} {
		set(name)
		check(name)
	}
	set("included")
	home.Write(".gitconfig", "[includeIf \"onbranch:main\"]\npath = included\n")
	check("included")
	home.Write(".gitconfig", "")
	g.Git("config", "kiwi.actor", "local")
	check("local")
	t.Setenv("GIT_CONFIG_COUNT", "1")
	t.Setenv("GIT_CONFIG_KEY_0", "KIWI.actor")
	t.Setenv("GIT_CONFIG_VALUE_0", "counted")
	check("counted")
	t.Setenv("GIT_CONFIG_PARAMETERS", "'kiwi.actor'='flag'")
	check("flag")
}

func TestGitConfigReadsAnySpellingAsGitDoes(t *testing.T) {
	g := seededRepo(t)
	r := openWorktree(t, g)
	t.Setenv("GIT_CONFIG_GLOBAL", g.Path("global"))
	header := rapid.SampledFrom([]string{"[s]", "[S]", `[s "Sub"]`, `[s "sub"]`, "[s.Sub]", `[s ""]`, `[s "a.b"]`, `[s "S\ub"]`, "[s] ; note"})
	piece := rapid.SampledFrom([]string{"a", "é", " ", "  ", "\t", `"q q"`, `" "`, `""`, `"#"`, "#c", ";c", `\"`, `\\`, `\t`, `"\n"`, "\\\n", "=", "\r"})
	entry := rapid.Custom(func(t *rapid.T) string {
		return header.Draw(t, "header") + rapid.SampledFrom([]string{"\n\tk = ", "\r\nK=", "\nk ="}).Draw(t, "key") +
			strings.Join(rapid.SliceOfN(piece, 0, 4).Draw(t, "value"), "") + rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
	})
	gittest.FewChecks(t, "100")
	rapid.Check(t, func(rt *rapid.T) {
		text := strings.Join(rapid.SliceOfN(entry, 1, 3).Draw(rt, "entries"), "")
		g.Write("global", text)
		want, err := gitconfig.Ask(t.Context(), r.Git)
		if err != nil {
			rt.Skip("git refuses the file")
		}
		for _, key := range []string{"s.k", "s.sub.k", "s.Sub.k", "s..k", "s.a.b.k"} {
			if got := r.GitConfig(t.Context(), key); got != want.Get(key) {
				rt.Fatalf("%s in %q: got %q, git %q", key, text, got, want.Get(key))
			}
		}
	})
}
