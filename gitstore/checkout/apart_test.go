package checkout_test

import (
	"testing"

	"pullwork/gitstore/checkout"
)

func TestGitChangesNothingOutsideACheckoutThatIsSetApart(t *testing.T) {
	for name, makeIt := range map[string]string{
		"usual":   "true",
		"shallow": "git rev-parse HEAD >.git/shallow",
		"sha256":  "rm -rf .git; git init -q --object-format=sha256",
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.commit("echo one >file")
			s.commit("echo two >file")
			s.sh(s.r.Dir, makeIt)
			commit := s.commit("echo three >file")
			s.sh(s.r.Dir, "git branch mine; git tag -am Release v1; echo unsaved >file; git stash -q")
			const history = "git describe; git log --format=%H mine"
			const state = "git for-each-ref; git stash list; cat .git/config; git count-objects"
			before := s.sh(s.r.Dir, state)
			for range 2 {
				s.renew(commit, checkout.Keep{})
				if err := s.SetApart(t.Context(), commit); err != nil {
					t.Fatal(err)
				}
				if got, want := s.sh(s.Dir, "git status --porcelain; git stash list; "+history), s.sh(s.r.Dir, history); got != want {
					t.Errorf("the checkout shows\n%s\nwant\n%s", got, want)
				}
				s.sh(s.Dir, "git stash clear; git config user.name Bot; git branch -D mine; git tag -d v1; echo x >file; git stash -q; git gc -q --prune=now")
			}
			if after := s.sh(s.r.Dir, state); after != before {
				t.Errorf("the repository was\n%s\nand is\n%s", before, after)
			}
		})
	}
}
