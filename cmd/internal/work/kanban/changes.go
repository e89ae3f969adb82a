package kanban

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/patch"
	"pullwork/selection"
)

const (
	changedCommits, changedFiles = 100, 300
	// diffBytes bounds the diff of one file.
	diffBytes = 200 << 10
)

// A ChangesRequest names the work on an item or, with SincePlan, what others changed
// in the files that its plan relies on.
type ChangesRequest struct {
	Item      string `json:"item" jsonschema:"an id, a path or a ref"`
	SincePlan bool   `json:"since_plan,omitempty" jsonschema:"what the target changed under the item's plan, in place of the work on it"`
	Commit    string `json:"commit,omitempty" jsonschema:"the full id of a commit that landed its work, to show that one"`
	Fetch     bool   `json:"fetch,omitempty" jsonschema:"first fetch a branch that is being worked on in another clone"`
}

// Changes are the first of the commits and files between two commits.
type Changes struct {
	Branch  string         `json:"branch"`
	Base    string         `json:"base"`
	Commit  string         `json:"commit"`
	Commits []patch.Commit `json:"commits"`
	Files   []patch.File   `json:"files"`

	// Landed is set if they are the commit that brought the work into the target.
	Landed bool `json:"landed,omitempty"`

	TotalCommits int `json:"total_commits"`
	TotalFiles   int `json:"total_files"`
	Added        int `json:"added"`
	Removed      int `json:"removed"`

	// Uncommitted words what the branch's worktree has beyond it.
	Uncommitted string `json:"uncommitted,omitempty"`
	// Command shows all of it in a terminal.
	Command string `json:"command"`
}

// ReadChanges lists the commits and files of the request.
func ReadChanges(ctx context.Context, ws *workspace.Workspace, req ChangesRequest) (*Changes, error) {
	span, err := findSpan(ctx, ws, req)
	if err != nil {
		return nil, err
	}
	c := &Changes{Branch: span.branch, Base: span.Base, Commit: span.Tip, Landed: span.landed, Command: span.command(span.Paths...)}
	c.Commits, c.TotalCommits, err = span.Commits(ctx, changedCommits)
	if err != nil {
		return nil, err
	}
	files, err := span.Files(ctx)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		c.Added += file.Added
		c.Removed += file.Removed
	}
	c.Commits = api.OrEmpty(c.Commits)
	c.Files = api.OrEmpty(files[:min(len(files), changedFiles)])
	c.TotalFiles = len(files)
	if span.worktree != "" {
		dirty, _ := ws.Repo.Dirty(ctx, span.worktree) // the commits can be read without it
		c.Uncommitted = plain.Some(dirty, 10)
	}
	return c, nil
}

// A DiffRequest names one of the files of some [Changes].
type DiffRequest struct {
	ChangesRequest
	Path string `json:"path" jsonschema:"the file's path from the repository's root"`
	From string `json:"from,omitempty" jsonschema:"its earlier path, if it was renamed"`
}

// A Diff is one file's patch, with control characters spelled out.
type Diff struct {
	Commit string `json:"commit"`
	Text   string `json:"text"`
	// Cut is set if there is more, which Command shows.
	Cut     bool   `json:"cut"`
	Command string `json:"command"`
}

// ReadDiff returns the start of one file's patch.
func ReadDiff(ctx context.Context, ws *workspace.Workspace, req DiffRequest) (*Diff, error) {
	paths := slices.Compact([]string{req.Path, cmp.Or(req.From, req.Path)})
	if slices.ContainsFunc(paths, func(path string) bool { return !fs.ValidPath(path) || strings.ContainsRune(path, 0) }) {
		return nil, api.Fail(api.Invalid, api.ReasonBadPath, "the path is not that of a file", "name one of the changed files, from the repository's root")
	}
	span, err := findSpan(ctx, ws, req.ChangesRequest)
	if err != nil {
		return nil, err
	}
	paths, err = span.realNames(ctx, paths)
	if err != nil {
		return nil, err
	}
	text, cut, err := span.Text(ctx, diffBytes, paths...)
	if err != nil {
		return nil, err
	}
	return &Diff{Commit: span.Tip, Text: spelledOut(string(text)), Cut: cut, Command: span.command(paths...)}, nil
}

// spelledOut hides nothing from a reviewer: only the ends of lines and tabs stay as they are.
func spelledOut(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for at, line := range lines {
		cells := strings.Split(strings.ReplaceAll(line, "\r", `\r`), "\t")
		for i := range cells {
			cells[i] = plain.Line(cells[i])
		}
		lines[at] = strings.Join(cells, "\t")
	}
	return strings.Join(lines, "\n")
}

// A span is the commits that a request means.
type span struct {
	patch.Range
	branch, worktree string
	landed           bool
}

