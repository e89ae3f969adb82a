package backlog

import (
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// State says where item i is in its life, as the caller sees it. Only the state of an
// item with a record is remembered: keeping those of a whole large board costs more than it saves.
func (v *View) State(i int) selection.State {
	record := v.Records[i]
	if record == nil {
		return v.stateOf(i, nil)
	}
	st, known := v.states[i]
	if !known {
		st = v.stateOf(i, record)
		v.states[i] = st
	}
	return st
}

// StateOf is [View.State] for a record, whose page the board may lack.
func (v *View) StateOf(record *selection.Record) selection.State {
	if i, listed := v.IndexOfRecord(record); listed && v.Records[i] == record {
		return v.State(i)
	} else if listed {
		return v.stateOf(i, record)
	}
	st, known := v.unlisted[record]
	if !known {
		facts := selection.Facts{Page: selection.PageFacts{Storage: v.Inspector.Storage()}, Repo: v.Inspector}
		if record.Item != "" { // any other file has no life
			facts.Record = record
		}
		st = v.WS.Policy.State(facts, v.Caller, v.Now)
		v.unlisted[record] = st
	}
	return st
}

// IndexOfRecord finds a record's item. The record may be a copy, or be read before the ledger is joined to the board.
func (v *View) IndexOfRecord(record *selection.Record) (i int, listed bool) {
	if i, listed := v.ItemOf[record]; listed {
		return i, true
	}
	if record.Item == "" {
		return 0, false
	}
	if i, listed := v.IndexOf(record.Path); listed {
		return i, record.Item == v.WS.Board.Key(v.ID(i))
	}
	if v.Graph != nil {
		if renamed := v.Graph.WithID(record.ID); len(renamed) == 1 {
			return renamed[0], true
		}
	}
	return 0, false
}

func (v *View) stateOf(i int, record *selection.Record) selection.State {
	item := &v.Page(i).Item
	page := selection.PageFacts{
		Listed: true, Storage: v.Inspector.Storage(), Status: v.Status(i), Closed: v.closed(i),
		Archived: item.Archived, Assignees: item.Assignees,
		DoubtPending: v.Page(i).Unvouched.Pending(), ClosedByStranger: v.Page(i).ClosedByStranger != "",
	}
	if v.Graph != nil {
		page.Obstacles = v.Graph.Obstacles(i)
	}
	if v.Now.Before(item.ClaimedUntil) {
		page.BoardClaim = item.ClaimedBy
	} else if page.Storage == selection.OnServer {
		page.LapsedClaim = item.ClaimedBy
	}
	facts := selection.Facts{Page: page, Record: record, Repo: v.Inspector}
	facts.RunKilled = record != nil && record.Lease.Live(v.Now) && v.Inspector.RunKilled(record)
	return v.WS.Policy.State(facts, v.Caller, v.Now)
}

// closed reports whether item i's page is done or cancelled, here or on the target.
func (v *View) closed(i int) bool {
	page := v.Page(i)
	onTarget := page.Source == pages.Both && page.Theirs != nil && isFinished(page.Theirs.Item)
	return page.Problem == nil && (v.Status(i).Finished() || onTarget)
}

// Unlanded is a record's finished work that the target lacks, or nil. record may be nil.
func (v *View) Unlanded(record *selection.Record) *selection.Merge {
	if record == nil {
		return nil
	}
	return v.StateOf(record).Unlanded
}

// WhoLeftWork returns who finished a record's unlanded work, or put it aside, and where. It is nil if nobody did. record may be nil.
func (v *View) WhoLeftWork(record *selection.Record) *selection.Holder {
	if finish := v.Unlanded(record); finish != nil {
		return &finish.Holder
	}
	return record.WorkPutAside()
}

// RecordOf is item i's record, or an empty one that names it.
func RecordOf(v *View, i int) *selection.Record {
	if record := v.Records[i]; record != nil {
		return record
	}
	key := v.Key(i)
	return &selection.Record{Path: key.Path, ID: key.ID, Item: key.Item}
}
