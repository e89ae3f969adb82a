// Package report is the morning's summary: what needs a person, what has landed,
// and what is still under way.
package report

import (
	"context"
	"slices"
	"time"

	"pullwork/cmd/internal/fleet/models"
	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/fleet/warnings"
	"pullwork/cmd/internal/gate/strays"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/landing"
)

// A Report is the board's state, and what has happened since some time.
type Report struct {
	Since    time.Time `json:"since"`
	Target   string    `json:"target"`
	NeedsYou []Need    `json:"needs_you"`
	// LookAt has the findings in what has landed, the most serious first. Landed is newest first.
	LookAt  []Look    `json:"look_at"`
	Landed  []Landed  `json:"landed"`
	Working []Working `json:"working"`
	Waiting []Waiting `json:"waiting"`
	// Created are the items that agents have filed.
	Created []Created `json:"created"`
	// Earlier are landings whose code the target still has, though their items have been opened again since.
	Earlier []Landed `json:"-"`
	// Undone are the undos, the latest first.
	Undone []Undone `json:"-"`
	// Warnings are those that runs and landings in this clone gave, the latest first.
	Warnings []warnings.Warning `json:"warnings"`
	// Stopped is nil unless the last run left work for one of its bounds.
	Stopped *Stopped `json:"stopped,omitempty"`
	// StepsUp are the moves of items to a higher model, oldest first.
	StepsUp []models.Step `json:"steps_up,omitempty"`
	// Denied is nil if no client has refused its agent anything.
	Denied *Denied `json:"denied,omitempty"`
	// Usage is nil if no agent has reported any.
	Usage *usage.Total `json:"usage,omitempty"`
	// Landing is what a landing in this clone is running.
	Landing *land.Activity `json:"landing,omitempty"`
	// Stopping are the clone's runs that have been told to stop.
	Stopping []slots.Stopping `json:"stopping,omitempty"`
	// Queue is the finished work that has not landed, in the order in which it would.
	Queue []queue.Entry `json:"queue"`
	// Unfetched is set if the board is on a server that was not asked.
	Unfetched bool `json:"-"`
	// Error is why that server could not be asked. The board is then as it was at AsOf.
	*api.Error
	AsOf time.Time `json:"as_of,omitzero"`

	help help
	// commits are the target's since then, newest first.
	commits []landing.Commit
}

// Working is an item under a live lease.
type Working struct {
	ID    string    `json:"id"`
	Title string    `json:"title"`
	Actor string    `json:"actor"`
	Since time.Time `json:"since"`
}

// Waiting is an item that moves on with no help: when it is taken, when it lands, or after others.
type Waiting struct {
	ID      string     `json:"id"`
	Title   string     `json:"title"`
	Reason  api.Reason `json:"reason"`
	Message string     `json:"message"`
}

// Make writes the report. What other items changed makes no plan stale in it, as for a run that lands.
// If the board's server cannot be asked, the report is of the last copy, and carries that failure.
func Make(ctx context.Context, ws *workspace.Workspace, since time.Time) (*Report, error) {
	catchUp(ctx, ws)
	_, r, err := MakeWithView(ctx, ws, since)
	return r, err
}

// MakeSince is [Make] for a time as [Since] reads it. What other clones have landed counts for the default.
func MakeSince(ctx context.Context, ws *workspace.Workspace, text string) (*Report, error) {
	catchUp(ctx, ws)
	since, err := Since(ctx, ws, text)
	if err != nil {
		return nil, err
	}
	_, r, err := MakeWithView(ctx, ws, since)
	return r, err
}

// MakeWithView is [Make] with no fetch of what other clones have done. It also returns the board that the report is of.
func MakeWithView(ctx context.Context, ws *workspace.Workspace, since time.Time) (*backlog.View, *Report, error) {
	_, _ = strays.Recover(ctx, ws) // the gate holds the work of an attempt that cannot be judged, and says so
	var v *backlog.View
	r, outage, err := workspace.EvenInOutage(ws, func() (r *Report, err error) {
		v, r, err = Steadily(since, func() (*backlog.View, error) { return readBoard(ctx, ws) })
		if err != nil {
			return nil, err
		}
		return r, r.addDetails(v)
	})
	if outage != nil {
		r.addOutage(v, outage)
	}
	return v, r, err
}

// addDetails adds what [Of] leaves out.
func (r *Report) addDetails(v *backlog.View) error {
	since := r.Since
	r.Warnings = append(warnings.Since(v.WS.Repo, since), unexplained(v.WS, since)...)
	histories := models.All(v.WS.Repo)
	r.StepsUp = models.StepsSince(histories, since)
	return r.describeLanded(v, histories)
}

// Of is Make for a caller that has read the board. It only names what has landed, with no
// findings and no warnings. It leaves the caller's config as it is.
func Of(v *backlog.View, since time.Time) (_ *Report, err error) {
	defer acceptSiblings(v)()
	r := &Report{Since: since, Target: v.Target.Branch, NeedsYou: []Need{}, LookAt: []Look{}, Working: []Working{}, Waiting: []Waiting{}, Landing: land.Now(v.WS)}
	if err := r.addHistory(v); err != nil {
		return nil, err
	}
	r.Usage = usage.Since(v.WS.Repo, since)
	r.Queue = queue.List(v)
	r.Unfetched = v.Unfetched()
	runs := slots.Runs(v.WS.Repo)
	runIsAlive := slices.ContainsFunc(runs, func(run slots.Run) bool { return run.Alive })
	remainders := slots.Remainders(v.WS.Repo, since)
	reclaims := runIsAlive || resumesAbandoned(remainders) || v.WS.Config.Accept.Reclaim != ""
	r.help = help{reclaims: reclaims, lands: runIsAlive}
	r.addItems(v, r.help)
	r.addUnfinished(v)
	r.addRemainders(remainders)
	r.addDenied(v, since)
	r.addRunNeeds(v, runs)
	r.addOrders(v)
	r.addDeeds(v)
	slices.SortStableFunc(r.NeedsYou, func(a, b Need) int { return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind) })
	return r, nil
}

// acceptSiblings has a view accept what other items changed, until restore is called.
func acceptSiblings(v *backlog.View) (restore func()) {
	configured := v.WS.Config.Accept.Siblings
	v.WS.AcceptSiblings()
	return func() { v.WS.Config.Accept.Siblings = configured }
}
