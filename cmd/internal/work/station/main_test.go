package station_test

import (
	"os"
	"testing"

	"pullwork/cmd/internal/process"
)

// TestMain lets the tests' own program be the guard of a check.
func TestMain(m *testing.M) {
	if status, isGuard := process.Guard(os.Args[1:]); isGuard {
		os.Exit(status)
	}
	os.Exit(m.Run())
}
