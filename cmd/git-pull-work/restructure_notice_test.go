package main_test

import (
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/gitstore"
	"pullwork/gitstore/moves"
)

func TestStatusAndDoctorNameAnInterruptedMove(t *testing.T) {
	t.Parallel()
	r := testkit.NewRepo(t)
	r.Page("a")
	r.Commit("Plan")
	repo, err := gitstore.Open(r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	plan := &moves.Plan{Root: repo.Root, Command: "mv a z", Moves: []moves.FileMove{{From: "tasks/a.md", To: "tasks/z.md"}}}
	if err := moves.NewStore(repo.State()).Save(plan); err != nil {
		t.Fatal(err)
	}
	for command, code := range map[string]int{"status": 0, "doctor": 3} {
		if said := r.Run(command).Want(t, code).String(); !strings.Contains(said, "mv a z") || !strings.Contains(said, "mv --continue") {
			t.Errorf("%s does not name the plan and the way out:\n%s", command, said)
		}
	}
}
