package checkfiles

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// actionLine has three groups: what leads up to an action, its name, and the closing quote.
var actionLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^([ \t-]*uses:[ \t]*["']?)([\w./-]+)@[\w.+-]+(["']?)[ \t]*(?:#.*)?\r?$`)
})

// BumpedActions returns the actions whose versions differ in two versions of a workflow, in order.
// It returns none if anything else differs.
func BumpedActions(before, after string) (actions []string) {
	unversioned := func(text string) string { return actionLine().ReplaceAllString(text, "$1$2$3") }
	if unversioned(before) != unversioned(after) {
		return nil
	}
	old := actionLine().FindAllString(before, -1)
	now := actionLine().FindAllStringSubmatch(after, -1)
	if len(old) != len(now) { // an action gained or lost its version
		return nil
	}
	for i, line := range now {
		if line[0] != old[i] {
			actions = append(actions, line[2])
		}
	}
	slices.Sort(actions)
	return slices.Compact(actions)
}

// NamesAction reports whether some text names an action, or the repository that has it.
func NamesAction(text, action string) bool {
	return slices.ContainsFunc(PathsIn(text), func(word string) bool {
		name, _, _ := strings.Cut(word, "@")
		return strings.Contains(name, "/") && strings.HasPrefix(action+"/", name+"/")
	})
}
