#!/usr/bin/env sh
# Starts the program of the npm package that fits this machine.
#
# This is shell and not JavaScript, so that no hook waits for Node to start, and so that
# `exec` gives the program this very process, with its input and its signals. Git brings a
# shell to Windows too. The variables have a prefix because an exported one would reach agents.

pull_work_version='@VERSION@'

# Node may run under emulation on macOS and Windows, and npm then installs the other processor's package.
pull_work_machine=$(uname -sm)
case $pull_work_machine in
"Linux x86_64") pull_work_platforms="linux-x64" ;;
"Linux aarch64" | "Linux arm64") pull_work_platforms="linux-arm64" ;;
"Darwin x86_64") pull_work_platforms="darwin-x64 darwin-arm64" ;;
"Darwin arm64") pull_work_platforms="darwin-arm64 darwin-x64" ;;
*_NT*x86_64) pull_work_platforms="win32-x64 win32-arm64" ;;
*_NT*) pull_work_platforms="win32-arm64 win32-x64" ;;
*)
	echo "error: npm has no build of git-pull-work for $pull_work_machine" >&2
	echo "hint: build it from its source with \`make install\`" >&2
	exit 127
	;;
esac

# Look where Node would: in the node_modules of each folder above this file.
pull_work_folder=$(readlink -f -- "$0")
while [ "$pull_work_folder" != "${pull_work_folder%/*}" ]; do
	pull_work_folder=${pull_work_folder%/*}
	for pull_work_platform in $pull_work_platforms; do
		pull_work_package=$pull_work_folder/node_modules/git-pull-work-$pull_work_platform
		[ -f "$pull_work_package/version" ] || continue
		# An upgrade of this package alone must not go on running the old program.
		read -r pull_work_found <"$pull_work_package/version"
		[ "$pull_work_found" = "$pull_work_version" ] || continue
		case $pull_work_platform in
		win32-*) exec "$pull_work_package/bin/git-pull-work.exe" "$@" ;;
		*) exec "$pull_work_package/bin/git-pull-work" "$@" ;;
		esac
	done
done

pull_work_package=git-pull-work-${pull_work_platforms%% *}
echo "error: git-pull-work cannot start, because version $pull_work_version of the npm package $pull_work_package is not installed" >&2
echo "hint: install git-pull-work again without --omit=optional; if you install from files, name $pull_work_package-$pull_work_version.tgz too" >&2
exit 127
