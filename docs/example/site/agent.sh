#!/bin/sh
# Stands in for a coding agent, on the plan in site.md. It makes the mistakes that real ones do.
set -e
case $KIWI_ITEM in
*parse*) echo 'parse pages' >parse.txt ;;
*render*) # It leaves a TODO, until the handoff says that the check failed.
	if grep -q 'check_failed' "$KIWI_PROMPT"; then echo 'render pages'; else echo 'TODO render'; fi >render.txt ;;
*publish*)
	grep -q 'example.com' "$KIWI_PROMPT" || exec git pull-work ask 'Which host do we publish to?'
	echo 'publish to example.com' >publish.txt ;;
*) # The others add a line to one file, and keep both sides of a conflict.
	{ grep -v '^[<=>]\{7\}' NEWS && echo "$KIWI_ITEM"; } | awk '!seen[$0]++' >NEWS.new
	mv NEWS.new NEWS ;;
esac
git pull-work "done" >/dev/null
git add -A
git commit -qm "Finish $KIWI_ITEM"
