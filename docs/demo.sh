#!/bin/sh
# Shows git pull-work, which must be on PATH, in scratch repositories made from
# the board and the plan in example/. `make demo` runs it.
#
# usage: demo.sh [FOLDER]    with FOLDER, which must not exist, the result is kept
set -eu

example=$(cd "$(dirname "$0")/example" && pwd)
if [ $# -gt 0 ]; then
	mkdir -- "$1"
	scratch=$(cd -- "$1" && pwd -P)
else
	scratch=$(cd "$(mktemp -d)" && pwd -P)
	trap 'rm -rf "$scratch"' EXIT
	trap 'exit 130' INT TERM
fi

# Neither your git settings nor an agent that runs this may change the story.
# shellcheck disable=SC2046
unset $(git rev-parse --local-env-vars) KIWI_ACTOR FLOW_AGENTS_ACTOR CLAUDE_CODE_SESSION_ID CODEX_THREAD_ID OPENCODE_SESSION_ID
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1

say() { printf '\n# %s\n' "$*"; }

# at TIME sets the clock of the tool and of git's commits.
at() {
	export KIWI_NOW="2026-10-19T$1:00Z"
	export GIT_AUTHOR_DATE="$KIWI_NOW" GIT_COMMITTER_DATE="$KIWI_NOW" TZ=UTC
}

show() {
	printf '\n$'
	for word; do
		case $word in *' '*) printf " '%s'" "$word" ;; *) printf ' %s' "$word" ;; esac
	done
	echo
	"$@"
}

refused() {
	if show "$@" 2>&1; then
		echo "demo: that should have been refused" >&2
		exit 1
	fi
}

# field NAME reads the first string of that name from JSON.
field() { tr ',{' '[\n*]' | sed -n "s/^ *\"$1\": *\"\([^\"]*\)\".*/\1/p" | head -n 1; }

at 08:00
git init -q -b main "$scratch/shop"
cd "$scratch/shop"
git config user.name Owner
git config user.email owner@example.com
cp -R "$example/tasks" .
for file in auth/users.go auth/log.go api/server.go billing/invoice.go web/page.go; do
	mkdir -p "${file%/*}"
	echo "package ${file%/*}" >"$file"
done
git add -A
git commit -qm 'Start the shop'

say 'A backlog is a folder of markdown pages.'
show git pull-work init
git add -A
git commit -qm 'Set up git pull-work'
git pull-work replan add-sso scim audit-log rate-limits invoice-pdf dark-mode >/dev/null
git commit -qam 'Plan v2'

say 'After the planning, someone rewrites auth/log.go, which the plan for audit-log relies on.'
at 08:30
echo '// The log is JSON now.' >>auth/log.go
git commit -qam 'Log in JSON'
show git pull-work list

say 'Three agents ask for work at the same instant. Each gets its own item and worktree.'
at 09:00
agents=
for n in 1 2 3; do
	show git pull-work --worktree --actor "agent:builder-$n" >"$scratch/builder-$n.log" 2>&1 &
	agents="$agents $!"
done
failed=
for agent in $agents; do wait "$agent" || failed=yes; done
cat "$scratch"/builder-?.log
rm "$scratch"/builder-?.log
[ -z "$failed" ]
show git pull-work claims

say 'Nobody got audit-log, though it has priority 1: its plan is stale.'
show git pull-work drift audit-log

say 'With the hooks installed, a commit to a page that someone else holds is refused.'
show git pull-work hooks install
echo 'Count per user instead.' >>tasks/rate-limits.md
refused git commit -qam 'Reword rate-limits'
git checkout -q -- tasks/rate-limits.md

say 'The agent that has add-sso commits half of it, and dies. The other two renew their leases.'
holder=$(git pull-work show add-sso --json | field claimed_by)
worktree=$(git pull-work show add-sso --json | field worktree)
echo 'package auth' >"$worktree/auth/sso.go"
git -C "$worktree" add auth/sso.go
git -C "$worktree" commit -qm 'Start on OIDC'
at 09:20
for n in 1 2 3; do
	[ "agent:builder-$n" = "$holder" ] || git pull-work renew --actor "agent:builder-$n" >/dev/null
done

say 'Its lease lapses. A new agent takes the item over, with the branch that was left.'
at 09:35
show git pull-work next add-sso --reclaim --actor agent:builder-4
cd "$worktree"
show git log --oneline -2

say 'It finishes. Once that is merged, scim is no longer blocked.'
show git pull-work "done"
git commit -qam 'Sign in with OIDC'
branch=$(git branch --show-current)
cd "$scratch/shop"
show git merge -q --no-ff --no-edit "$branch"
show git pull-work list

say 'Now a night with nobody watching. Another project has a plan with a chain of three items.'
cp -R "$example/site" "$scratch/site"
cd "$scratch/site"
git init -q -b main
git config user.name Owner
git config user.email owner@example.com
git add -A
git commit -qm 'Start the site'
git pull-work init >/dev/null
echo 'check: sh test.sh' >>.kiwi/config.yaml
show git pull-work import site.md
git add -A
git commit -qm 'Plan the site'

say 'Three scripted agents take it. A conflict, a failed check and a rewritten test are sent back, and one agent asks a question.'
night() { show git pull-work run --jobs 3 --land -- ./agent.sh 2>&1; }
night

say 'In the morning you answer, and take back the change that deserved a look. Then the rest lands.'
show git pull-work answer site-publish 'Use example.com'
show git pull-work undo site-add-a-logo --feedback 'Keep the name in the header.' 2>&1
night
show git --no-pager log --oneline --first-parent

if [ $# -gt 0 ]; then
	say "Kept in $scratch. Set KIWI_NOW=$KIWI_NOW in its shop to see the leases live."
fi
