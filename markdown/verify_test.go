package markdown

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestVerifyIsRead(t *testing.T) {
	d := dialect(t, "native")
	for lines, want := range map[string][]string{
		"verify: make a,b":                      {"make a,b"},
		"verify: make test # quick":             {"make test"},
		`verify: "grep -c ' #7', x"`:            {"grep -c ' #7', x"},
		`verify: [make, "a, b"]`:                {"make", "a, b"},
		"verify:\n  - make a, b\n  - 'x: y'":    {"make a, b", "x: y"},
		"verify: |\n  cd a\n  make":             {"cd a\nmake\n"},
		"verify: [false]":                       {"false"},
		"verify: a\nVerify: b":                  {"a", "b"},
		"verify:":                               nil,
		"verify: true":                          nil,
		`verify: "False"`:                       nil,
		"verify: no":                            nil,
		"verify: 2":                             nil,
		"verify: 2025-01-02T03:04:05Z":          nil,
		"verify:\n  by: ann\n  with: make":      nil,
		"verify:\n  - run: make\n  - run: lint": nil,
		"verify:\n  - grep -q \"a: b\" c\n  - [ -f d ]\n  - 'e: f'\n  - ! g": {`grep -q "a: b" c`, "[ -f d ]", "e: f", "! g"},
		"verify:\n  - {run: make}":           nil,
		"verify:\n  - |\n    cd a\n    make": {"cd a\nmake\n"},
		"verify: {run: make}":                nil,
	} {
		if got := parse(t, d, "tasks/a.md", matter(lines)).Verify; !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", lines, got, want)
		}
		if got := d.VerifyIn([]byte(matter(lines + "\npriority: soonish"))); !slices.Equal(got, want) {
			t.Errorf("%q in a damaged page: got %q, want %q", lines, got, want)
		}
	}
}

func TestVerifyFlagStaysAField(t *testing.T) {
	equal(t, parse(t, dialect(t, "native"), "tasks/a.md", matter("verify: true")).Other, []Field{{"verify", []string{"true"}}})
}

func someCommands() *rapid.Generator[[]string] {
	piece := rapid.SampledFrom([]string{
		"make", "true", "no", "null", "7", " ", ",", " #", "'", `"`, `\`, "\n", "\r", "\t", ": ", "- ", "[", "]", "{", "}", "|", ">", "&x", "*x", "!!",
		"-->", "---", "[[old]]", "[a](old.md)", "é", "\u00a0", "\u2028", "<!--", "```", "<<<<<<< ",
	})
	command := rapid.Map(rapid.SliceOfN(piece, 1, 6), func(pieces []string) string { return strings.Join(pieces, "") })
	return rapid.SliceOfNDistinct(command.Filter(func(c string) bool { return strings.TrimSpace(c) != "" }), 1, 3, rapid.ID)
}

func TestVerifyRoundTrips(t *testing.T) {
	dialects := allDialects(t)
	rapid.Check(t, func(t *rapid.T) {
		d := rapid.SampledFrom(dialects).Draw(t, "dialect")
		check := func(path string, data []byte, err error, want []string) {
			if err != nil {
				t.Fatal(err)
			}
			item, err := d.Parse(path, data)
			if err != nil || !slices.Equal(item.Verify, want) {
				t.Fatalf("got %q, %v, want %q in\n%s", item.Verify, err, want, data)
			}
		}
		first := someCommands().Draw(t, "first")
		path, page, err := d.NewPage(Draft{Title: "One", Fields: []Change{{"verify", first}}}, nil, nothingTaken)
		check(path, page, err, first)

		second := someCommands().Draw(t, "second")
		old := rapid.SampledFrom([]string{"", "verify: x\n", "verify: 'x'\n", "verify: true\n", "verify:\n  - x\n", "verify:\n  - 'x'\n", "verify:\n  by: ann\n"}).Draw(t, "old")
		other, err := d.Set(path, []byte(matter(old+"id: 9\nstatus: todo\ntitle: Two\ntype: task")), Change{"verify", second})
		check(path, other, err, second)

		moved := retargeted(t, d, path, string(page), map[string]string{"old": "new", "old.md": "new.md"})
		merged, err := d.Merge(moved, retargeted(t, d, path, string(other), nil))
		check(path, merged, err, append(first, slices.DeleteFunc(second, func(c string) bool { return slices.Contains(first, c) })...))

		cleared, err := d.Set(path, merged, Change{Key: "verify"})
		check(path, cleared, err, nil)
	})
}
