package tasktree

import (
	"cmp"
	"strings"

	"pullwork/cmd/internal/importer/plan"
)

// A Lead is the word and the number that a heading starts with, as in "Phase 2: Ship".
type Lead struct {
	// Word is in lower case, and empty for a bare number.
	Word, Number string
	Role         Role
}

// A Role is what a lead makes of its heading.
type Role int

// The roles.
const (
	NoLead Role = iota
	// Counted is a bare number, or a word that is not known: a part of the work, or only of the document.
	Counted
	// Stage is a part of the work, which may hold tasks.
	Stage
	// OneTask is a task, whose checkboxes are its steps.
	OneTask
)

const (
	taskWords = `task|iteration|user story|story|ticket|work package|work item|unit|step|pr|commit|` +
		`用户故事|ユーザーストーリー|historia de usuario|tarea|tarefa|tâche|aufgabe|paso|passo|schritt|задача|шаг|任务|任務|步骤|步驟|タスク|ステップ|작업`
	stageWords = `phase|stage|milestone|sprint|wave|epic|feature|workstream|gate|chunk|slice|batch|week|day|` +
		`fase|faza|etapa|étape|hito|meilenstein|semana|этап|фаза|阶段|階段|里程碑|フェーズ|단계`
	leadNumber = `\s*#?\d{1,4}(?:[.+&/-]\d{1,3})*(?:[.-]?[A-Za-z]\d?)?|\s+(?:[A-Z]{1,8}\d{0,3}(?:[.-][A-Z]{0,8})?-?\d{1,4}(?:[.-]\d{1,3})*[a-z]?|` +
		`[A-Z]|[IVX]{2,4}|(?i:one|two|three|four|five|six|seven|eight|nine|ten))`
	leadEnd = `[*_\x60]*(?:[.:：)、][*_]*|\s+[-–—]+\s|\s|$)`
)

var (
	wordLead = plan.Pattern(`^[^\pL\pN]*(?i:(` + taskWords + `)|(` + stageWords + `))(` + leadNumber + `)` + leadEnd)
	// uncountedLead is "Final phase" or "Task: Add SSO".
	uncountedLead = plan.Pattern(`^[^\pL\pN]*(?i:(?:final|last) (task|step|phase|milestone)\b[*_:]*|(task|story|phase|milestone)[*_]*:[*_]*\s)`)
	// numberFirst is a stage as Chinese, Japanese and Korean count it.
	numberFirst = plan.Pattern(`^[^\pL\pN]*第?\s*([\d一二三四五六七八九十]{1,3})\s*(阶段|階段|段階|步|周|단계|주차)` + `[.:：)、\s]*`)
	// idLead is T001, US-3 or U1. A short one has to be set off from the title, as S3 shows.
	idLead = plan.Pattern(`^[^\pL\pN]*(?:((?i:task)-|[A-Z]{1,5}-|T)(\d{1,5}(?:\.\d+)*[a-z]?)\]?` + leadEnd + `|` +
		`(U|US|M|WP)(\d{1,3}(?:\.\d+)*)[*_\x60]*(?:[.:)]|\s[-–—]+)[*_]*\s)`)
	countedLead = plan.Pattern(`^[^\pL\pN]*(?:(\d{1,3}(?:\.\d{1,3})*)` + leadEnd + `|(\pL+) ?(\d{1,3}(?:\.\d{1,3})*)[*_]*(?:[:：]|\.\s|\s[-–—]))`)
)

// LeadOf returns the lead of a heading, and the title that follows it.
func LeadOf(text string) (lead Lead, title string) {
	var found []string
	if found = wordLead().FindStringSubmatch(text); found != nil {
		lead = Lead{found[1] + found[2], strings.TrimLeft(found[3], " \t#"), Stage}
		if found[1] != "" {
			lead.Role = OneTask
		}
	} else if found = uncountedLead().FindStringSubmatch(text); found != nil {
		lead = Lead{strings.ToLower(found[1] + found[2]), cmp.Or(plan.ShortSlug(text[len(found[0]):]), "final"), OneTask}
		if lead.Word == "phase" || lead.Word == "milestone" {
			lead.Role = Stage
		}
	} else if found = numberFirst().FindStringSubmatch(text); found != nil {
		lead = Lead{found[2], found[1], Stage}
	} else if found = idLead().FindStringSubmatch(text); found != nil {
		lead = Lead{found[1] + found[3], strings.Join(found[1:], ""), OneTask}
		if lead.Word == "M" {
			lead.Role = Stage
		}
	} else if found = countedLead().FindStringSubmatch(text); found != nil {
		// In "4. Phase 1: Set up", the first number only counts the document's parts.
		if inner, title := LeadOf(text[len(found[0]):]); inner.Role > Counted && found[1] != "" {
			return inner, title
		}
		lead = Lead{found[2], found[1] + found[3], Counted}
	} else {
		return Lead{}, text
	}
	lead.Word = strings.ToLower(lead.Word)
	return lead, strings.TrimLeft(text[len(found[0]):], " :：-–—")
}

// labelKey makes T7, T-7 and T007 agree.
func labelKey(label string) string {
	label = strings.ToLower(label)
	number := strings.TrimLeft(label, "abcdefghijklmnopqrstuvwxyz")
	letters := label[:len(label)-len(number)]
	number = strings.TrimPrefix(number, "-")
	for len(number) > 1 && number[0] == '0' && '0' <= number[1] && number[1] <= '9' {
		number = number[1:]
	}
	return letters + number
}

// Label is the id of the task that a heading with this lead names.
func (l Lead) Label() string {
	if l.Role == Stage && !strings.HasPrefix(strings.ToLower(l.Number), l.Word) {
		return l.Word + "-" + l.Number
	}
	return l.Number
}

// Key is the same for every way to write a lead: "Phase 02" and "phase 2", "US1" and "User Story 1".
func (l Lead) Key() string {
	word := strings.TrimSuffix(l.Word, "-")
	number := strings.TrimPrefix(labelKey(l.Number), word)
	if word == "us" || word == "user story" {
		word = "story"
	}
	return word + " " + number
}
