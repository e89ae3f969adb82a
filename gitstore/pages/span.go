package pages

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/cache"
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

func (s *span) lander(commit string) string {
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
	for _, lander := range slices.Backward(line) {
		s.places[lander] = len(s.places)
		for stack := []string{lander}; len(stack) > 0; {
			id := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if s.commits[id] != nil && s.landedBy[id] == "" {
				s.landedBy[id] = lander
				stack = append(stack, s.commits[id].Parents...)
			}
		}
	}
	return s.landedBy[commit]
}

// Touched reports whether some commit in from..to changed path.
func (h *History) Touched(ctx context.Context, from, to, path string) (bool, error) {
	if err := h.store.Pin(ctx, &from, &to); err != nil || from == to {
		return false, err
	}
	s, err := h.span(ctx, from, to)
	return err == nil && len(s.changing(path)) > 0, err
}

// span reads base..tip. What each commit did is kept by commit, so ranges share
// it and a tip that moved costs only its new commits.
func (h *History) span(ctx context.Context, base, tip string) (*span, error) {
	if s, ok := h.spans[[2]string{base, tip}]; ok {
		return s, nil
	}
	answer, err := h.cache.Remember(h.key("range", base, tip), func(w *cache.Writer) error {
		ids, err := h.store.Range(ctx, base, tip)
		w.Strings(ids)
		return err
	})
	if err != nil {
		return nil, err
	}
	ids := answer.Strings()
	unknown := h.recall(ids)
	if len(unknown) > 0 && len(h.spans) > 0 {
		// Where ranges keep growing, reading twice as far ahead saves a process
		// for each. What that fails to bring is asked for below.
		if recent, err := h.repo.Git("rev-list", "--max-count="+strconv.Itoa(2*len(ids)), tip, "--").Line(ctx); err == nil {
			_ = h.summarize(ctx, h.recall(strings.Fields(recent)))
			unknown = h.recall(unknown)
		}
	}
	if err := h.summarize(ctx, unknown); err != nil {
		return nil, err
	}
	s := &span{tip: tip, commits: make(map[string]*objects.Summary, len(ids))}
	for _, id := range ids {
		s.commits[id] = h.commits[id]
	}
	h.spans[[2]string{base, tip}] = s
	return s, nil
}

// recall puts into h.commits those of ids that are cached, and returns the others.
func (h *History) recall(ids []string) (unknown []string) {
	for _, id := range ids {
		if h.commits[id] != nil {
			continue
		}
		if value, ok := h.summaries.Get(id); ok {
			r := cache.NewReader(value)
			h.commits[id] = &objects.Summary{Parents: r.Strings(), Trailers: r.Strings(), Paths: r.Strings()}
		} else {
			unknown = append(unknown, id)
		}
	}
	return unknown
}

// summarize puts commits into h.commits and the cache.
func (h *History) summarize(ctx context.Context, unknown []string) error {
	if len(unknown) == 0 {
		return nil
	}
	summaries, err := h.store.Summarize(ctx, unknown, gitstore.ItemTrailer)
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
		h.summaries.Put(id, string(w))
		h.commits[id] = summary
	}
	return nil
}

// trailersOf returns the items that a commit names or, failing that, those of the
// merge that brought it in.
func (s *span) trailersOf(commit string) []string {
	if own := s.commits[commit].Trailers; len(own) > 0 || s.commits[s.lander(commit)] == nil {
		return own
	}
	return s.commits[s.lander(commit)].Trailers
}
