package strays

import (
	"bytes"
	"context"
	"os"
	"strings"

	"pullwork/cmd/internal/gate/blame"
	"pullwork/cmd/internal/plain"
	"pullwork/gitstore/changes"
	"pullwork/gitstore/footprints"
)

// offerMerge adds the command that brings back what a change replaced. A person runs it hours later, so it
// has to keep whatever the file has by then.
func (j *judgement) offerMerge(ctx context.Context, deed *Deed, change blame.Change) {
	base := j.copyBase(ctx, change)
	if base == "" {
		j.offerBeside(deed, change.Path, change.Before)
		return
	}
	deed.Copies = append(deed.Copies, change.Before, base)
	deed.Mend = append(deed.Mend, "git merge-file "+plain.Arg(j.Checkout+"/"+string(change.Path))+" "+plain.Arg(j.copyFile(base))+" "+plain.Arg(j.copyFile(change.Before)))
}

// offerBeside adds the command that puts a copy beside its file, under a name of its own.
func (j *judgement) offerBeside(deed *Deed, path footprints.Name, name string) {
	beside := plain.Arg(j.Checkout + "/" + string(path) + ".earlier-" + short(strings.TrimPrefix(name, linkPrefix)))
	line := "cp -n " + plain.Arg(j.copyFile(name)) + " " + beside
	if strings.HasPrefix(name, linkPrefix) {
		line = `ln -s -- "$(cat ` + plain.Arg(j.copyFile(name)) + `)" ` + beside
	}
	deed.Copies = append(deed.Copies, name)
	deed.Mend = append(deed.Mend, line)
}

// copyBase keeps a copy of the committed file that a person had edited. It returns "" if git could not merge that edit.
func (j *judgement) copyBase(ctx context.Context, change blame.Change) (name string) {
	edited, err := os.ReadFile(j.copyFile(change.Before))
	isText := err == nil && !bytes.Contains(edited, []byte{0}) && !strings.HasPrefix(change.Before, linkPrefix)
	if !isText || !footprints.Stat(j.Checkout, change.Path).Mode.IsRegular() {
		return ""
	}
	git := changes.In(j.repo)
	entries, err := git.At(ctx, change.Base, string(change.Path))
	if err != nil || len(entries) != 1 || !entries[0].IsFile() {
		return ""
	}
	file := changes.File{Path: entries[0].Path, New: entries[0].Version}
	_ = git.ReadAll(ctx, []changes.File{file}, largestCopy, func(text changes.Text) { // without it, the copy goes beside the file
		if !text.Unread {
			name, _ = j.keep(nameOf([]byte(text.After)), []byte(text.After), 0o600)
		}
	})
	return name
}