// realNames gives back the bytes of names that are not UTF-8, which JSON has replaced.
func (s span) realNames(ctx context.Context, paths []string) ([]string, error) {
	if !strings.ContainsRune(strings.Join(paths, ""), utf8.RuneError) {
		return paths, nil
	}
	files, err := s.Files(ctx)
	var names []string
	for _, file := range files {
		for _, name := range []string{file.Path, file.From} {
			if slices.Contains(paths, strings.Map(func(r rune) rune { return r }, name)) {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return paths, err
	}
	return names, nil
}

func (s span) command(paths ...string) string {
	const named, abbreviated = 5, 12
	words := []string{"git diff", s.Base[:abbreviated], s.Tip[:abbreviated]}
	if len(paths) > 0 && len(paths) <= named {
		words = append(words, "--")
		for _, path := range paths {
			words = append(words, plain.Arg(path))
		}
	}
	return strings.Join(words, " ")
}

func findSpan(ctx context.Context, ws *workspace.Workspace, req ChangesRequest) (span, error) {
	if req.Commit != "" {
		return commitSpan(ctx, ws, req.Commit)
	}
	v, i, err := backlog.ReadItem(ctx, ws, req.Item)
	if err != nil {
		return span{}, err
	}
	if req.SincePlan {
		return planSpan(v, i)
	}
	if h := workplace(v, i); h != nil {
		mayFetch := req.Fetch && v.Target.Remote != "" && !ws.Options.Offline
		if mayFetch && ws.InOtherClone(*h) {
			_, _ = ws.Repo.FetchBranch(ctx, v.Target.Remote, h.Branch) // what was fetched before is still worth showing
		}
		return workSpan(v, i, *h)
	}
	return landedSpan(v, i)
}

// commitSpan is what a commit of the target changed from its first parent.
func commitSpan(ctx context.Context, ws *workspace.Workspace, commit string) (span, error) {
	target, err := ws.Target(ctx)
	if err != nil {
		return span{}, err
	}
	found, err := patch.OfCommit(ctx, ws.Repo.Root, target.SHA, commit)
	if err == nil && found.Tip == "" {
		err = api.Fail(api.NotFound, api.ReasonNotFound, target.Ref+" has no commit "+plain.Clip(plain.Line(commit), 70)+" with a parent", "name one by its full id")
	}
	return span{Range: found, branch: target.Ref, landed: true}, err
}

// landedSpan is the commit that brought a finished item into the target.
func landedSpan(v *backlog.View, i int) (span, error) {
	if v.Graph.Finished(i) && v.Target.SHA != "" {
		if found, err := patch.LastWithTrailer(v.Ctx, v.WS.Repo.Root, v.Target.SHA, gitstore.TrailerFor(v.ID(i))); found.Tip != "" || err != nil {
			return span{Range: found, branch: v.Target.Ref, landed: true}, err
		}
	}
	return span{}, api.Fail(api.NotFound, api.ReasonNotFound, "there is no branch with work on "+v.ID(i), "")
}

func planSpan(v *backlog.View, i int) (span, error) {
	plan := v.Judge(i)
	paths := slices.Concat(plan.Intersections, plan.Contracts)
	if len(paths) == 0 {
		return span{}, api.Fail(api.NotFound, api.ReasonNotFound, "no file that the plan of "+v.ID(i)+" relies on has changed", "see %s", api.Run("drift", v.ID(i)))
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	return span{Range: patch.Range{Root: v.WS.Repo.Root, Base: plan.Facts.Base, Tip: v.Target.SHA, Paths: paths[:min(len(paths), changedFiles)]}, branch: v.Target.Ref}, nil
}

func workSpan(v *backlog.View, i int, h selection.Holder) (span, error) {
	repo := v.WS.Repo
	s := span{Range: patch.Range{Root: repo.Root, Tip: v.Inspector.Tip(h)}, branch: h.Branch}
	if tree := v.Inspector.Locate(h).Worktree; !tree.Main {
		s.worktree = tree.Path
	}
	if s.Tip == "" && v.WS.InOtherClone(h) {
		return span{}, api.Fail(api.NotFound, api.ReasonBranchNotPushed, "the work on "+v.ID(i)+" is on "+h.Host+", and has not been pushed", "have "+h.Branch+" pushed")
	} else if s.Tip == "" {
		return span{}, api.Fail(api.NotFound, api.ReasonNotFound, "the branch "+h.Branch+" is gone", "")
	}
	var err error
	s.Base, err = repo.MergeBase(v.Ctx, s.Tip, v.Target.SHA)
	if err == nil && s.Base == "" {
		err = api.Fail(api.Unverified, api.ReasonNotVerified, h.Branch+" has no history in common with "+v.Target.Ref+" in this clone", "")
	}
	return s, err
}

// workplace is who has done the latest work on item i on a branch of their own, or nil.
func workplace(v *backlog.View, i int) *selection.Holder {
	record := v.Records[i]
	over := v.Graph.Finished(i) && !awaitsLanding(v, i) && !v.State(i).Leased()
	if record == nil || v.Target.SHA == "" || over {
		return nil
	}
	var places []selection.Holder
	if st := v.State(i); st.Started != nil {
		places = append(places, st.Started.Holder)
	}
	if record.Lease != nil {
		places = append(places, record.Lease.Holder)
	}
	for _, left := range slices.Backward(record.Left) {
		places = append(places, left.Holder)
	}
	for _, h := range places {
		if h.Branch != "" && h.Branch != v.Target.Branch {
			return &h
		}
	}
	return nil
}
