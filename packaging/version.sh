#!/bin/sh
# Prints the version that the packages get, in a form that npm, dpkg and rpm all accept.
#
# A commit with a tag such as v1.2.3 is 1.2.3. Any other is a pre-release of the next
# patch, such as 1.2.4-20260131093000.g0123456789ab, so that a later commit is an upgrade.
set -eu

# A copy of the source that is no clone may lie inside another repository.
if [ ! -e .git ]; then
	echo 0.0.0-unknown
	exit
fi

# latest prints the highest version among the tags that `git tag` lists for these options.
latest() {
	git tag --list --sort=version:refname "$@" | grep -E '^v[0-9]+\.[0-9]+\.[0-9]+$' | tail -n 1 | cut -c 2-
}

dirty=
git diff --quiet HEAD -- || dirty=.dirty

exact=$(latest --points-at HEAD)
if [ -n "$exact" ] && [ -z "$dirty" ]; then
	echo "$exact"
	exit
fi

last=$(latest --merged HEAD)
next=0.0.0
if [ -n "$last" ]; then
	next=${last%.*}.$((${last##*.} + 1))
fi
commit=$(TZ=UTC git log -1 --no-show-signature --abbrev=12 --date=format-local:%Y%m%d%H%M%S --format=%cd.g%h)
echo "$next-$commit$dirty"
