package hooks

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/githooks"
	"pullwork/selection"
)

// A Message is the message of the commit in progress, as git describes it to a hook.
type Message struct {
	// File holds the text.
	File string
	// Source and Commit are prepare-commit-msg's second and third arguments.
	Source, Commit string
	// Edited is set when git shows the message in an editor.
	Edited bool
	// Target returns the branch that work merges into. It is seldom called.
	Target func() string
}

// fromOtherCommits reports whether git took the message from a merge, a squash, or a
// commit other than the one being amended.
func (m Message) fromOtherCommits() bool {
	reused := m.Source == "commit" && m.Commit != "HEAD"
	return m.Source == "merge" || m.Source == "squash" || reused
}

// PrepareMessage adds a Work-Item trailer for each item that the actor holds or
// has finished on this branch. It leaves alone a message that has one, merges,
// and commits that repeat another.
//
// It also leaves alone a message that is yet to be written, since git would take
// the trailer for a message and not abort. Call it again after the editor.
func (g Guard) PrepareMessage(ctx context.Context, m Message) error {
	pending := githooks.PendingIn(g.Repo)
	if m.fromOtherCommits() || len(pending.Operation().Carried) > 0 || pending.Replaying(ctx) {
		return nil
	}
	ids, err := g.itemsInHand(ctx, m.Target)
	if err != nil || len(ids) == 0 {
		return err
	}
	file, err := filepath.Abs(m.File)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	lines := g.written(ctx, string(data), m.Edited)
	if len(lines) == 0 || slices.ContainsFunc(lines, isItemTrailer) {
		return nil
	}
	if m.Edited && slices.Equal(lines, g.template(ctx)) {
		return nil
	}
	for i, id := range ids {
		ids[i] = gitstore.TrailerFor(id)
	}
	return pending.AddTrailers(ctx, file, m.Edited, ids...)
}

func isItemTrailer(line string) bool {
	key, _, found := strings.Cut(line, ":")
	return found && strings.EqualFold(key, gitstore.ItemTrailer)
}

// written returns the lines that git counts when it asks whether a message is empty.
func (g Guard) written(ctx context.Context, text string, comments bool) []string {
	comment := "#"
	if comments {
		if set := cmp.Or(g.Repo.GitConfig(ctx, "core.commentString"), g.Repo.GitConfig(ctx, "core.commentChar")); set != "auto" {
			comment = cmp.Or(set, comment)
		}
		text, _, _ = strings.Cut(text, comment+" ------------------------ >8 ------------------------")
	}
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\r\n")
		isComment := comments && strings.HasPrefix(line, comment)
		if line != "" && !isComment && !strings.HasPrefix(line, "Signed-off-by: ") {
			lines = append(lines, line)
		}
	}
	return lines
}

// template returns the lines of commit.template, which git refuses to commit unedited.
func (g Guard) template(ctx context.Context) []string {
	path := g.Repo.GitConfig(ctx, "commit.template")
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		path = filepath.Join(os.Getenv("HOME"), rest)
	}
	return g.written(ctx, readText(path), true)
}

// itemsInHand returns the ids of the items that a commit here is work on.
func (g Guard) itemsInHand(ctx context.Context, target func() string) ([]string, error) {
	ledger, err := g.Leases.Read(ctx, gitstore.Query{Actor: g.Actor.Actor})
	if err != nil {
		return nil, err
	}
	var held, finished []*selection.Record
	for _, record := range ledger.Records() {
		switch merge := record.Merge; {
		case record.Item == "":
		case record.HeldBy(g.Actor.Actor):
			if g.here(record.Lease.Holder) || g.onThisBranch(record.Lease.Holder) {
				held = append(held, record)
			}
		case merge != nil && merge.Actor == g.Actor.Actor && g.onThisBranch(merge.Holder):
			finished = append(finished, record)
		}
	}
	// Once its page is committed, a finished item claims further commits only
	// as the last thing that a branch of its own was used for.
	closing, err := g.uncommitted(ctx, finished)
	if err != nil {
		return nil, err
	}
	items := slices.Concat(held, closing)
	if len(items) == 0 && len(finished) > 0 && g.Actor.Branch != target() {
		items = append(items, slices.MaxFunc(finished, func(a, b *selection.Record) int { return a.Merge.At.Compare(b.Merge.At) }))
	}
	ids := make([]string, len(items))
	for i, record := range items {
		ids[i] = cmp.Or(record.ID, record.Item)
	}
	slices.Sort(ids)
	return ids, nil
}

func (g Guard) onThisBranch(holder selection.Holder) bool {
	return holder.Branch == g.Actor.Branch && (holder.Branch != "" || g.here(holder))
}

func (g Guard) uncommitted(ctx context.Context, records []*selection.Record) ([]*selection.Record, error) {
	if len(records) == 0 {
		return nil, nil
	}
	paths := make([]string, len(records))
	for i, record := range records {
		paths[i] = record.Path
	}
	dirty, err := g.Repo.Dirty(ctx, g.Repo.Root, paths...)
	return slices.DeleteFunc(slices.Clone(records), func(record *selection.Record) bool {
		_, found := slices.BinarySearch(dirty, record.Path)
		return !found
	}), err
}
