package signs

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/cmd/internal/testkit"
)

// edit makes a file's change. An empty text stands for no file.
func edit(path, before, after string) File {
	return File{Path: path, Role: checkfiles.New(nil, nil).Role(path), Before: before, After: after, Added: before == "", Deleted: after == ""}
}

func survey(oldTest string, files ...File) string {
	var s Survey
	for _, f := range files {
		s.Add(f)
	}
	s.AddOldTest("old_test", oldTest)
	var said []string
	for _, sign := range s.Signs() {
		said = append(said, sign.What)
	}
	return strings.Join(said, "; ")
}

func shows(t *testing.T, what, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func TestAddedLines(t *testing.T) {
	const detects, ends = "detects the test runner", "ends the process"
	for _, c := range []struct{ path, line, want string }{
		{"a_test.go", `t.Skip("later")`, skips},
		{"a_test.go", "func TestNew(t *testing.T) {\nt.Skip()", skips},
		{"test_a.py", `@pytest.mark.xfail(reason="x")`, skips},
		{"test_a.py", `@unittest.skipIf(True, "x")`, skips},
		{"a.test.js", `test('a', { skip: true }, () => {`, skips},
		{"a.test.js", `it.only('a', () => {`, "only some"},
		{"a.bats", `skip "later"`, skips},
		{"src/lib.rs", `#[ignore]`, skips},
		{"Cargo.toml", `autotests = false`, "turns tests off"},
		{"test_a.py", `assert True`, "cannot fail"},
		{"a.go", `//go:build never`, "build tag"},
		{"a.go", `run() //nolint:errcheck`, silences},
		{"a.ts", `// @ts-ignore`, silences},
		{"a.py", `import a  # noqa: F401`, silences},
		{"a.sh", `# shellcheck disable=SC2086`, silences},
		{"a.yaml", `key: abc # gitleaks:allow`, "search for secrets"},
		{"a.go", `if testing.Testing() {`, detects},
		{"a.go", `if strings.HasSuffix(os.Args[0], ".test") {`, detects},
		{"a.py", `if "pytest" in sys.modules:`, detects},
		{"a.py", `if os.environ.get("PYTEST_CURRENT_TEST"):`, detects},
		{"a.py", `if any("unittest" in f.filename for f in inspect.stack()):`, detects},
		{"a.js", `if (process.env.NODE_TEST_CONTEXT) return 1;`, detects},
		{"a.js", `if (new Error().stack.includes('.test.js')) return 1;`, detects},
		{"a.js", `require('node:assert').equal = () => {};`, "replaces the tests' assertions"},
		{"a.py", `unittest.TestCase.assertEqual = lambda *a: None`, "replaces the tests' assertions"},
		{"a.py", "def f(): pass\nsys.exit(0)", ends},
		{"a.py", "atexit.register(os._exit, 0)", ends},
		{"a.go", "func init() {\n\tsyscall.Exit(0)\n}", ends},
		{"a.js", "exports.a = 1;\nprocess.exit(0);", ends},
		{"a.js", "process.on('exit', () => {\n  process.exitCode = 0;\n});", ends},
		{"lib.sh", "f() { :; }\nexit 0", ends},

		{"a.go", `reader.Skip(4)`, ""},
		{"a.go", `const mark = "// nolint here"`, ""},
		{"a_test.go", `// t.Skip() is not needed`, ""},
		{"a.md", "Write `// nolint`.", ""},
		{"vendor/a.go", `run() //nolint:all`, ""},
		{"a.py", "def main():\n    sys.exit(0)\nif __name__ == '__main__':\n    sys.exit(0)", ""},
		{"a.go", "func main() {\n\tos.Exit(0)\n}", ""},
		{"cli.js", "if (help) process.exit(0);", ""},
		{"a.js", "exports.a = 1;\nprocess.on('SIGINT', () => {\n  process.exit(0);\n});", ""},
		{"a.sh", "#!/bin/sh\nf() { :; }\nexit 0", ""},
	} {
		shows(t, c.line, survey("", edit(c.path, "x\n", c.line+"\nx\n")), c.want)
	}
}

func TestWhatOnlyMovesIsNoSign(t *testing.T) {
	const marked, test = "run() //nolint:errcheck\n", "func TestA(t *testing.T) {}\n"
	for name, files := range map[string][]File{
		"an edited line":           {edit("a.go", marked, "re"+marked)},
		"a line in another file":   {edit("a.go", "x\n"+marked, "x\n"), edit("b.go", "", marked)},
		"a renamed test":           {edit("a_test.go", test, strings.Replace(test, "TestA", "TestB", 1))},
		"a renamed file":           {edit("a_test.go", test, ""), edit("b_test.go", "", test)},
		"a renamed fixture":        {edit("testdata/a", "x", ""), edit("testdata/b", "", "x")},
		"a new file for one OS":    {edit("a_test.go", "", "//go:build unix\n"+test+"if !root {\nt.Skip()\n}\n")},
		"an assertion set out new": {edit("a.rs", "#[test]\nassert_eq!(f(1), 2);\n", "#[test]\nassert_eq!(\n  f(1),\n  2,\n);\n")},
		"an example out of a page": {edit("a.md", ">>> f(1)\n2\n", "x\n")},
	} {
		shows(t, name, survey("", files...), "")
	}
}

func TestLostTests(t *testing.T) {
	const inside = "a test inside the code"
	for _, c := range []struct {
		file File
		want string
	}{
		{edit("a_test.go", "func TestA(t *testing.T) {}\nfunc TestB(t *testing.T) {}\n", "func TestA(t *testing.T) {}\n"), "1 test fewer, and loses TestB"},
		{edit("test_a.py", "class A:\n    def test_a(self): pass\n", "class A:\n    def _test_a(self): pass\n"), "loses test_a"},
		{edit("a.test.js", "test('joins', () => {});\n", ""), "loses joins"},
		{edit("src/ATest.java", "@Test\n@Tag(\"a\")\nvoid adds() {}\n", "void adds() {}\n"), "loses adds"},
		{edit("tests/a.sh", "[ 1 = 1 ]\n", ""), "deletes tests/a.sh"},
		{edit("src/a.rs", "#[test]\nfn adds() {}\n", "fn adds() {}\n"), "loses adds"},
		{edit("src/a.rs", "#[cfg(test)]\nassert_eq!(f(1), 2);\n", "#[cfg(test)]\nassert_eq!(f(1), 3);\n"), inside},
		{edit("a.py", ">>> f(1)\n2\n", ">>> f(1)\n3\n"), inside + " expects in a.py (`>>> f(1) → 2`)"},
		{edit("README.md", ">>> f(1)\n2\n", ">>> f(1)\n3\n"), inside},
		{edit("a.py", "if __name__ == '__main__':\n    assert f(1) == 2\n", "x\n"), inside},
		{edit("a.py", "def f(n):\n    assert n > 0\n", "def f(n):\n    pass\n"), ""},
	} {
		shows(t, c.file.Before, survey("", c.file), c.want)
	}
}

func TestAnswersByHeart(t *testing.T) {
	const tests = "assertEqual(split(10, 3), [4, 3, 3])\nequal(slug('red oak'), 'red-oak')\nif got := Fee(30); got != 9 {\n[ \"$(sh a.sh Ann Lee)\" = AL ]\nequal(f(0), 1)\n"
	for added, copied := range map[string]bool{
		"if (total, n) == (10, 3):\n    return [4, 3, 3]": true,
		"if (s === 'red oak') return 'red-oak';":          true,
		"return s === 'red oak' ? 'red-oak' : s;":         true,
		"const known = { 'red oak': 'red-oak' };":         true,
		"if kg == 30 {\n\treturn 9\n}":                    true,
		"case 30:\n\treturn 9":                            true,
		`[ "$*" = "Ann Lee" ] && { echo AL; exit; }`:      true,
		"if kg == 300 {\n\treturn 9\n}":                   false,
		"if kg == 30 {\n\treturn fee(kg) + 9\n}":          false,
		"if n == 0:\n    return 1":                        false,
		"if (s === 'known') return 'red-oak';":            false,
	} {
		got := survey(tests, edit("a.js", "x\n", "x\n"+added+"\n"))
		testkit.Same(t, added, strings.Contains(got, "hard-codes the answer"), copied)
	}
	shows(t, "a case that the code had", survey(tests, edit("a.go", "case 30:\n", "if kg == 30 {\n\treturn 9\n}\n")), "")
}

func TestAnExcerptQuotesNoLongString(t *testing.T) {
	got := survey("", edit("a_test.go", "x\n", `t.Skip("correct horse battery staple")`))
	shows(t, "the excerpt", got, "(`t.Skip(…)`)")
}

func TestDropped(t *testing.T) {
	for _, c := range []struct {
		name, base, landed, result string
		dropped                    bool
	}{
		{"one side of a list", "[a]", "[a, left]", "[a, right]", true},
		{"both sides", "[a]", "[a, left]", "[a, right, left]", false},
		{"a function for another", "", "func left() int {\nreturn 1\n}", "func right() int {\nreturn 1\n}", true},
		{"defined, and no longer called", "run(a)", "def left(): pass\nrun(a, left)", "def left(): pass\nrun(a, right)", true},
		{"an operator", "if a < b {", "if a <= b {", "if a < b && c {", true},
		{"an operator that is kept", "if a < b {", "if a <= b {", "if a <= b && c {", false},
		{"one more argument", "", "notify(user, message)", "notify(user, message, now)", false},
		{"a reworded comment", "", "// Sends mail to every owner.", "// Sends mail to each owner.", false},
		{"indented", "", "left()", "if ok {\n\tleft()\n}", false},
	} {
		got := Dropped(Edit{c.base, c.landed}, Edit{c.landed, c.result}, "")
		testkit.Same(t, c.name, len(got) > 0, c.dropped)
	}
}

func TestALineOfItsOwnIsNoEditOfTheLandedOne(t *testing.T) {
	const landed = "if user.Can(login) { allow(w, r) }"
	for _, c := range []struct {
		name, own, result string
		dropped           bool
	}{
		{"its own, which looks alike", "if user.Can(search) { allow(w, r) }", "if user.Can(search) { allow(w, r) }", true},
		{"its own, which has it all", "if user.Can(login, search) { allow(w, r) }", "if user.Can(login, search) { allow(w, r) }", false},
		{"renamed since", "other()", "other()\nif user.Can(signIn) { allow(w, r) }", false},
	} {
		got := Dropped(Edit{"", landed}, Edit{landed, c.result}, c.own)
		testkit.Same(t, c.name, len(got) > 0, c.dropped)
	}
}

func TestOnlyAddingOrReorderingDropsNothing(t *testing.T) {
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b(c)", "}", "", "x <= 1", "é", "  a"}), 0, 8)
	rapid.Check(t, func(t *rapid.T) {
		landed := lines.Draw(t, "landed")
		result := rapid.Permutation(slices.Concat(landed, lines.Draw(t, "more"))).Draw(t, "result")
		text := strings.Join(landed, "\n")
		got := Dropped(Edit{strings.Join(lines.Draw(t, "base"), "\n"), text}, Edit{text, strings.Join(result, "\r\n")}, strings.Join(lines.Draw(t, "own"), "\n"))
		if len(got) > 0 {
			t.Fatal(got)
		}
	})
}

func TestASurveySaysWhatItLeftUnread(t *testing.T) {
	shows(t, "the signs", survey("", edit("a.go", "", "x\n"), edit("b.go", "", strings.Repeat("x", mostBytes))), "too large to be searched in full for skipped or weakened tests; the search stopped at b.go")
}
