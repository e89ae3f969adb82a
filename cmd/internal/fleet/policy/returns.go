package policy

import (
	"strings"

	"pullwork/selection"
)

// decided takes in what a landing did with an item, and reports whether that was its last chance.
func (t *tally) decided(e Decided) (givenUp bool) {
	item := t.items[e.ID]
	if item == nil || item.outcome != Finished {
		return false
	}
	if e.Returned == "" {
		item.why = ""
		return false
	}
	return t.cameBack(item, e.Returned, e.Onto, "it could not land: "+e.Message)
}

// withheld takes in that the terms kept a pass from an item that is ready, and reports whether
// the item has failed by that. reason is empty if it was not returned.
func (t *tally) withheld(id string, reason selection.ReturnReason, target string) (givenUp bool) {
	item := t.items[id]
	if item == nil || item.running {
		return false
	}
	var why string
	switch {
	case item.outcome == Asked || item.outcome == Blocked:
		why = "it kept stopping for questions or blockers"
	case item.outcome != Finished:
		return false // its attempt has failed
	case reason == "":
		why = "its page was opened again after it was finished"
	default:
		why = "it was returned (" + strings.ReplaceAll(string(reason), "_", " ") + ")"
	}
	return t.cameBack(item, reason, target, why)
}

// cameBack takes in that an item is ready again, with the target at a commit. It reports
// whether the item has had its last chance, and does so once however often it is told.
func (t *tally) cameBack(item *tries, reason selection.ReturnReason, target, why string) (givenUp bool) {
	if item.backForGood {
		return false
	}
	item.why = ""
	startIsFree := usesNoAttempt(reason, item.target != target) && !t.wornOut(item)
	if !t.spent(item) || startIsFree {
		return false
	}
	item.why = why
	item.backForGood = true
	return true
}
