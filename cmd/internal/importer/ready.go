package importer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/edit"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/markdown"
)

// This file is for a caller whose plan comes from no reader.

// onBoard starts a link to an item of the board. No task's id has a colon.
const onBoard = "board:"

// OnBoard returns the link, for a task's Parent or BlockedBy, to an item that the board has.
func OnBoard(id string) string { return onBoard + id }

// Create is [Import] for a plan that has its prefix, ids that are distinct slugs, and no
// cycle. shown names its source in messages and in the journal.
func Create(ctx context.Context, ws *workspace.Workspace, p *plan.Plan, shown string, dryRun bool) (*Imported, error) {
	im := &importing{ws: ws, origin: origin{shown: shown}, plan: p, ids: map[string]string{}}
	for _, task := range p.Tasks {
		for _, link := range slices.Concat(task.BlockedBy, []string{task.Parent}) {
			if id, found := strings.CutPrefix(link, onBoard); found {
				im.ids[link] = id
			}
		}
	}
	return im.create(ctx, Request{Prefix: p.Prefix, DryRun: dryRun})
}

// Prefix returns the one that a caller gave, or else the one that the name of a file
// gives. It is empty if there is neither, as for the file "-".
func Prefix(ws *workspace.Workspace, given, file string) (string, error) {
	prefix, err := prefixOf(given)
	return cmp.Or(prefix, plan.ShortSlug(originOf(ws, file).name)), err
}

// An Earlier is an item that was made of a task.
type Earlier struct {
	// Task is the task's id, as its ref has it.
	Task string
	Item markdown.Item
}

// Is reports whether a task with an id would be taken for this one.
func (e Earlier) Is(id string) bool { return e.Task == ascii(id) }

// EarlierOf returns the items of the plan with a prefix, finished or not.
func EarlierOf(ctx context.Context, ws *workspace.Workspace, target gitstore.Target, prefix string) ([]Earlier, error) {
	batcher, err := batcherOf(ws)
	if err != nil {
		return nil, err
	}
	taken := func() ([]gitstore.Key, error) { return edit.RecordedItems(ctx, ws) }
	batch, err := batcher.Begin(ctx, board.Draft{Target: target, Taken: taken}, true)
	if err != nil {
		return nil, err
	}
	defer batch.Close()
	var all []Earlier
	for _, page := range newKnown(ws.Board, batch.Existing()).byPrefix[ascii(prefix)] {
		_, task, _ := strings.Cut(page.Item.Ref, "/")
		all = append(all, Earlier{Task: task, Item: page.Item})
	}
	return all, nil
}
