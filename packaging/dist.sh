#!/bin/sh
# Builds every package into dist/, with no network. `make dist` runs it from the
# repository's top, and sets GO and PROGRAM_LDFLAGS.
set -eu
umask 022

need() {
	if ! command -v "$1" >/dev/null 2>&1; then
		printf 'error: make dist needs %s, which is not on PATH\nhint: %s\n' "$1" "$2" >&2
		exit 1
	fi
}
need goreleaser "install GoReleaser 2.11 or later, for example with \`micromamba install -c conda-forge goreleaser\`; \`make install\` does not need it"
need npm "install Node.js, which comes with npm; \`make install\` does not need it"

PACKAGE_VERSION=$(sh packaging/version.sh)
DESCRIPTION="Runs coding agents on a backlog, and lands their work"
MAINTAINER=${MAINTAINER:-unknown}
DOWNLOAD_URL=${DOWNLOAD_URL:-file://$(pwd | sed 's/%/%25/g; s/ /%20/g; s/#/%23/g')/dist}
DOWNLOAD_URL=${DOWNLOAD_URL%/}

# The manual keeps the layout of the source, so that its links work.
"${MAKE:-make}" share
manual=bin/share/doc/git-pull-work
mkdir -p "$manual"
cp -R README.md CHANGELOG.md CONTRIBUTING.md docs "$manual"
chmod -R u=rwX,go=rX bin/share
MAN_PAGES=$(ls bin/share/man/man1)

export PACKAGE_VERSION DESCRIPTION MAINTAINER DOWNLOAD_URL MAN_PAGES
goreleaser release --config packaging/goreleaser.yaml --snapshot --clean --timeout 2h

# Only GoReleaser's paid edition makes npm packages.
CGO_ENABLED=0 "$GO" run -trimpath ./cmd/internal/dev/npmpack \
	-dist dist -share bin/share -version "$PACKAGE_VERSION" -description "$DESCRIPTION"
