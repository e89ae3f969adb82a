// Package boardtest has a board in memory, and the contract that every board is
// tested against.
package boardtest

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/fstest"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
	"pullwork/selection"
)

// Memory is a central board that keeps its items in a map, and touches no file.
// It is safe for concurrent use.
type Memory struct {
	dialect *markdown.Dialect

	mu    sync.Mutex
	items map[string]memoryItem
}

// A memoryItem has its text as a page of that name would.
type memoryItem struct {
	name     string
	text     []byte
	revision int
}

// NewMemory returns an empty board.
func NewMemory(t testing.TB) *Memory {
	t.Helper()
	dialect, err := markdown.Detect(fstest.MapFS{}, markdown.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return &Memory{dialect: dialect, items: map[string]memoryItem{}}
}

// Name implements [board.Terms].
func (*Memory) Name() string { return "memory" }

// Dir implements [board.Terms].
func (*Memory) Dir() string { return "memory" }

// Fingerprint implements [board.Terms].
func (*Memory) Fingerprint() string { return "memory" }

// Key implements [board.Terms].
func (m *Memory) Key(id string) string { return m.dialect.Key(id) }

// Status implements [board.Terms].
func (m *Memory) Status(word string) (string, bool) { return m.dialect.Status(word) }

// Priority implements [board.Terms].
func (m *Memory) Priority(word string) (int, bool) { return m.dialect.Priority(word) }

// HasStatus implements [board.Terms].
func (*Memory) HasStatus(selection.Status) bool { return true }

// IsPage implements [board.Terms].
func (*Memory) IsPage(string) bool { return false }

// Copies implements [board.Board].
func (*Memory) Copies(context.Context) board.Copies { return nil }

// List implements [board.Board].
func (m *Memory) List(context.Context, gitstore.Target) (*pages.Board, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	listing := &pages.Board{Ignored: true}
	for _, path := range slices.Sorted(maps.Keys(m.items)) {
		item, err := m.get(path)
		if err != nil {
			return nil, err
		}
		listing.Pages = append(listing.Pages, item.Page)
	}
	return listing, nil
}

// Text implements [board.Board].
func (m *Memory) Text(ctx context.Context, _ *pages.Board, _ gitstore.Target, page *pages.Page) ([]byte, error) {
	item, err := m.Get(ctx, page.Path)
	if err != nil {
		return nil, err
	}
	return item.Text, nil
}

// Marks implements [board.Board].
func (m *Memory) Marks(context.Context, *pages.Board, gitstore.Target) (map[string]string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	marks := map[string]string{}
	for path, item := range m.items {
		marks[path] = strconv.Itoa(item.revision)
	}
	return marks, nil
}

// Get implements [board.Board].
func (m *Memory) Get(_ context.Context, path string) (*board.Item, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.get(path)
}

func (m *Memory) get(path string) (*board.Item, error) {
	stored, found := m.items[path]
	if !found {
		return nil, board.ErrNoItem
	}
	item, err := m.dialect.Parse(stored.name, stored.text)
	return &board.Item{Page: pages.Page{Path: path, Item: item}, Text: stored.text, Body: new(markdown.Prose(stored.text)), Revision: strconv.Itoa(stored.revision)}, err
}

// Create implements [board.Board].
func (m *Memory) Create(_ context.Context, draft board.Draft) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	taken, err := draft.Taken()
	if err != nil {
		return "", err
	}
	var ids []string
	for _, key := range taken {
		ids = append(ids, key.ID)
	}
	for _, item := range m.items {
		ids = append(ids, board.StemOf(path.Base(item.name)))
	}
	name, text, err := m.dialect.NewPage(draft.Draft, ids, func(string) bool { return false })
	if err != nil {
		return "", api.PageFailure(draft.Title, err)
	}
	id := board.StemOf(path.Base(name))
	key := gitstore.Key{Path: "item#" + strconv.Itoa(len(m.items)+1), ID: id, Item: m.Key(id)}
	if draft.Reserve != nil {
		if _, err := draft.Reserve(key); err != nil {
			return "", err
		}
	}
	m.items[key.Path] = memoryItem{name, text, 1}
	return key.Path, nil
}

// Update implements [board.Board].
func (m *Memory) Update(_ context.Context, path string, expect board.Precondition, edit board.Edit) (undo func(), err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	old, found := m.items[path]
	if !found {
		return nil, api.WriteFailure(path, fs.ErrNotExist)
	}
	if err := expect.Check(path, strconv.Itoa(old.revision)); err != nil {
		return nil, err
	}
	text, err := edit.Apply(m.dialect, old.name, old.text)
	if err != nil {
		return nil, err
	}
	m.items[path] = memoryItem{old.name, text, old.revision + 1}
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.items[path].revision == old.revision+1 {
			m.items[path] = memoryItem{old.name, old.text, old.revision + 2}
		}
	}, nil
}
