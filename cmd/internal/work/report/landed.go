package report

import (
	"slices"
	"time"

	"pullwork/cmd/internal/fleet/models"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/gate/strays"
	"pullwork/cmd/internal/gate/testimony"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/gitstore/patch"
	"pullwork/selection"
)

// Landed is an item whose work has reached the target.
type Landed struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Commit is on the target's first-parent line. It is empty if none there names the item.
	Commit string `json:"commit"`
	// At is when it landed.
	At time.Time `json:"at"`

	// Summary and Explanation are the agent's.
	Summary     string `json:"summary"`
	Explanation string `json:"explanation,omitempty"`
	// Files are those that the commit changed, less pages. Added and Removed count their lines.
	Files   []string `json:"files"`
	Added   int      `json:"added"`
	Removed int      `json:"removed"`
	// Attempts is how often an agent was started on it.
	Attempts int `json:"attempts"`
	// Model is that of its last attempt in this clone, if that is known.
	Model string `json:"model,omitempty"`
	// Review is nil if it was not reviewed.
	Review *Verdict `json:"review"`
	// OverriddenBy is who had it land in spite of the gate.
	OverriddenBy string `json:"overridden_by,omitempty"`
	// Usage is what its attempts and reviews in this clone used. It is nil if none reported any.
	Usage *usage.Amount `json:"usage,omitempty"`
	// Undo is the command line that takes it back. Only an item with findings has it.
	Undo string `json:"-"`

	// Path is its page's, Commits are all that it put on the target, and Findings those that it landed with.
	Path     string              `json:"-"`
	Commits  []string            `json:"-"`
	Findings []selection.Finding `json:"-"`
}

// A Verdict is a review of landed work. Model is the reviewer's, if this clone knows it.
type Verdict struct {
	testimony.Review
	Model string `json:"model,omitempty"`
}

// A Look is a finding in work that has landed.
type Look struct {
	ID      string                `json:"id"`
	Kind    selection.FindingKind `json:"kind"`
	Message string                `json:"message"`
	// Explanation is the agent's reason, if the finding takes one.
	Explanation string `json:"explanation,omitempty"`
	// Hint is one command line, which shows the work.
	Hint string `json:"hint"`
}

// describeLanded fills in what was said of each landed item and how large it is, and lists its findings.
func (r *Report) describeLanded(v *backlog.View, histories map[string]models.History) error {
	if len(r.Landed) == 0 {
		return nil
	}
	var commits []string
	deeds := strays.Deeds(v.WS.Repo)
	for _, landed := range r.Landed {
		commits = append(commits, landed.commits(deeds)...)
	}
	described, err := patch.Describe(v.Ctx, v.WS.Repo.Root, commits)
	if err != nil {
		return err
	}
	used := usage.Read(v.WS.Repo).ByItem()
	for at := range r.Landed {
		landed := &r.Landed[at]
		var said testimony.Testimony
		if commit := described[landed.Commit]; commit != nil {
			said = testimony.OfCommit(v.WS.Repo, landed.Commit, commit.Message)
		}
		landed.Commits = landed.commits(deeds)
		for _, sha := range landed.Commits {
			if commit := described[sha]; commit != nil {
				landed.measure(v, commit.Files)
			}
		}
		landed.hear(said, histories[v.WS.Board.Key(landed.ID)])
		if total, known := used[v.WS.Board.Key(landed.ID)]; known {
			landed.Usage = &total.Amount
		}
		if len(said.Findings) > 0 {
			landed.Undo = backlog.UndoCommand(v.Ctx, v.WS, landed.ID).Line()
		}
		r.LookAt = append(r.LookAt, landed.looks(said.Findings)...)
	}
	slices.SortStableFunc(r.LookAt, func(a, b Look) int { return a.Kind.Rank() - b.Kind.Rank() })
	return nil
}

// ToLookAt returns the landed items that have findings, the most serious first.
func (r *Report) ToLookAt() (items []Landed) {
	unlisted := map[string]Landed{}
	for _, landed := range r.Landed {
		unlisted[landed.ID] = landed
	}
	for _, look := range r.LookAt {
		if landed, found := unlisted[look.ID]; found {
			items = append(items, landed)
			delete(unlisted, look.ID)
		}
	}
	return items
}

func (l *Landed) measure(v *backlog.View, files []patch.File) {
	earlier := l.Files
	for _, file := range files {
		if !v.WS.Board.IsPage(file.Path) {
			if !slices.Contains(earlier, file.Path) {
				l.Files = append(l.Files, file.Path)
			}
			l.Added += file.Added
			l.Removed += file.Removed
		}
	}
}

func (l *Landed) hear(said testimony.Testimony, history models.History) {
	own := said.About(l.ID)
	l.Summary = own.Summary
	l.Explanation = own.Explanation
	l.Attempts = own.Attempts
	l.Model = history.Worker()
	if said.Review != nil {
		l.Review = &Verdict{Review: *said.Review, Model: history.Reviewer}
	}
	l.OverriddenBy = said.OverriddenBy
	l.Findings = said.Findings
}

func (l *Landed) looks(findings []selection.Finding) (looks []Look) {
	for _, finding := range findings {
		look := Look{ID: l.ID, Kind: finding.Kind, Message: finding.Message, Hint: l.ShowCommand()}
		if finding.Treatment() != selection.Mention {
			look.Explanation = l.Explanation
		}
		looks = append(looks, look)
	}
	return looks
}

// ShowCommand is the command line that shows the item's work. Git alone would show no changes for a merge.
func (l *Landed) ShowCommand() string {
	if l.Commit == "" {
		return api.Run("show", l.ID).Line()
	}
	return "git show --first-parent " + l.Commit[:min(len(l.Commit), 12)]
}
