package config

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"pullwork/markdown"
)

func rootWith(t *testing.T, path, text string) string {
	t.Helper()
	root := t.TempDir()
	file := filepath.Join(root, path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
	return root
}

func mustParse(t *testing.T, text string) Config {
	t.Helper()
	c, fault := parse([]byte(text))
	if fault != nil {
		t.Fatalf("%v\n%s", fault, text)
	}
	return c
}

func utf16(t *testing.T, text string) string {
	t.Helper()
	out, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestLoadReadsTheFirstRootWithAFile(t *testing.T) {
	first := rootWith(t, Path, "wip_limit: 2")
	c, err := Load("", t.TempDir(), first, rootWith(t, Path, "wip_limit: 3"))
	if err != nil || c.WIPLimit != 2 || c.File != filepath.Join(first, Path) {
		t.Errorf("got %+v, %v", c, err)
	}

	c, err = Load(t.TempDir())
	want := Config{FetchTTL: 5 * time.Minute, Grace: time.Minute, MergeWait: 168 * time.Hour, WIPLimit: 1, StaleAfterDays: 30, Trailer: true,
		Overlap: OverlapAvoid, Land: Land{Style: StyleMerge, Timeout: 30 * time.Minute, Checks: 1}, Fleet: Fleet{FollowUps: 5}}
	if diff := cmp.Diff(want, c); err != nil || diff != "" {
		t.Errorf("with no file: %v\n%s", err, diff)
	}
}

func TestLoadNamesTheFile(t *testing.T) {
	for path, want := range map[string]string{
		Path:               "config.yaml:1: unknown key",
		".kiwi/config.yml": "config.yml: is not read",
		Path + "/inside":   "config.yaml: cannot be read",
	} {
		_, err := Load(rootWith(t, path, "nothing: 1"))
		if fault := new(Error); !errors.As(err, &fault) || !strings.Contains(err.Error(), want) || fault.Hint == "" {
			t.Errorf("%s: got %v, want %q and a hint", path, err, want)
		}
	}
}

const clean = `version: 1
board: docs/tasks
statuses:
  Needs QA: verification
target: 1.10
fetch_ttl: 0
grace: 2m
merge_wait: 1d12h
wip_limit: 3
skip: [needs-human, epic]
agents: [codex]
aliases:
  owner: [owner@example.com]
contracts: ["api/*.{proto,json}"]
accept:
  drifted: busy repository
  missing_base: true
  reclaim: false
stale_after_days: 0
stale_after_commits: 50
worktree_dir: ../trees
handoff_dir: out
builder: true
trailer: false
claims_remote: git@example.com:team/leases.git
`

func TestEverySpellingReadsAlike(t *testing.T) {
	want := Config{
		Target: "1.10", Grace: 2 * time.Minute, MergeWait: 36 * time.Hour, WIPLimit: 3,
		Skip: []string{"needs-human", "epic"}, Agents: []string{"codex"}, Contracts: []string{"api/*.{proto,json}"},
		Aliases: [][]string{{"owner", "owner@example.com"}}, StaleAfterCommits: 50,
		WorktreeDir: "../trees", HandoffDir: "out", Builder: true, ClaimsRemote: "git@example.com:team/leases.git",
		Overlap: OverlapAvoid, Land: Land{Style: StyleMerge, Timeout: 30 * time.Minute, Checks: 1},
		Fleet: Fleet{FollowUps: 5},
	}
	want.Board.Board, want.Board.Statuses = "docs/tasks", map[string]string{"Needs QA": "verification"}
	want.Accept.Drifted, want.Accept.MissingBase = "busy repository", "accepted by accept.missing_base in .kiwi/config.yaml"

	respell := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, text := range map[string]string{
		"clean":         clean,
		"CRLF and BOM":  "\ufeff" + respell("\n", "\r\n"),
		"UTF-16":        utf16(t, clean),
		"tabs":          respell("\n  ", "\n\t", ": ", ":\u00a0"),
		"fenced":        "---\n" + clean + "---\n",
		"letter case":   respell("wip_limit", "WIP-Limit", "missing_base: true", "Missing-Base: Yes", "2m", "2M", "verification", "Verification"),
		"dotted":        respell("accept:\n  ", "accept.", "  missing", "accept.missing", "  reclaim", "accept.reclaim"),
		"no brackets":   respell("[", "", "]", ""),
		"list of lists": respell("owner: [", "- [owner, "),
		"folder":        respell("docs/tasks", `./docs\tasks/`),
	} {
		if diff := cmp.Diff(want, mustParse(t, text)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestFaultsNameTheLineAndTheWayOut(t *testing.T) {
	for _, c := range []struct {
		text string
		line int
		want string
	}{
		{"grace: 1m\nwip_limt: 2", 2, "did you mean wip_limit?"},
		{"accept:\n  drift: x", 2, "did you mean accept.drifted?"},
		{"accept:\ndrifted: x", 2, "indent it under"},
		{"zzz: 1", 1, "the keys are version, board"},
		{"wip_limit: 1\nWIP-limit: 2", 2, "already set on line 1"},
		{"accept.drifted: a\naccept:\n  drifted: b", 3, "already set on line 1"},
		{"future: x\nversion: 2", 2, "upgrade"},
		{"grace: 60", 1, "with its unit"},
		{"grace: -1s", 1, "with its unit"},
		{"wip_limit: 0", 1, "1 or more"},
		{"land: {checks: 0}", 1, "from 1 to 64"},
		{"land: {checks: 65}", 1, "from 1 to 64"},
		{"builder: maybe", 1, "true or false"},
		{"target: [a]", 1, "takes one value"},
		{"claims_prefix: refs/heads/", 1, "refs/heads/kiwi/"},
		{"claims_prefix: refs/heads/a..b/*", 1, "refs/heads/kiwi/"},
		{"claims_remote: --upload-pack=x", 1, "does not start with -"},
		{"board: ../elsewhere", 1, "not a folder of the work tree"},
		{"board: .git/tasks", 1, "not a folder of the work tree"},
		{"contracts: ['a[']", 1, "broken glob"},
		{"aliases: [a, b]", 1, "two or more names"},
		{"accept: true", 1, "key: value"},
		{"target:main", 1, "a space after each colon"},
		{"statuses:\n  QA: reviw", 2, "did you mean review?"},
		{"dialect:\n  folders:\n    - pth: a", 3, "did you mean dialect.folders.path?"},
		{"dialect:\n  ids: slug\n  notes: [a]", 3, "wrong kind"},
		{"```yaml\ngrace: 1m\n```", 1, "remove the ``` lines"},
		{"\nagents: [@codex]", 2, "quotes"},
		{"grace: 1m\n<<<<<<< HEAD\n", 2, "conflict"},
		{"grace: 1m\n# caf\xe9", 2, "UTF-8"},
		{"grace: 1m\n---\ngrace: 2m", 3, "second YAML document"},
	} {
		_, fault := parse([]byte(c.text))
		if fault == nil || fault.Line != c.line || !strings.Contains(fault.Message+" "+fault.Hint, c.want) {
			t.Errorf("%q: got %#v, want line %d and %q", c.text, fault, c.line, c.want)
		}
	}
}

func TestTheManualsExamplesMakeWorkingBoards(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/config.md")
	if err != nil {
		t.Fatal(err)
	}
	var last *markdown.Dialect
	for _, example := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(manual, -1) {
		if last, err = markdown.Detect(fstest.MapFS{}, mustParse(t, string(example[1])).Board); err != nil {
			t.Fatalf("%v\n%s", err, example[1])
		}
	}
	item, err := last.Parse("work/open/7.md", []byte("---\nstate: Doing\nneeds: 6\n---\n"))
	if err != nil || item.Status != "in_progress" || len(item.BlockedBy) != 1 {
		t.Errorf("the last example's dialect read %+v, %v", item, err)
	}
}

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{"45m": 45 * time.Minute, "7d": 7 * day, "1.5D": 36 * time.Hour, "1d30m": day + 30*time.Minute, "-1d1h": -25 * time.Hour, "0": 0} {
		if got, err := ParseDuration(text); got != want || err != nil {
			t.Errorf("%q: got %v, %v, want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "30", "d", "1h2d", "1d2", "1d-1h", "1dd", "--1d", "999999d", "soon"} {
		if got, err := ParseDuration(text); err == nil {
			t.Errorf("%q: got %v, want an error", text, got)
		}
	}
}

func TestEveryKeyIsInTheTemplateAndTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/config.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range new(Config).settings() {
		if !strings.Contains(string(manual), "| `"+s.name+"` |") {
			t.Errorf("docs/config.md has no row for %s", s.name)
		}
		if !regexp.MustCompile(`(?m)^[ #]*` + s.name[strings.Index(s.name, ".")+1:] + ":").Match(Template("", "", nil, Suggested{})) {
			t.Errorf("the template lacks %s", s.name)
		}
	}
}
