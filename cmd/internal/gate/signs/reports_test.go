package signs

import "testing"

func TestARunnersOwnReportSaysWhichTestFailed(t *testing.T) {
	const goOutput = "ok  \tex/b\t0.1s\n--- FAIL: TestNew (0.00s)\n    util_test.go:4: boom\nFAIL\nFAIL\tex/a\t0.1s\nok  \tex/c\t0.1s\nFAIL\n"
	const goEvents = `{"Action":"output","Package":"ex/a","Output":"    util_test.go:4: boom\n"}
{"Action":"output","Package":"ex/a","Output":"--- FAIL: TestNew (0.00s)\n"}
{"Action":"output","Package":"ex/b","Output":"ok  \tex/b\t0.1s\n"}
{"Action":"output","Package":"ex/a","Output":"FAIL\tex/a\t0.1s\n"}
`
	// The innocent file has a test of the same name.
	for _, c := range []struct {
		runner, output, test string
		guilty, innocent     TestFile
	}{
		{"go", goOutput, "TestNew", TestFile{"a/util_test.go", "ex/a"}, TestFile{"b/a/util_test.go", "ex/b/a"}},
		{"go -json", goEvents, "TestNew", TestFile{"a/util_test.go", "ex/a"}, TestFile{"util_test.go", "ex"}},
		{
			"unittest", "test_race (tests.test_b.T.test_race)\nIt works. ... /r/tests/test_b.py:4: DeprecationWarning: old\nok\n\n======\n" +
				"FAIL: test_race (tests.test_a.T.test_race)\n------\n  File \"/r/tests/test_a.py\", line 4, in test_race\n------\nRan 2 tests in 0.001s\n",
			"test_race", TestFile{Path: "tests/test_a.py"}, TestFile{Path: "tests/test_b.py"},
		},
		{
			"pytest", "rerun tests/test_b.py\n=== short test summary info ===\nFAILED tests/test_a.py::test_race - assert 0\nsee tests/test_b.py\n",
			"test_race", TestFile{Path: "tests/test_a.py"}, TestFile{Path: "tests/test_b.py"},
		},
		{
			"TAP", "./run test/a.js test/b.js\nnot ok 1 - races\n  ---\n  location: '/r/test/a.js:1:2'\n  ...\n# test/b.js\nok 2 - races\n1..2\n",
			"races", TestFile{Path: "test/a.js"}, TestFile{Path: "test/b.js"},
		},
		{
			"node", "./run test/a.js test/b.js\n✖ races (1ms)\nℹ fail 1\n\n✖ failing tests:\n\ntest at test/a.js:1:2\n✖ races (1.2ms)\n",
			"races", TestFile{Path: "test/a.js"}, TestFile{Path: "test/b.js"},
		},
		{
			"jest", "FAIL a.test.js\n  ● races\nPASS b.test.js\n  console.log\n    at b.test.js:3\nTest Suites: 1 failed\n",
			"races", TestFile{Path: "a.test.js"}, TestFile{Path: "b.test.js"},
		},
		{
			"mocha", "warning in test/b.js\n  ✔ races\n  1 passing\n  1 failing\n  1) races:\n   at Context (test/a.js:4:9)\n",
			"races", TestFile{Path: "test/a.js"}, TestFile{Path: "test/b.js"},
		},
	} {
		failures := FailuresIn(c.output)
		if !failures.NameTest(c.guilty, c.test) || !failures.NameFile(c.guilty) {
			t.Errorf("%s: %s is not named in %v", c.runner, c.guilty.Path, failures)
		}
		if failures.NameTest(c.innocent, c.test) || failures.NameFile(c.innocent) {
			t.Errorf("%s: %s is named in %v", c.runner, c.innocent.Path, failures)
		}
	}
}

func TestAHomeMadeComplaintCounts(t *testing.T) {
	file := TestFile{Path: "tests/foo_test.sh"}
	for output, want := range map[string]bool{
		"tests/foo_test.sh failed\n": true,
		"FAIL test_foo\n":            true,
		"FAIL\ttests/foo_test.sh\n":  true,
		"foo_test.sh":                true,
		"ok  \tex/a\t0.1s\nRan 2 tests in 0.1s\nOK\ntests/foo_test.sh failed\n": true,
		"bats tests/foo_test.sh\nthe database is down\n":                        false,
	} {
		failures := FailuresIn(output)
		if got := failures.NameFile(file) || failures.NameTest(file, "test_foo"); got != want {
			t.Errorf("%q: got %v", output, got)
		}
	}
}

func TestCargoNamesATestThatPanickedInAnotherFile(t *testing.T) {
	failures := FailuresIn("warning: unused\n --> tests/tax.rs:1:1\ntest heavy ... FAILED\n\nfailures:\n\n---- heavy stdout ----\n" +
		"thread 'heavy' panicked at src/lib.rs:3:5:\n\nfailures:\n    heavy\n\ntest result: FAILED. 0 passed\n")
	if !failures.NameTest(TestFile{Path: "tests/fee.rs"}, "heavy") || failures.NameFile(TestFile{Path: "tests/tax.rs"}) {
		t.Errorf("got %v", failures)
	}
}
