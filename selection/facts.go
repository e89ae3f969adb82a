package selection

// Facts are what an item's [State] follows from.
type Facts struct {
	Page PageFacts
	// Record is nil when nothing is remembered.
	Record *Record
	// RunKilled is set if the record's lease has outlived the run that took it.
	RunKilled bool
	// Repo is asked only about the few records that need it.
	Repo Inspector
}

// PageFacts are what the board says of an item.
type PageFacts struct {
	// Listed is false for an item that has a record, and no page on this board.
	Listed  bool
	Storage Storage
	Status  Status
	// Closed is set if the page is done or cancelled, here or on the target.
	Closed    bool
	Archived  bool
	Obstacles Obstacles
	Assignees []string
	// BoardClaim is who holds the item by the board's own tool, if that claim is live.
	BoardClaim string
	// LapsedClaim is who let a claim lapse on a board that cannot show what they left.
	LapsedClaim string
	// DoubtPending is set if the item is unvouched only until the board can be asked.
	DoubtPending bool
	// ClosedByStranger is set if whoever closed it has no write access.
	ClosedByStranger bool
}

// Storage is where a board keeps its items. It decides what a closed page proves.
type Storage int

// The kinds of storage.
const (
	// InGit is a page on every branch, which reaches the target with the code.
	InGit Storage = iota
	// SharedFolder is one copy that git ignores, which a finish closes at once.
	SharedFolder
	// OnServer is one copy that is closed only once its code is merged.
	OnServer
)

// An Inspector answers the questions that cost work in git. When it cannot tell, it gives
// the answer that protects work: something may have been left, and nothing has been merged.
type Inspector interface {
	// Trace says what the holder of an ended lease left behind.
	Trace(r *Record, lease Lease) Trace
	// Evidence says how much of some finished work the target has.
	Evidence(r *Record, merge Merge) Evidence
}

// A Trace is what the holder of an ended lease left behind.
type Trace struct {
	// Work says what was left, or why there is no way to tell. It is empty when
	// nothing was.
	Work string
	// Unsure marks Work that only may be there.
	Unsure bool
	// Finish is set when the holder's copy of the page is finished, in review or deleted.
	Finish *Merge
}

// Evidence is what the target shows of finished work. Anybody can edit a page, so the
// page and the code are told apart.
type Evidence struct {
	// Page is set if the target's page shows the finish, or once did. A board that is
	// not in git has no such page to wait for, so there it is always set.
	Page bool
	// ClosedAs is the status of the target's page, if that is done, cancelled or deleted.
	ClosedAs Status
	// Code is looked for only once Page is set.
	Code Code
	// Shared is set if other clones see the same: the target's upstream has the page too.
	Shared bool
	// Undone is set if the finish was only an edit of the page, which has been taken back.
	Undone bool
}

// Code says whether the target has what a holder wrote.
type Code int

// The answers.
const (
	// CodeLacking means that the target lacks some of it.
	CodeLacking Code = iota
	// CodePresent means that the target has all of it, or that there is none.
	CodePresent
	// CodeElsewhere means that only another clone has the branch, and the target shows no sign of it.
	CodeElsewhere
	// CodeDropped means that its branch was deleted, and the target shows no sign of it.
	CodeDropped
)

// NothingToLand reports whether the target has the work, pushed or not, or the work is no more.
func (e Evidence) NothingToLand() bool {
	noCodeLeft := e.Code == CodePresent || e.Code == CodeDropped
	return e.Undone || e.Page && noCodeLeft
}

// Merged reports whether there is nothing left to wait for, in any clone.
func (e Evidence) Merged() bool { return e.Undone || e.NothingToLand() && e.Shared }
