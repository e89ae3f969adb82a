package github

import (
	"slices"
	"strings"
)

const mention = `(?:https?://[^\s)>]+?/(?:issues|pull)/\d+|(?:[\w-]+/[\w.-]+)?#\d+)\b`

var (
	notProse       = lazily("(?s)```.*?(?:```|$)|~~~.*?(?:~~~|$)|<!--.*?(?:-->|$)|`[^`\n]*`|~~[^\n]*?~~")
	blockingPhrase = lazily(`(?i)(\bnot |n't |\bno longer )?\b(?:blocked[ -](?:by|on)|depends?[ -](?:up)?on|waiting (?:on|for)|requires)\b[\s:*_]*`)
	nextMention    = lazily(`(?i)^(?:[\s,;&*_<>\[]|and\b|issues?\b|PRs?\b|\]\([^)]*\)|\([^)]*\))*(` + mention + `)`)
	listEntry      = lazily(`^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?`)
)

// blockersInProse returns the issues that a body says it waits for: those right
// after a phrase such as "blocked by", or leading the entries of a list below it.
func blockersInProse(body string, home Repo) []Ref {
	if !strings.Contains(body, "#") && !strings.Contains(body, "://") {
		return nil
	}
	var refs []Ref
	listed := false
	for line := range strings.Lines(notProse().ReplaceAllString(body, " ")) {
		line = strings.TrimRight(line, " \r\n")
		if line == "" {
			continue
		}
		if listed {
			marker := listEntry().FindString(line)
			refs = appendMentions(refs, line[len(marker):], home)
			listed = marker != ""
		}
		for _, at := range blockingPhrase().FindAllStringSubmatchIndex(line, -1) {
			if negated := at[2] >= 0; !negated {
				refs = appendMentions(refs, line[at[1]:], home)
				listed = listed || at[1] == len(line)
			}
		}
	}
	return refs
}

// appendMentions adds the run of issues with which text starts.
func appendMentions(refs []Ref, text string, home Repo) []Ref {
	for {
		found := nextMention().FindStringSubmatch(text)
		if found == nil {
			return refs
		}
		if ref, ok := ParseRef(found[1], home); ok && !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
		text = text[len(found[0]):]
	}
}
