package plan

import (
	"pullwork/selection"
)

// An Aside is a reason that no fleet is to take a task. Nothing waits on such a task by its place.
type Aside string

// The reasons.
const (
	Optional  Aside = "marked as optional"
	ForPerson Aside = "a step for a person"
	ForLater  Aside = "for later"
	InNoPhase Aside = "in no phase of the plan"
)

var (
	optionalMark = Pattern(`(?i)^\W*optionally\b|^[^\pL]*(?:optional(?: tasks| extras| enhancements| features| improvements)?|stretch(?: goals?)?|nice[ -]to[ -]haves?)[*_]*(?:[:\])]|\s[-–—]\s|[^\pL]*$)|` +
		`[\[(](?:optional|stretch(?: goal)?|nice[ -]to[ -]have)(?:\s*[,/:–—-][^\])]*)?[\])][*_.]*$|` +
		`(?:,|\s[-–—]) optional\)$|[(（](?:可选|任意|선택|opcional|optionnel|opcjonalnie|опционально)[)）]`)
	// personMark is a tag, or a title that asks for a test by hand.
	personMark = Pattern(`(?i)^[^\pL]*(?:manual|human|operator)(?: step| task| action)?[*_]*[:\])]|` +
		`[\[(](?:manual|human|user action|manual step|requires? (?:a )?human|human[ -]only)(?:(?:\s*[,/:]|\s[–—-])[^\])]*)?[\])][*_.]*$|` +
		`^\W*(?:(?:run|do|perform|conduct|final) )?(?:a )?(?:manual|human) (?:\S+ ){0,2}?` +
		`(?:tests?|testing|verification|validation|qa|review|checks?|steps|approval|sign-off|smoke|walk-?through)\b|` +
		`^\W*manually (?:test|verify|check|confirm|validate|review)\b|^\W*(?:test|verify|validate) [^,;(]*\bmanually\b|` +
		`user manual verification|^\W*post-completion\W*$`)
)

// AsideOf returns the reason that a task's title or a heading gives to set it aside, if any.
func AsideOf(title string) Aside {
	switch {
	case !HasAny(title, "optional", "stretch", "nice", "manual", "human", "operator", "user action", "post-", "(", "（"):
		return ""
	case optionalMark().MatchString(title):
		return Optional
	case personMark().MatchString(title):
		return ForPerson
	}
	return ""
}

// SetAside sends an unfinished task to the backlog if there is a reason, and lists that.
func (p *Plan) SetAside(task *Task, title string, why Aside) {
	if why != "" && !task.Status.Finished() {
		p.Skip(task.Line, "%s goes to the backlog: it is %s", Quote(title), why)
		task.Status = selection.Backlog
	}
}
