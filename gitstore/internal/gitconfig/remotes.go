package gitconfig

import (
	"slices"
	"strings"

	"pullwork/gitstore/internal/refs"
)

// Remotes lists the remotes that are fetched from, origin first.
func (c Config) Remotes() []string {
	var names []string
	for key := range c {
		rest, isRemote := strings.CutPrefix(key, "remote.")
		if name, ok := strings.CutSuffix(rest, ".fetch"); ok && isRemote {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	if i := slices.Index(names, "origin"); i > 0 {
		names = slices.Insert(slices.Delete(names, i, i+1), 0, "origin")
	}
	return names
}

// Upstream returns a branch's ref on a remote, and the ref that tracks it here.
// tracking is "" if the remote's refspecs keep no such copy.
func (c Config) Upstream(remote, branch string) (source, tracking string) {
	source = refs.BranchPrefix + branch
	if merge := c["branch."+branch+".merge"]; len(merge) > 0 && c.Get("branch."+branch+".remote") == remote {
		source = refs.BranchPrefix + strings.TrimPrefix(merge[0], refs.BranchPrefix)
	}
	for _, refspec := range c["remote."+remote+".fetch"] {
		// A mirror's refspec lands on the local branches, which are the user's.
		if to := MapRef(refspec, source); strings.HasPrefix(to, "refs/") && !strings.HasPrefix(to, refs.BranchPrefix) {
			return source, to
		}
	}
	return source, ""
}

// MapRef returns where a fetch refspec stores a remote's ref, or "".
func MapRef(refspec, ref string) string {
	from, to, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
	if from == ref {
		return to
	}
	prefix, suffix, wild := strings.Cut(from, "*")
	rest, hasPrefix := strings.CutPrefix(ref, prefix)
	if middle, hasSuffix := strings.CutSuffix(rest, suffix); wild && hasPrefix && hasSuffix {
		return strings.Replace(to, "*", middle, 1)
	}
	return ""
}
