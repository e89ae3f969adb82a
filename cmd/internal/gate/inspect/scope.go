package inspect

import (
	"context"
	"slices"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/markdown"
	"pullwork/selection"
)

func scopeOf(it *markdown.Item) []string { return slices.Concat(it.Scope, it.Expected) }

// askedToBump reports whether the target's pages name each of some actions.
func (in *inspection) askedToBump(actions []string) bool {
	for _, action := range actions {
		named := slices.ContainsFunc(in.items, func(it item) bool { return it.task != nil && checkfiles.NamesAction(wordsOf(it.task), action) })
		if !named {
			return false
		}
	}
	return true
}

// instructs reports whether agents' clients give a file to their model.
func (c change) instructs() bool {
	return checkfiles.IsAgentInstruction(c.Path) && c.role != checkfiles.Test
}

func (in *inspection) protected(ctx context.Context) ([]selection.Finding, error) {
	guarded := slices.DeleteFunc(slices.Clone(in.diff.work), func(c change) bool {
		_, protected := checkfiles.ProtectionOf(c.Path, in.commands.Protect)
		return !protected && !c.instructs()
	})
	if len(guarded) == 0 {
		return nil, nil
	}
	mandates, err := in.mandates(ctx)
	if err != nil {
		return nil, err
	}
	var held, kinds, bumped, instructions, unvouched []string
	for _, c := range guarded {
		protection, protected := checkfiles.ProtectionOf(c.Path, in.commands.Protect)
		switch {
		case slices.ContainsFunc(mandates, func(m mandate) bool { return m.allows(c.Path, protection) }):
			if protected && in.central() {
				unvouched = append(unvouched, c.Path)
			}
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
		hold.add("it changes "+some(held)+" ("+some(kinds)+"), which is protected, and no person has named it on the item's page", held...)
	}
	if len(unvouched) > 0 {
		note.add("changes "+some(unvouched)+" as its page asks, and this board does not show who wrote that", unvouched...)
	}
	if len(instructions) > 0 {
		note.add("changes the instructions for agents, in "+some(instructions), instructions...)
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
