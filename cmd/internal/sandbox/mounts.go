package sandbox

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// A mount is bubblewrap's arguments for what is at a path.
type mount struct {
	path string
	args []string
}

// mounts are a sandbox's. A deeper one wins over one above it, and of two at one path the later.
type mounts []mount

func (m *mounts) readOnly(paths ...string) { m.bind("--ro-bind-try", paths) }

func (m *mounts) writable(paths ...string) { m.bind("--bind-try", paths) }

// keepClosed makes read-only those of paths, which have no links in them, that a folder above has
// opened. The others get no mount, since each takes time and a clone may have hundreds of worktrees.
func (m *mounts) keepClosed(paths ...string) {
	for _, path := range paths {
		above := m.over(path)
		isOpen := slices.Contains([]string{"--bind-try", "--dev-bind-try"}, above.args[0])
		if isOpen && above.path != path {
			m.readOnly(path)
		}
	}
}

// over returns the mount that decides what is at a path.
func (m mounts) over(path string) mount {
	found := mount{"/", []string{"--ro-bind", "/", "/"}}
	for _, each := range m {
		if Within(each.path, path) && Within(found.path, each.path) {
			found = each
		}
	}
	return found
}

// bind passes over a path that is absent, also if it goes before bubblewrap gets to it.
func (m *mounts) bind(flag string, paths []string) {
	for _, path := range paths {
		found, err := filepath.EvalSymlinks(path)
		if err != nil || !filepath.IsAbs(path) {
			continue
		}
		how := flag
		if flag == "--bind-try" && Within("/dev", found) {
			how = "--dev-bind-try"
		}
		*m = append(*m, mount{found, []string{how, found, found}})
	}
}

func (m mounts) args() (args []string) {
	depth := func(path string) int { return strings.Count(strings.TrimSuffix(path, "/"), "/") }
	ordered := slices.Clone(m)
	slices.SortStableFunc(ordered, func(a, b mount) int { return cmp.Compare(depth(a.path), depth(b.path)) })
	for _, each := range ordered {
		args = append(args, each.args...)
	}
	return args
}

// Within reports whether a path is a folder, or lies below it.
func Within(folder, path string) bool {
	below, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(below)
}
