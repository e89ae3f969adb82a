package pages

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/objects"
)

// A span is the commits of base..tip.
type span struct {
	tip     string
	commits map[string]*objects.Summary
	// These are built on demand.
	landedBy map[string]string   // the first-parent commit that brought each one in
	byPath   map[string][]string // the commits that changed each file
	places   map[string]int      // of the first-parent commits, oldest first
}

// changing returns the commits that changed a file.
func (s *span) changing(file string) []string {
	if s.byPath == nil {
		s.byPath = make(map[string][]string, len(s.commits))
		for id, commit := range s.commits {
			for _, path := range commit.Paths {
				s.byPath[path] = append(s.byPath[path], id)
			}
		}
	}
	return s.byPath[file]
}

// landingOf returns the first-parent commit that brought a commit in.
func (s *span) landingOf(commit string) string {
	if s.landedBy != nil {
		return s.landedBy[commit]
	}
	var line []string
	for id := s.tip; s.commits[id] != nil; id = s.commits[id].Parents[0] {
		line = append(line, id)
		if len(s.commits[id].Parents) == 0 {
			break
		}
	}
	s.landedBy = make(map[string]string, len(s.commits))
	s.places = make(map[string]int, len(line))
	for _, landing := range slices.Backward(line) {
		s.places[landing] = len(s.places)
		for stack := []string{landing}; len(stack) > 0; {
			id := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if s.commits[id] != nil && s.landedBy[id] == "" {
				s.landedBy[id] = landing
				stack = append(stack, s.commits[id].Parents...)
			}
		}
	}
	return s.landedBy[commit]
}

// A spanReader reads what the commits of a range changed, and whose work they say they are.
type spanReader struct {
	git   git.Prepare
	store *objects.Store
	cache *cache.Dir
	scope scope

	// summaries is the cache behind commits. Both are by commit.
	summaries *cache.Table
	commits   map[string]*objects.Summary
	spans     map[commitRange]*span
}

// span reads base..tip. What each commit did is kept by commit, so ranges share
// it and a tip that moved costs only its new commits.
func (s *spanReader) span(ctx context.Context, base, tip string) (*span, error) {
	if found, ok := s.spans[commitRange{base, tip}]; ok {
		return found, nil
	}
	answer, err := s.cache.Remember(s.scope.key("range", base, tip), func(w *cache.Writer) error {
		ids, err := s.store.Range(ctx, base, tip)
		w.Strings(ids)
		return err
	})
	if err != nil {
		return nil, err
	}
	ids := answer.Strings()
	unknown := s.recall(ids)
	if len(unknown) > 0 && len(s.spans) > 0 {
		// Where ranges keep growing, reading twice as far ahead saves a process
		// for each. What that fails to bring is asked for below.
		if recent, err := s.git("rev-list", "--max-count="+strconv.Itoa(2*len(ids)), tip, "--").Line(ctx); err == nil {
			_ = s.summarize(ctx, s.recall(strings.Fields(recent)))
			unknown = s.recall(unknown)
		}
	}
	if err := s.summarize(ctx, unknown); err != nil {
		return nil, err
	}
	found := &span{tip: tip, commits: make(map[string]*objects.Summary, len(ids))}
	for _, id := range ids {
		found.commits[id] = s.commits[id]
	}
	s.spans[commitRange{base, tip}] = found
	return found, nil
}

// recall puts into s.commits those of ids that are cached, and returns the others.
func (s *spanReader) recall(ids []string) (unknown []string) {
	for _, id := range ids {
		if s.commits[id] != nil {
			continue
		}
		if value, ok := s.summaries.Get(id); ok {
			r := cache.NewReader(value)
			s.commits[id] = &objects.Summary{Parents: r.Strings(), Trailers: r.Strings(), Paths: r.Strings()}
		} else {
			unknown = append(unknown, id)
		}
	}
	return unknown
}

// summarize puts commits into s.commits and the cache.
func (s *spanReader) summarize(ctx context.Context, unknown []string) error {
	if len(unknown) == 0 {
		return nil
	}
	// What an undo changes is its items' doing, as their landing was.
	summaries, err := s.store.Summarize(ctx, unknown, gitstore.ItemTrailer, gitstore.UndoneTrailer)
	if err != nil {
		return err
	}
	for _, id := range unknown {
		summary := summaries[id]
		if summary == nil {
			return fmt.Errorf("cannot read commit %s", id)
		}
		var w cache.Writer
		w.Strings(summary.Parents)
		w.Strings(summary.Trailers)
		w.Strings(summary.Paths)
		s.summaries.Put(id, string(w))
		s.commits[id] = summary
	}
	return nil
}

// trailersOf returns the items that a commit names or, failing that, those of the
// merge that brought it in.
func (s *span) trailersOf(commit string) []string {
	if own := s.commits[commit].Trailers; len(own) > 0 || s.commits[s.landingOf(commit)] == nil {
		return own
	}
	return s.commits[s.landingOf(commit)].Trailers
}
