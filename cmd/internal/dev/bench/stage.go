package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A stage is an estate's repository, which can be put back as it was after each operation.
type stage struct {
	repo
	// agent is a second worktree, in which the subject is worked on.
	agent repo
	// start is the target's first commit, and saved a copy of what the tool kept then.
	start, saved string
	// run is nil unless one was started to be stopped.
	run *exec.Cmd
}

// newStage has a lease on one page in a hundred.
func newStage(l *lab, pages int) (*stage, error) {
	name := fmt.Sprint("estate-", pages)
	e := drawEstate(l.night.seed, pages)
	r, err := e.create(l, name)
	if err != nil {
		return nil, err
	}
	s := &stage{repo: r, agent: l.in(r.dir + "-agent"), saved: r.dir + "-saved"}
	s.start, err = r.git("rev-parse", "main")
	if err != nil {
		return nil, err
	}
	setUp := [][]string{{"git", "worktree", "add", "-q", "--detach", s.agent.dir}}
	for at := 99; at < pages; at += 100 {
		setUp = append(setUp, r.tool("claim", e.items[at].path(), "--lease", "24h", "--actor", fmt.Sprint("agent:builder-", at)))
	}
	if err := r.do(setUp...); err != nil {
		return nil, err
	}
	if err := errors.Join(os.CopyFS(s.saved, os.DirFS(s.kept())), os.RemoveAll(filepath.Join(s.saved, "cache"))); err != nil {
		return nil, err
	}
	time.Sleep(ageing)
	return s, r.do([]string{"git", "update-index", "-q", "--refresh"}, []string{"git", "-C", s.agent.dir, "update-index", "-q", "--refresh"})
}

func (s *stage) kept() string { return filepath.Join(s.dir, ".git", "kiwi") }

// restore undoes whatever an operation and its preparation did. The tool's caches stay.
func (s *stage) restore() error {
	if s.run != nil {
		stop(s.run)
		s.run = nil
	}
	entries, err := os.ReadDir(s.kept())
	for _, entry := range entries {
		if entry.Name() != "cache" {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.kept(), entry.Name())))
		}
	}
	err = errors.Join(err,
		os.CopyFS(s.kept(), os.DirFS(s.saved)),
		os.RemoveAll(s.dir+".worktrees"),
		os.RemoveAll(filepath.Join(s.dir, ".git", "hooks")),
		s.do([]string{"git", "reset", "-q", "--hard", s.start}, []string{"git", "clean", "-qfd"}, []string{"git", "worktree", "prune"}))
	if err != nil {
		return err
	}
	branches, err := s.git("for-each-ref", "--format=%(refname:short)", "refs/heads")
	for name := range strings.FieldsSeq(branches) {
		if name == agentBranch {
			err = errors.Join(err, s.agent.do([]string{"git", "checkout", "-qf", "--detach", s.start}))
		}
		if name != "main" {
			err = errors.Join(err, s.do([]string{"git", "branch", "-qD", name}))
		}
	}
	return err
}

// These bring the subject to the point at which an operation starts.

const agentBranch = "work"

func (s *stage) held() error { return s.do(s.tool("next", subjectID)) }

func (s *stage) asked() error {
	return errors.Join(s.held(), s.do(s.tool("ask", subjectID, "Which one?")))
}

func (s *stage) edited() error { return s.edit(subjectPage) }

func (s *stage) staged() error {
	return errors.Join(s.held(), s.edited(), s.do([]string{"git", "add", subjectPage}))
}

// moved adds a commit to the target, so that what was cached about its tip is of no use.
func (s *stage) moved() error {
	return s.commit(map[string]string{"lib/" + subjectID + ".go": fmt.Sprintln("package lib //", time.Now())})
}

func (s *stage) closed() error {
	return errors.Join(s.held(), s.do(s.tool("done", subjectID)), s.commit(nil))
}

// begun has a commit on the agent's branch.
func (s *stage) begun() error {
	err := s.agent.do([]string{"git", "checkout", "-qb", agentBranch}, s.tool("next", subjectID))
	return errors.Join(err, s.agent.commit(map[string]string{"lib/" + subjectID + ".go": "package lib // Done.\n"}))
}

func (s *stage) givenUp() error {
	return errors.Join(s.begun(), s.agent.do(s.tool("release", subjectID)))
}

func (s *stage) finished() error {
	return errors.Join(s.begun(), s.agent.do(s.tool("done", subjectID)), s.agent.commit(nil))
}

func (s *stage) landed() error {
	return errors.Join(s.finished(), s.do(s.tool("land", "--no-check")))
}

func (s *stage) hooked() error { return s.do(s.tool("hooks", "install")) }

// running has a run that waits for work, and has said so.
func (s *stage) running() error {
	s.run = s.command(s.tool("run", "--jobs", "1", "--wait", "--label", "none", "--", "true")...)
	said, err := s.run.StderrPipe()
	if err != nil {
		return err
	}
	s.run.Stdout = s.run.Stderr
	if err := s.run.Start(); err != nil {
		s.run = nil
		return err
	}
	for lines := bufio.NewScanner(said); lines.Scan(); {
		if strings.Contains(lines.Text(), "waiting") {
			return nil
		}
	}
	return errors.New("the run ended, and did not wait")
}

// tried leaves the log of an attempt.
func (s *stage) tried() error {
	return s.do(s.tool("run", subjectID, "--jobs", "1", "--setup", "true", "--", "sh", "-c", quickAgent))
}
