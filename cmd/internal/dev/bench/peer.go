package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"pullwork/cmd/internal/dev/peers"
)

func init() { register("peer", benchPeer) }

// The peer's checks of other branches and remotes are off, which only helps it.
const backlogConfig = `project_name: "Bench"
default_status: "To Do"
statuses: ["To Do", "In Progress", "Done"]
remote_operations: false
check_active_branches: false
auto_commit: false
`

// benchPeer has Backlog.md do the nearest thing to next: list, then edit one
// task. The board is a tenth of the large one, where a run takes seconds.
func benchPeer(l *lab) ([]row, error) {
	backlog, err := filepath.Abs(filepath.Join(peers.NodeModules("."), ".bin", "backlog"))
	if err != nil {
		return nil, err
	}
	if _, err := exec.LookPath(backlog); err != nil {
		return nil, fmt.Errorf("%w: `make peers` installs Backlog.md", errSkipped)
	}
	pages := l.pages / 10
	theirs, err := l.backlogBoard(pages)
	if err != nil {
		return nil, err
	}
	ours, err := l.generate("repo", shape{pages: pages})
	if err != nil {
		return nil, err
	}
	peer := theirs.probe(fmt.Sprintf("Backlog.md, list and edit, %d pages", pages),
		[]string{backlog, "task", "list", "--plain", "--status", "To Do"},
		[]string{backlog, "task", "edit", "4", "--status", "In Progress", "--assignee", "@bench"})
	peer.after = func() error { return theirs.do([]string{"git", "checkout", "-q", "--", "."}) }
	return l.compare(peer, 0, ours.next("next"))
}

func (l *lab) backlogBoard(pages int) (repo, error) {
	r := l.in(filepath.Join(l.dir, "backlog"))
	if err := os.Mkdir(r.dir, 0o755); err != nil {
		return r, err
	}
	if _, err := r.git("init", "-q", "-b", "main"); err != nil {
		return r, err
	}
	err := new(history).load(r, func(h *history) {
		h.commit()
		h.file("backlog/config.yml", backlogConfig)
		for i := 1; i <= pages; i++ {
			status := "To Do"
			blocker := ""
			if i%10 < 3 {
				status = "Done"
			} else if i%10 >= 7 {
				blocker = pageID(i - 5)
			}
			h.file(fmt.Sprintf("backlog/tasks/%s - Task-%d.md", pageID(i), i), fmt.Sprintf(
				"---\nid: %s\ntitle: Task %d\nstatus: %s\nassignee: []\ncreated_date: '2026-10-19'\nlabels: [area-%d]\ndependencies: [%s]\n---\n%s",
				pageID(i), i, status, i%20, blocker, pageBody()))
		}
	})
	if err != nil {
		return r, err
	}
	return r, r.do([]string{"git", "reset", "-q", "--hard"})
}
