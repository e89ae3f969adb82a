package kanban

import (
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/queue"
)

// A Stack is the other work that lands with an item, or that it has to wait for.
type Stack struct {
	// Tag changes with those items, and with their commits. A landing can be made conditional on it.
	Tag string `json:"tag"`
	queue.Company
}

// StackOf finds an item's stack in the entries of [queue.List]. It is nil if the item has no finished work.
func StackOf(entries []queue.Entry, id string) *Stack {
	for _, e := range entries {
		if e.ID == id && e.Company != nil {
			company := e.Company()
			return &Stack{Tag: tagOf(company), Company: company}
		}
	}
	return nil
}

// shownCompany is the work that the person saw beside item i. It is nil for a request with no stack tag.
func (req LandRequest) shownCompany(v *backlog.View, i int) (*queue.Company, error) {
	if req.StackTag == "" {
		return nil, nil
	}
	stack := StackOf(queue.List(v), v.ID(i))
	if stack == nil || stack.Tag != req.StackTag {
		return nil, api.Fail(api.Refused, api.ReasonLeaseChanged, "the work that would land with "+v.ID(i)+" has changed meanwhile", "look at it again; nothing was landed")
	}
	return &stack.Company, nil
}
