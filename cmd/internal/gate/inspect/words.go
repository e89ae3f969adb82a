package inspect

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pullwork/cmd/internal/plain"
	"pullwork/selection"
)

// Bounds on a finding, which is stored with its record.
const (
	mostFiles      = 20
	longestMessage = 370
)

var quotedCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`[^`]*`") })

// presented returns findings in order, each within its bounds and safe to print.
func presented(findings []selection.Finding) []selection.Finding {
	leaks := slices.ContainsFunc(findings, func(f selection.Finding) bool { return f.Kind == selection.Secret })
	for i := range findings {
		f := &findings[i]
		if leaks && f.Kind != selection.Secret { // a quoted line may be the one with the secret
			f.Message = quotedCode().ReplaceAllString(f.Message, "…")
		}
		f.Message = plain.Line(f.Message)
		if len(f.Message) > longestMessage {
			f.Message = strings.ToValidUTF8(f.Message[:longestMessage], "") + "…"
		}
		f.Files = plain.Distinct(f.Files)
		if len(f.Files) > mostFiles {
			f.Message += fmt.Sprintf(" (%d files in all)", len(f.Files))
			f.Files = slices.Clone(f.Files[:mostFiles])
		}
	}
	selection.SortFindings(findings)
	return findings
}

// some names a few paths or ids, and counts the rest.
func some(names []string) string { return plain.Some(plain.Distinct(names), 3) }

// quoted is some for people's sentences.
func quoted(texts []string) string {
	quotes := make([]string, len(texts))
	for i, text := range texts {
		quotes[i] = `"` + plain.Clip(plain.Line(text), 80) + `"`
	}
	return plain.Some(quotes, 3)
}

func short(sha string) string { return sha[:min(len(sha), 10)] }

// evidence gathers the clauses and the files of one finding.
type evidence struct{ clauses, files []string }

func (e *evidence) add(clause string, files ...string) {
	e.clauses = append(e.clauses, clause)
	e.files = append(e.files, files...)
}

// finding returns none if there is no evidence. Its message is lead and the first few clauses.
func (e *evidence) finding(kind selection.FindingKind, lead, advice string) []selection.Finding {
	const mostClauses = 3
	if len(e.clauses) == 0 {
		return nil
	}
	message := lead + strings.Join(e.clauses[:min(len(e.clauses), mostClauses)], "; ")
	if len(e.clauses) > mostClauses {
		message += fmt.Sprintf("; and %d more", len(e.clauses)-mostClauses)
	}
	return []selection.Finding{{Kind: kind, Files: e.files, Message: message, Advice: advice}}
}

// restoreAdvice is the command that gives a file the target's content.
func (in *inspection) restoreAdvice() string {
	return "`git restore --source " + short(in.base) + " --staged --worktree -- FILE`"
}
