package testkit

import "testing"

// DependOnSources is for a test that compiles the module by itself. It keeps go test from reusing the result after a change.
func DependOnSources(t testing.TB) {
	t.Helper()
	check(t, dependOnSources(Root(t)))
}
