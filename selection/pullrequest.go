package selection

import "time"

// A PullRequest is the one by which an item's work goes into the target. It stays on
// record while the work is returned and finished again, and until its merge has been seen.
type PullRequest struct {
	Number int    `json:"number"`
	URL    string `json:"url"`
	// Branch is its branch on the remote, and Tip the holder's commit that was last pushed there.
	Branch string `json:"branch"`
	Tip    string `json:"tip,omitempty"`
	// Updated is the last merge of the target that the tool pushed there, if that has nobody else's commits.
	Updated string `json:"updated,omitempty"`
	// Standing is zero until a landing has asked about the commit that was last pushed.
	Standing PullStanding `json:"standing,omitzero"`
	// At is when it last had news.
	At time.Time `json:"at"`
	// Declined is the holder's commit at the time that it was found closed without a merge.
	Declined string `json:"declined,omitempty"`
	// Into is the branch that it was merged into instead, if the target lacks that merge.
	Into string `json:"into,omitempty"`
	// Unwanted is set while it is open, and its item has been finished without it.
	Unwanted bool `json:"unwanted,omitempty"`
	// Title and Text are what the tool last had for its title and its text. They tell that from what people have written there.
	Title string   `json:"title,omitempty"`
	Text  TextMark `json:"text,omitzero"`
	// Titled is set once a summary has given the title, which then stays until another does.
	Titled bool `json:"titled,omitempty"`
}

// A TextMark finds a text again within a longer one.
type TextMark struct {
	// Size is in bytes, and Sum is the start of its SHA-256.
	Size int    `json:"size"`
	Sum  string `json:"sum"`
}

// idle reports whether the pull request has had no news for so long that it can be forgotten.
func (p *PullRequest) idle(now time.Time, keep time.Duration) bool {
	return !p.Unwanted && now.Sub(p.At) > keep
}

// pullMayHaveClosed reports whether an item that is closed so may have been closed by the
// merge of its pull request, which git cannot always tell. r may be nil.
func (r *Record) pullMayHaveClosed(closedAs Status) bool {
	if r == nil || r.Pull == nil {
		return false
	}
	return closedAs == Done && !r.Pull.Unwanted
}

// Propose puts a pull request on record, in place of any other. Work that it has is past the gate, and so no longer held.
func (r *Record) Propose(pull PullRequest) {
	r.Pull = &pull
	if r.Submission.HeldAt(pull.Tip) != nil {
		r.Submission.Hold(nil)
	}
}

// StoredAs gives a copy the revision of the stored record, once the same change has been made to both and no other.
func (r *Record) StoredAs(revision string) { r.Revision = revision }

// SeePull notes that the record's pull request has not been merged, and whether it is
// closed. st is the state that r was read in. The pull request of an item that is over is
// unwanted, and stays on record until it is closed. SeePull reports whether r changed.
func (r *Record) SeePull(st State, closed bool) (changed bool) {
	// In git and in a shared folder, a page is finished before its work lands.
	awaited := st.facts.Page.Storage != OnServer && st.Unlanded != nil && st.Stranded == nil
	unwanted := st.facts.Page.Status.Finished() && !awaited
	if unwanted && closed {
		r.Pull = nil
		return true
	}
	changed = r.Pull.Unwanted != unwanted
	r.Pull.Unwanted = unwanted
	return changed
}

// PullMerged forgets a pull request that is in the target. If it had the whole of the
// work, that goes too. Otherwise the rest stays, to get a pull request of its own.
func (r *Record) PullMerged(whole bool, now time.Time) {
	r.Pull = nil
	if whole {
		r.Reopen(now)
		r.Remark = nil
	}
}
