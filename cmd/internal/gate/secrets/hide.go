package secrets

import (
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/work/workspace"
)

// Hide replaces the keys and the supplied values in free text by [secret.Mark]. No marker
// opts out of that. If git cannot list the supplied files, it hides all else that it knows.
func Hide(ctx context.Context, ws *workspace.Workspace, text string) string {
	if len(text) < shortestSecret {
		return text
	}
	Learn(ctx, ws.Repo, ws.Repo.Root)
	return (&supplies{}).hide(text)
}

// HideKeys is [Hide] for a caller that has no workspace. Of supplied files it knows only what [Learn] has read.
func HideKeys(text string) string {
	return fromVariables().hide(text)
}

// HideInCommand is [HideKeys] for a line for the shell. It also hides what the line itself gives a
// secret's name, as in API_TOKEN=VALUE and --password VALUE.
func HideInCommand(line string) string {
	known := fromVariables()
	words := strings.Fields(strings.NewReplacer(`"`, "", "'", "", ";", " ").Replace(line))
	for at, word := range words {
		if strings.HasPrefix(word, "-") && !strings.Contains(word, "=") && at+1 < len(words) {
			word += "=" + words[at+1]
		}
		known.addVariables([]string{strings.TrimLeft(word, "-")})
	}
	return known.hide(line)
}

func (s *supplies) hide(text string) string {
	var spans []span
	for start, end := range secret.Places(text) {
		spans = append(spans, span{start, end})
	}
	for found := range (search{}).keysIn(text) {
		spans = append(spans, found.span)
	}
	for value := range s.values {
		for at := 0; strings.Contains(text[at:], value); {
			start := at + strings.Index(text[at:], value)
			at = start + len(value)
			spans = append(spans, span{start, at})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var hidden strings.Builder
	done := 0
	for _, next := range spans {
		if next.start >= done {
			hidden.WriteString(text[done:next.start])
			hidden.WriteString(secret.Mark)
		}
		done = max(done, next.end)
	}
	return hidden.String() + text[done:]
}
