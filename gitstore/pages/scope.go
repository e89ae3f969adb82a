package pages

import (
	"pullwork/gitstore/internal/cache"
	"pullwork/markdown"
)

// A scope makes the keys of cached answers, so that none outlives what it depends on.
type scope struct {
	cache *cache.Dir
	// board stands for the dialect, and history for that with the shape of history.
	board, history string
}

func newScope(answers *cache.Dir, d *markdown.Dialect, shape string) scope {
	board := string(answers.Key(d.Dir(), d.Fingerprint()))
	return scope{cache: answers, board: board, history: string(answers.Key(board, shape))}
}

// key names an answer that depends on the dialect and on commits' ancestors.
func (s scope) key(parts ...string) cache.Key { return s.cache.Key(append(parts, s.history)...) }

// boardKey names an answer that depends on the dialect, but on no history.
func (s scope) boardKey(parts ...string) cache.Key { return s.cache.Key(append(parts, s.board)...) }
