// Package gitenv gives settings to the git commands of another program, through its environment.
package gitenv

import "strconv"

// Count is the variable that says how many settings an environment has.
const Count = "GIT_CONFIG_COUNT"

// A Setting is one value in git's config.
type Setting struct{ Key, Value string }

// Add returns the variables that add some settings to an environment in which [Count] has that value.
func Add(count string, settings ...Setting) []string {
	if len(settings) == 0 {
		return nil
	}
	first, _ := strconv.Atoi(count) // unset is none
	env := []string{Count + "=" + strconv.Itoa(first+len(settings))}
	for at, s := range settings {
		n := strconv.Itoa(first + at)
		env = append(env, "GIT_CONFIG_KEY_"+n+"="+s.Key, "GIT_CONFIG_VALUE_"+n+"="+s.Value)
	}
	return env
}
