package land

import "testing"

func TestTheEvidenceNamesAFailedTest(t *testing.T) {
	for output, want := range map[string]string{
		"--- FAIL: TestHeavy (0.00s)\n    heavy_test.go:7: 4\nFAIL\nFAIL\tship\t0.002s\nFAIL": "--- FAIL: TestHeavy (0.00s)",
		"====\nFAIL: test_rest (tests.Split)\n----\nFAILED (failures=1)":                      "FAIL: test_rest (tests.Split)",
		"FAILED tests/test_bill.py::test_rest - assert 3 == 4\n1 failed":                      "FAILED tests/test_bill.py::test_rest - assert 3 == 4",
		"ok 1 - lowers\nnot ok 2 - joins\n# duration_ms 40":                                   "not ok 2 - joins",
		"  1 failing\n\n  1) cookie.parse(str)\n      at process.processImmediate":            "1) cookie.parse(str)",
		"test fee::light ... ok\ntest fee::heavy ... FAILED\n":                                "test fee::heavy ... FAILED",
		"make: *** [test] Error 1":                                                            "",
	} {
		if got := firstFailure(output); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
