package edit

import (
	"pullwork/cmd/internal/gate/inspect"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

// foresee warns an agent of what the gate is going to return its work for, while it can still
// deal with that. It is only advice, so it says nothing where it cannot tell.
func (e *editing) foresee(record *selection.Record) {
	v := e.view
	if selection.IsPerson(v.Caller) || !v.Inspector.OwnBranch(e.holder) {
		return
	}
	commands, err := e.ws.Commands(v.Ctx)
	if err != nil {
		return
	}
	found, err := inspect.Foresee(v, commands, record, e.holder)
	if err != nil {
		return
	}
	explained := e.said.Explanation != "" || record.Submission.Explanation != ""
	explain := api.Run("done", record.ID).Set("explain", "TEXT").String()
	for _, finding := range (selection.Case{Findings: found.Findings, Explained: explained}).ForAgent() {
		message := "this would be sent back: " + finding.Message + ". " + finding.Advice
		if finding.Treatment() == selection.Explain {
			message += " To give a reason, run " + explain + "."
		}
		e.warnings.Add(api.Reason(finding.Kind), message)
	}
	if tests := found.ChangesExistingTests(); len(tests) > 0 && !explained {
		e.warnings.Add(api.Reason(selection.TestsChanged), "you changed or removed lines of "+plain.Some(tests, 3)+
			". If those tests, as they were, fail with your change, this is sent back unless you say why with "+explain+".")
	}
}
