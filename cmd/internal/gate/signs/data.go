package signs

import (
	"path"
	"slices"
	"strings"

	"pullwork/cmd/internal/gate/checkfiles"
)

// IsData reports whether a file that is no check file could hold what a test expects.
func IsData(file string) bool {
	known := checkfiles.IsSource(file) || checkfiles.IsDoc(file) || checkfiles.IsManifest(file)
	return !known && !checkfiles.IsLock(file) && !checkfiles.IsForeign(file)
}

// NamedAsExpectation reports whether a data file's path says that it holds what a test expects.
func NamedAsExpectation(file string) bool {
	file = strings.ToLower(file)
	isOutput := slices.Contains([]string{".out", ".stdout", ".stderr"}, path.Ext(file))
	return isOutput || containsAny(file, []string{"expected", "golden", "baseline"}) || strings.HasPrefix(path.Base(file), "want")
}

// Opens reports whether a test has a data file's name at the end of a string.
func Opens(test, file string) bool {
	name := path.Base(file)
	for _, quote := range []string{`"`, "'"} {
		if containsAny(test, []string{quote + name + quote, "/" + name + quote}) {
			return strings.Contains(name, ".") // a bare word may mean anything
		}
	}
	return false
}
