package gitstore

import "path/filepath"

// Inputs returns the files, and the folders with all below them, whose change
// can change the target, the current branch or the leases. Any may be absent.
// Reading changes none of them.
func (r *Repo) Inputs() (files, folders []string) {
	common := func(names ...string) string { return filepath.Join(append([]string{r.CommonDir}, names...)...) }
	journal, _ := r.State().Journal().Files()
	files = []string{
		filepath.Join(r.gitDir, "HEAD"), common("HEAD"), common("packed-refs"), common("config"), common("info", "exclude"),
		journal,
	}
	folders = []string{
		common("refs", "heads"), common("refs", "remotes"), common("reftable"), filepath.Join(r.gitDir, "reftable"), r.Leases().Dir(),
	}
	return files, folders
}
