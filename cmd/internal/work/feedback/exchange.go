package feedback

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// An unposted is an answer that was given in this clone, and that the board does not show yet.
type unposted struct {
	Path string `json:"path"`
	// Returns counts those of the item before it, which puts its answers in order.
	Returns int `json:"returns"`
	// Question is nil for a further answer to the same.
	Question *board.Post `json:"question,omitempty"`
	Answer   board.Post  `json:"answer"`
}

func outbox(ws *workspace.Workspace) state.Table[unposted] {
	return state.Table[unposted]{Folder: ws.Repo.State().Folder("unposted")}
}

// QueueAnswer has [Exchange] post an answer. record is as it was before that.
func QueueAnswer(ws *workspace.Workspace, record *selection.Record, answer selection.Feedback) {
	if _, ok := ws.Board.(board.Forum); !ok {
		return
	}
	entry := unposted{Path: record.Path, Answer: board.Post{Key: rand.Text(), By: answer.By, Text: answer.Text}}
	if record.Return != nil {
		entry.Returns = record.Return.Attempts
	}
	if record.Question != nil {
		entry.Question = new(questionOf(record))
	}
	if err := outbox(ws).Put(entry.Answer.Key, entry); err != nil {
		ws.Notice(api.ReasonNotMirrored, "the answer counts, but "+record.Path+" will not show it: "+api.AsError(err).Error())
	}
}

// WarnIfOffline says that the board does not show what was just said of an item.
func WarnIfOffline(ws *workspace.Workspace, path string) {
	if _, ok := ws.Board.(board.Forum); ok && ws.BoardLeftAlone() {
		ws.Notice(api.ReasonNotMirrored, path+" does not show this yet; `git pull-work sync` or `git pull-work next` posts it")
	}
}

// Exchange posts the questions and answers that the board lacks, and returns each item
// whose question has been answered there. Such an answer follows the board until it is taken.
// With none of these, it asks the board nothing.
// What fails is a notice, and the next call tries it again.
func Exchange(ctx context.Context, ws *workspace.Workspace) {
	forum, ok := ws.Board.(board.Forum)
	if !ok || ws.BoardLeftAlone() {
		return
	}
	e := exchange{ws, forum}
	for _, step := range slices.Concat(e.answersToPost(ctx), e.questionsToAsk(ctx)) {
		err := step.do()
		if err == nil {
			continue
		}
		failure := api.AsError(err)
		ws.Notice(api.ReasonNotMirrored, step.failed+": "+failure.Error())
		if failure.Unreachable() {
			return
		}
	}
}

type exchange struct {
	ws    *workspace.Workspace
	forum board.Forum
}

// A step is the part of an exchange that is about one question or answer.
type step struct {
	do func() error
	// failed says what follows if it fails.
	failed string
}

func (e exchange) answersToPost(ctx context.Context) (steps []step) {
	inOrder := func(a, b unposted) int { return cmp.Compare(a.Returns, b.Returns) }
	for _, entry := range slices.SortedFunc(maps.Values(outbox(e.ws).All()), inOrder) {
		steps = append(steps, step{func() error { return e.post(ctx, entry) }, entry.Path + " does not show its answer yet"})
	}
	return steps
}

func (e exchange) post(ctx context.Context, entry unposted) error {
	if entry.Question != nil {
		if _, err := e.forum.Ask(ctx, entry.Path, *entry.Question); err != nil {
			return err
		}
	}
	if err := e.forum.Answer(ctx, entry.Path, entry.Answer); err != nil {
		return err
	}
	outbox(e.ws).Delete(entry.Answer.Key)
	return nil
}

func (e exchange) questionsToAsk(ctx context.Context) (steps []step) {
	ledger, err := e.ws.Leases.Read(ctx, gitstore.Query{All: true})
	if err != nil {
		return nil // the caller's own read says why
	}
	for _, record := range ledger.Records() {
		if record.Question != nil {
			steps = append(steps, step{func() error { return e.ask(ctx, record) }, record.Path + " may not show its question yet, or may have an answer"})
		}
		if record.ThreadQuestion() != nil {
			steps = append(steps, step{func() error { return e.follow(ctx, record) }, "the answer on " + record.Path + " may have changed"})
		}
	}
	return steps
}

// questionOf returns a record's open question. Its key is the same in every clone.
func questionOf(record *selection.Record) board.Post {
	q := record.Question
	answers := slices.DeleteFunc(selection.FeedbackOf(record), func(f selection.Feedback) bool { return f.Reason != selection.Answered })
	digest := sha256.Sum256(fmt.Appendln(nil, len(answers), q.Holder.Actor, q.At.Unix(), q.Text))
	return postOf(q, cmp.Or(q.Key, fmt.Sprintf("%x", digest[:8])))
}

func postOf(q *selection.Question, key string) board.Post {
	return board.Post{Key: key, By: q.Asker(), Text: q.Text, At: q.At}
}
