package checkout

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"pullwork/gitstore/internal/disk"
)

// SetApart makes a checkout of a commit a repository of its own, until it is renewed. It borrows the objects, and has
// copies of the branches and tags. It has no remote, and shares no stash, config or hook, so git changes nothing outside it.
func (c Checkout) SetApart(ctx context.Context, commit string) error {
	refs, err := c.ask("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags", "refs/remotes").Output(ctx)
	if err != nil {
		return err
	}
	config := "[core]\nrepositoryformatversion = 0\n"
	if len(commit) == 2*sha256.Size {
		config = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
	}
	files := map[string][]byte{
		"HEAD":                    []byte(commit + "\n"),
		"config":                  []byte(config),
		"packed-refs":             refs,
		"objects/info/alternates": fmt.Appendln(nil, filepath.ToSlash(filepath.Join(c.CommonDir, "objects"))),
	}
	if shallow, err := os.ReadFile(filepath.Join(c.CommonDir, "shallow")); err == nil {
		files["shallow"] = shallow
	} else if !disk.IsAbsent(err) {
		return err
	}
	err = errors.Join(
		os.Remove(c.own("commondir")),
		os.MkdirAll(c.own("objects/info"), 0o777),
		os.MkdirAll(c.own("refs"), 0o777),
	)
	for name, data := range files {
		err = errors.Join(err, os.WriteFile(c.own(name), data, 0o666))
	}
	return c.explain(err)
}
