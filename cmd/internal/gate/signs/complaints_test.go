package signs

import (
	"slices"
	"testing"
)

func TestAChangeTouchesTheTestsWhoseTextItChanges(t *testing.T) {
	const goBefore = "func TestA(t *testing.T) {\n\tone()\n}\n\nfunc TestB(t *testing.T) {\n\ttwo()\n\tthree()\n}\n\nfunc help() {\n}\n"
	for _, c := range []struct {
		before, after string
		want          []string
	}{
		{"", goBefore, []string{"TestA", "TestB"}},
		{goBefore, "func TestA(t *testing.T) {\r\n\tone()\r\n}\r\nfunc TestB(t *testing.T) {\r\n\ttwo()\r\n}\r\n", []string{"TestB"}},
		{goBefore, goBefore + "func more() {\n\tone()\n}\n", nil},
		{goBefore, "", nil},
		{"def test_a(\n    x,\n):\n    assert 1\n", "def test_a(\n    x,\n):\n    assert 2\n", []string{"test_a"}},
		{"describe('x', () => {\n  it('adds', () => {\n    a()\n  })\n})\n", "describe('x', () => {\n  it('adds', () => {\n    a()\n  })\n  it('takes away', () => {})\n})\n", []string{"takes away"}},
		{"fn fee() {}\n", "fn fee() { 1 }\n#[test]\nfn heavy() {\n    fee();\n}\n", []string{"heavy"}},
	} {
		if got := TouchedTests(c.before, c.after); !slices.Equal(got, c.want) {
			t.Errorf("from %q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestOutputComplainsOnlyOfWhatFailed(t *testing.T) {
	for _, c := range []struct {
		runner, output       string
		tests, innocentTests []string
		files, innocentFiles []string
	}{
		{
			runner: "go",
			output: "=== RUN   TestLight\n    light_test.go:5: fine\n--- PASS: TestLight (0.00s)\n=== RUN   TestHeavy\n=== RUN   TestHeavy/ten\n" +
				"    heavy_test.go:7: 4\n--- FAIL: TestHeavy (0.00s)\n    --- FAIL: TestHeavy/ten (0.00s)\nFAIL\nFAIL\tship\t0.002s\nok  \tship/tax\t0.1s\n",
			tests: []string{"TestHeavy"}, innocentTests: []string{"TestLight", "TestHeav"},
			files: []string{"ship/heavy_test.go"}, innocentFiles: []string{"ship/light_test.go", "ship/y_test.go"},
		},
		{
			runner: "go, hanging",
			output: "panic: test timed out after 1s\n\trunning tests:\n\t\tTestSlow (1s)\nship.TestSlow(0xc0)\n\t/tmp/land/ship/slow_test.go:9 +0x1d\n",
			tests:  []string{"TestSlow"}, files: []string{"ship/slow_test.go"}, innocentFiles: []string{"tax/slow_test.go"},
		},
		{
			runner: "pytest",
			output: "tests/test_fee.py ..s.   [ 50%]\ntests/test_tax.py::test_tax PASSED [ 70%]\ntests/test_bill.py .F [100%]\n" +
				"=== warnings summary ===\ntests/test_old.py::test_old\n=== short test summary info ===\n" +
				"tests/test_cov.py   10   0   100%\nFAILED tests/test_bill.py::test_rest[3] - assert 3 == 4\n",
			tests: []string{"test_rest"}, innocentTests: []string{"test_tax", "test_old"},
			files: []string{"tests/test_bill.py"}, innocentFiles: []string{"tests/test_fee.py", "tests/test_tax.py", "tests/test_old.py", "tests/test_cov.py"},
		},
		{
			runner: "jest",
			output: "PASS src/a.test.js\nFAIL src/b.test.js\n  ✓ reports an ERROR (2 ms)\n  ✕ adds up (3 ms)\n  ● cart › adds up\n    it never works here\n",
			tests:  []string{"adds up"}, innocentTests: []string{"reports an ERROR", "adds", "works"},
			files: []string{"src/b.test.js"}, innocentFiles: []string{"src/a.test.js", "lib/b.test.js"},
		},
		{
			runner: "mocha on Windows",
			output: "  ✔ parses\r\n  1 failing\r\n  1) cookie\r\n       joins two:\r\n      at Context.<anonymous> (test\\join.js:4:9)\r\n",
			tests:  []string{"joins two"}, innocentTests: []string{"parses"}, files: []string{"test/join.js"},
		},
		{
			runner: "cargo",
			output: "test fee::light ... ok\ntest fee::heavy ... FAILED\n",
			tests:  []string{"heavy"}, innocentTests: []string{"light", "fee"},
		},
		{
			runner: "a shell",
			output: "+ sh tests/a.sh\nRunning tests/b.sh\ntests/c.sh: ok\nbad input\nFAIL ./tests/with space.sh\n",
			files:  []string{"tests/with space.sh"}, innocentFiles: []string{"tests/a.sh", "tests/b.sh", "tests/c.sh", "testdata/input"},
		},
	} {
		failures := FailuresIn(c.output)
		for _, name := range slices.Concat(c.tests, c.innocentTests) {
			if got := failures.NameTest(TestFile{Path: slices.Concat(c.files, []string{"fee.rs"})[0]}, name); got != slices.Contains(c.tests, name) {
				t.Errorf("%s: the test %q is named: %v, in %v", c.runner, name, got, failures)
			}
		}
		for _, file := range slices.Concat(c.files, c.innocentFiles) {
			if got := failures.NameFile(TestFile{Path: file}); got != slices.Contains(c.files, file) {
				t.Errorf("%s: the file %q is named: %v, in %v", c.runner, file, got, failures)
			}
		}
	}
}
