package objects

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"

	"pullwork/gitstore/internal/git"
)

// Bounds on what a session holds in memory.
const (
	largestObject   = 256 << 10
	mostAnswerBytes = 16 << 20
)

// A Session spares one command the git processes for small questions, of which it may have
// hundreds. It travels in a context, and is safe for concurrent use.
//
// It never fails. Where it cannot be sure of git's own answer it says so, and the caller asks
// git. So does a nil Session, which is what a context without one has.
type Session struct {
	mu sync.Mutex
	// store is nil once the session is closed.
	store       *Store
	answers     map[string][]byte
	answerBytes int
}

// NewSession returns one that has opened nothing yet. Close it.
func NewSession(commonDir string, command git.Prepare) *Session {
	return &Session{store: New(commonDir, command), answers: map[string][]byte{}}
}

// Close closes the pack files. After that, every question is left to git.
func (s *Session) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.store != nil {
		s.store.Close()
		s.store = nil
	}
	s.answers = nil
}

type sessionKey struct{}

// In returns a context that has the session.
func (s *Session) In(ctx context.Context) context.Context {
	return context.WithValue(ctx, sessionKey{}, s)
}

// SessionOf returns a context's session, or nil. One that has ended has none, so that its questions fail.
func SessionOf(ctx context.Context) *Session {
	s, _ := ctx.Value(sessionKey{}).(*Session)
	if ctx.Err() != nil {
		return nil
	}
	return s
}

// try has go-git answer a question about some objects, and reports whether it could. Git takes
// the last commits of a shallow clone to have no parents, so there it cannot.
func (s *Session) try(ids []string, answer func(store *Store, ids []plumbing.Hash) error) bool {
	if s == nil || len(ids) == 0 {
		return false
	}
	hashes := make([]plumbing.Hash, len(ids))
	for i, id := range ids {
		hashes[i] = plumbing.NewHash(id)
		if hashes[i].IsZero() || hashes[i].String() != id {
			return false
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	usable := s.store != nil && !s.store.Shallow() && s.store.open(ids[0])
	return usable && answer(s.store, hashes) == nil
}

// Sizes returns the sizes of a few objects, in bytes.
func (s *Session) Sizes(ids []string) (sizes []int64, ok bool) {
	ok = len(ids) < manyBlobs && s.try(ids, func(store *Store, ids []plumbing.Hash) error {
		for _, id := range ids {
			size, err := store.storage.EncodedObjectSize(id)
			if err != nil {
				return err
			}
			sizes = append(sizes, size)
		}
		return nil
	})
	return sizes, ok
}

// Contents returns those of a few small objects, of any type.
func (s *Session) Contents(ids []string) (contents [][]byte, ok bool) {
	ok = len(ids) < manyBlobs && s.try(ids, func(store *Store, ids []plumbing.Hash) error {
		for _, id := range ids {
			if size, err := store.storage.EncodedObjectSize(id); err != nil || size > largestObject {
				return errUnsure
			}
			data, err := store.read(plumbing.AnyObject, id)
			if err != nil {
				return err
			}
			contents = append(contents, data)
		}
		return nil
	})
	return contents, ok
}

// Once is [git.Cmd.Output] for a command whose answer stays the same while the session lasts.
// It runs again only if it failed. The caller must not change the output.
func (s *Session) Once(ctx context.Context, cmd git.Cmd) ([]byte, error) {
	if s == nil {
		return cmd.Output(ctx)
	}
	var input strings.Builder
	if cmd.Stdin != nil {
		if _, err := io.Copy(&input, cmd.Stdin); err != nil {
			return nil, err
		}
		cmd.Stdin = strings.NewReader(input.String())
	}
	key := fmt.Sprintf("%q %q %q %d %s", cmd.Dir, cmd.Env, cmd.Args, cmd.Limit, &input)
	s.mu.Lock()
	out, known := s.answers[key]
	s.mu.Unlock()
	if known {
		return out, nil
	}
	out, err := cmd.Output(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	fits := s.answerBytes+len(key)+len(out) <= mostAnswerBytes
	if err == nil && fits && s.answers != nil {
		s.answers[key] = out
		s.answerBytes += len(key) + len(out)
	}
	return out, err
}
