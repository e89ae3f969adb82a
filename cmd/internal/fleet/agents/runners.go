package agents

import (
	"slices"
	"strings"
)

// runners run whatever program, package or script follows them, so a rule has to name that too.
const runners = "npx, pnpx, bunx, uvx, npm exec, npm x, npm run, npm run-script, pnpm dlx, pnpm exec, pnpm run, yarn dlx, yarn exec, yarn run, yarn node, " +
	"bun x, bun run, bun exec, deno run, deno eval, deno task, uv run, poetry run, pipenv run, pdm run, hatch run, pixi run, conda run, bundle exec, " +
	"composer exec, composer run, go run, go tool, mix run, dart run, git bisect, git submodule, git lfs, " +
	"sh, bash, zsh, dash, ksh, fish, csh, tcsh, pwsh, powershell, cmd, osascript, " +
	"python, py, pypy, ipython, node, nodejs, tsx, ts-node, ruby, perl, php, lua, rscript, julia, java, elixir, tclsh"

// runnerFlags may stand between a runner and what it runs. Others, such as -c, may bring code of their own.
var runnerFlags = []string{"-y", "--yes", "--no-install", "-m", "--"}

// unwrap splits a call into a runner's words and what that runs. runner is nil if
// the call has none, and inner if what it runs has no plain name.
func (c call) unwrap() (runner []string, inner *call) {
	n := min(len(strings.Fields(c.start(runners))), len(c.words))
	if n == 0 {
		return nil, nil
	}
	for n < len(c.words) && slices.Contains(runnerFlags, c.words[n]) {
		n++
	}
	if n == len(c.words) || !operand().MatchString(c.words[n]) {
		return c.words[:n], nil
	}
	return c.words[:n], &call{words: c.words[n:]}
}
