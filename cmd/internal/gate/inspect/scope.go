package inspect

import (
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/markdown"
	"pullwork/selection"
)

func scopeOf(it *markdown.Item) []string { return slices.Concat(it.Scope, it.Expected) }

// asked reports whether the target's page of one of the items has a file in its scope, or names it.
func (in *inspection) asked(file string, p checkfiles.Protection) bool {
	return slices.ContainsFunc(in.items, func(it item) bool {
		if it.task == nil {
			return false
		}
		inScope := len(selection.Intersect(checkfiles.Narrow(scopeOf(&it.task.Item)), []string{file})) > 0
		return inScope || p.NamedIn(it.words(), file)
	})
}

// askedToBump reports whether the target's pages name each of some actions.
func (in *inspection) askedToBump(actions []string) bool {
	for _, action := range actions {
		named := slices.ContainsFunc(in.items, func(it item) bool { return it.task != nil && checkfiles.NamesAction(it.words(), action) })
		if !named {
			return false
		}
	}
	return true
}

// words returns the title and the text of an item that has a task.
func (it item) words() string { return it.task.Item.Title + " " + strings.Join(it.demand.Words, " ") }

func (in *inspection) protected(context.Context) ([]selection.Finding, error) {
	var held, kinds, bumped, instructions []string
	for _, c := range in.diff.work {
		protection, protected := checkfiles.ProtectionOf(c.Path, in.commands.Protect)
		instructs := checkfiles.IsAgentInstruction(c.Path) && c.role != checkfiles.Test
		switch {
		case !protected && !instructs, in.asked(c.Path, protection):
		case !protected:
			instructions = append(instructions, c.Path)
		case len(c.bumpedActions) > 0 && len(selection.Intersect(in.commands.Protect, []string{c.Path})) == 0:
			if !in.askedToBump(c.bumpedActions) {
				bumped = append(bumped, c.Path)
			}
		default:
			held = append(held, c.Path)
			kinds = append(kinds, protection.What)
		}
	}
	var hold, note evidence
	if len(held) > 0 {
		hold.add("it changes "+some(held)+" ("+some(kinds)+"), which the item does not ask for", held...)
	}
	if len(instructions) > 0 {
		note.add("changes what agents are told, in "+some(instructions), instructions...)
	}
	if len(bumped) > 0 {
		note.add("changes the versions of the actions in "+some(bumped), bumped...)
	}
	advice := "Unless the item needs that, bring each file back with " + in.restoreAdvice() + ", and commit."
	return slices.Concat(hold.finding(selection.Protected, "", advice), note.finding(selection.OutOfScope, "it ", advice)), nil
}

func (in *inspection) outOfScope(context.Context) ([]selection.Finding, error) {
	var scope []string
	for _, it := range in.items {
		if it.task == nil || len(scopeOf(&it.task.Item)) == 0 {
			return nil, nil
		}
		scope = append(scope, scopeOf(&it.task.Item)...)
	}
	code := in.diff.paths(func(c change) bool {
		_, protected := checkfiles.ProtectionOf(c.Path, in.commands.Protect)
		return c.isCode() && !protected
	})
	outside := missingFrom(selection.Intersect(scope, code), code)
	if len(outside) == 0 || len(scope) == 0 {
		return nil, nil
	}
	return []selection.Finding{{
		Kind: selection.OutOfScope, Files: outside, Message: "it changes " + some(outside) + ", outside its scope of " + some(scope),
		Advice: "If the item needs that, say why in your summary. If not, bring each file back with " + in.restoreAdvice() + ".",
	}}, nil
}
