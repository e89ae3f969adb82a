// Package gitstore is the repository as the tool sees it: its refs, the target branch,
// its worktrees, and the leases that those share.
//
// A [Repo] is one worktree. It answers everyday questions from git's files, and
// runs git when a repository is unusual or the network is involved.
//
// [Leases] keeps one JSON file for each path, changed under one flock and landed by
// rename. Those files are the only truth: they are never cached, and one that cannot
// be trusted is a [*state.Error], never a free path.
//
// The packages below this one each do one job in a repository, such as reading the
// board (pages) or sharing leases with other clones (remote).
package gitstore
