package testimony

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/workspace"
)

// longestSubject bounds the first line of a message.
const longestSubject = 200

// Publishable makes somebody's text fit for a commit or a pull request: it has no secret,
// and nothing that a host would obey. Cut a text only afterwards, since half a key is not recognised.
func Publishable(ctx context.Context, ws *workspace.Workspace, text string) string {
	return inert(secrets.Hide(ctx, ws, plain.Text(text)))
}

// Subject is the first line of a commit that does something to items. The title is that of the first.
func Subject(ctx context.Context, ws *workspace.Workspace, verb string, ids []string, title string) string {
	subject := verb + " " + plain.Some(ids, 3)
	hasTitle := title != "" && title != ids[0]
	if len(ids) == 1 && hasTitle {
		subject += ": " + Publishable(ctx, ws, title)
	}
	return plain.Clip(inert(plain.Line(subject)), longestSubject) // an id may be the word that closes an issue
}

// SubjectOf returns the first line of somebody's message, made fit to be the subject of another commit.
func SubjectOf(ctx context.Context, ws *workspace.Workspace, message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return plain.Clip(plain.Line(Publishable(ctx, ws, strings.TrimSpace(line))), longestSubject)
}

// inert rewords what a host obeys wherever a commit's message has it: words that close an
// issue, and marks that turn its checks off.
func inert(text string) string {
	text = closingWords().ReplaceAllString(text, "$1 (see $2)")
	return skipMarks().ReplaceAllString(text, "($1)")
}

var closingWords = sync.OnceValue(func() *regexp.Regexp {
	const verb = `(?:clos|fix|resolv|implement)(?:e|e?s|ed|ing)?`
	const issue = `(?:[\w.-]+/[\w.-]+)?#\d+|GH-\d+|https?://\S+/(?:issues|pull)/\d+`
	return regexp.MustCompile(`(?i)\b(` + verb + `):?\s+(?:issues?\s+)?(` + issue + `)`)
})

var skipMarks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\[((?:skip|no)[ _-](?:ci|actions)|(?:ci|actions)[ _-]skip)\]`)
})
