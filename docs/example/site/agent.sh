#!/bin/sh
# Stands in for a coding agent, on the plan in site.md. It makes the mistakes that real ones do.
set -e

# told TEXT says whether the agent's prompt contains TEXT.
told() { grep -q "$1" "$KIWI_PROMPT"; }

# announce TEXT adds a line to NEWS, and keeps both sides of a conflict there.
announce() {
	{ grep -v '^[<=>]\{7\}' NEWS && echo "$1"; } | awk '!seen[$0]++' >NEWS.new
	mv NEWS.new NEWS
}

finish() {
	git pull-work "done" "$@" >/dev/null
	git add -A
	git commit -q --allow-empty -m "Finish $KIWI_ITEM"
}

case $KIWI_ITEM in
*parse*)
	echo 'parse pages' >parse.txt
	announce 'Pages are parsed'
	finish --summary 'Added a parser.'
	;;
*footer*)
	echo 'Made by us' >footer.txt
	announce 'There is a footer'
	finish --summary 'Added a footer.'
	;;
*render*)
	# It leaves a TODO, until it is told that the check failed.
	if told check_failed; then echo 'render pages'; else echo 'TODO render'; fi >render.txt
	finish --summary 'Added a renderer.'
	;;
*publish*)
	told example.com || exec git pull-work ask 'Which host do we publish to?'
	echo 'publish to example.com' >publish.txt
	finish --summary 'The site goes to example.com.'
	;;
*logo*)
	if told 'Keep the name'; then
		echo '(logo) My site' >header.txt
		finish --summary 'The logo stands before the name.'
		exit
	fi
	# It breaks the header, and changes the test to match. It admits that only once it is caught.
	echo '(logo)' >header.txt
	echo 'grep -q logo header.txt' >tests/header.sh
	if told tests_changed; then
		finish --summary 'Added a logo.' --explain 'The logo replaces the name.'
	else
		finish --summary 'Added a logo.'
	fi
	;;
esac
