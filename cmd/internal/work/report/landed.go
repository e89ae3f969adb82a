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
	"pullwork/gitstore/chronicle"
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

	// Fate is empty unless the item has gone, or been opened again, since.
	Fate Fate `json:"fate,omitempty"`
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

// describeLanded fills in what was said of each landing and how large it is, and lists its findings.
func (r *Report) describeLanded(v *backlog.View, histories map[string]models.History) error {
	unlisted := r.unlisted(v)
	if len(r.Landed)+len(unlisted) == 0 {
		return nil
	}
	var commits []string
	deeds := strays.Deeds(v.WS.Repo)
	for _, landed := range slices.Concat(r.Landed, unlisted) {
		commits = append(commits, landed.commits(deeds)...)
	}
	described, err := chronicle.Describe(v.Ctx, v.WS.Repo, commits)
	if err != nil {
		return err
	}
	r.addUnlisted(unlisted, described)
	used := usage.Read(v.WS.Repo).ByItem()
	for _, list := range [][]Landed{r.Landed, r.Earlier} {
		for at := range list {
			landed := &list[at]
			landed.Commits = landed.commits(deeds)
			landed.describe(v, described)
			if landed.Fate != LandedAgain { // these are kept by item, and stand with its last landing
				key := v.WS.Board.Key(landed.ID)
				landed.addClientFacts(histories[key], used[key])
			}
		}
	}
	slices.SortStableFunc(r.Landed, latestFirst)
	for _, landed := range r.Landings() {
		r.LookAt = append(r.LookAt, landed.Looks()...)
	}
	slices.SortStableFunc(r.LookAt, func(a, b Look) int { return a.Kind.Rank() - b.Kind.Rank() })
	return nil
}

// ToLookAt returns the landings that have findings, the most serious first.
func (r *Report) ToLookAt() []Landed {
	worst := func(l Landed) int {
		return slices.MinFunc(l.Findings, func(a, b selection.Finding) int { return a.Kind.Rank() - b.Kind.Rank() }).Kind.Rank()
	}
	landings := slices.DeleteFunc(r.Landings(), func(l Landed) bool { return len(l.Findings) == 0 })
	slices.SortStableFunc(landings, func(a, b Landed) int { return worst(a) - worst(b) })
	return landings
}

// describe takes in what its commits say and have changed.
func (l *Landed) describe(v *backlog.View, described map[string]*patch.Description) {
	var said testimony.Testimony
	if commit := described[l.Commit]; commit != nil {
		said = testimony.OfCommit(v.WS.Repo, l.Commit, commit.Message)
		l.At = commit.At // a landing may have learnt of a pull request's merge only hours later
	}
	for _, sha := range l.Commits {
		if commit := described[sha]; commit != nil {
			l.measure(v, commit.Files)
		}
	}
	l.hear(said)
	i, listed := v.IndexOf(l.Path)
	if listed && l.Fate == "" && len(said.Items) == 0 && v.Records[i] != nil { // as after a merge by hand
		l.Summary = v.Records[i].Submission.Summary
		l.Explanation = v.Records[i].Submission.Explanation
	}
	if listed && len(l.Findings) > 0 {
		l.Undo = backlog.UndoCommand(v.Ctx, v.WS, l.ID).Line()
	}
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

func (l *Landed) hear(said testimony.Testimony) {
	own := said.About(l.ID)
	l.Summary = own.Summary
	l.Explanation = own.Explanation
	l.Attempts = own.Attempts
	if said.Review != nil {
		l.Review = &Verdict{Review: *said.Review}
	}
	l.OverriddenBy = said.OverriddenBy
	l.Findings = said.Findings
}

// addClientFacts takes in the models and the usage that this clone has on record. Each may be zero.
func (l *Landed) addClientFacts(history models.History, used usage.ItemTotal) {
	l.Model = history.Worker()
	if l.Review != nil {
		l.Review.Model = history.Reviewer
	}
	if used != (usage.ItemTotal{}) {
		l.Usage = &used.Amount
	}
}

// Looks are its findings, as the report lists them.
func (l *Landed) Looks() (looks []Look) {
	for _, finding := range l.Findings {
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
