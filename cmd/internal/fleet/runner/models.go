package runner

import (
	"cmp"
	"slices"
	"strings"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/fleet/models"
	"pullwork/cmd/internal/flowagents"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// settleModels decides on the ladder. In order: the flag, one model in the client's own
// arguments, the config, and the roles of flow-agents. flagged is set if the flag was given.
func (f *fleet) settleModels(ws *workspace.Workspace, flagged bool) error {
	var own string
	if f.Agent != nil {
		own = f.Agent.ModelIn(f.Command[1:])
	}
	roles, err := flowagents.ReadRoles(ws.Repo.Main, ws.Repo.Root)
	f.roles = roles
	switch {
	case flagged && len(f.Settings.Models) > 0 && own != "":
		return api.Usage("--models and the client's own "+plain.Arg(own)+" both choose the model", "leave one out")
	case own != "":
		f.Settings.Models = nil
		return nil
	case f.Settings.Models != nil:
		return nil
	}
	ladder := roles.Ladder()
	if err == nil {
		err = config.CheckModels(ladder)
	}
	foreign := slices.IndexFunc(ladder, func(ref string) bool { return f.Agent != nil && !f.Agent.Reaches(ref) })
	switch {
	case err != nil:
		f.Observer.Note("warning", "the models of "+flowagents.RolesPath+" are not used: "+err.Error())
	case foreign >= 0:
		f.Observer.Note("warning", "the models of "+flowagents.RolesPath+" are not used, since "+ladder[foreign]+" is not a model of "+f.Agent.Name)
	default:
		f.Settings.Models = ladder
	}
	return nil
}

// pageModel is the model that an item's page names, as the ladder spells it, or "".
func (f *fleet) pageModel(item api.Selected) string {
	name := f.roles.Resolve(item.Model)
	if name == "" {
		return ""
	}
	for _, rung := range f.Settings.Models {
		sameToClient := f.Agent != nil && f.Agent.ModelName(rung) == name
		if sameToClient || strings.EqualFold(rung, name) {
			return rung
		}
	}
	if item.FollowUp {
		return "" // an agent does not choose a dearer model than the user did
	}
	if err := config.CheckModel(name); err != nil {
		f.Observer.Note("warning", "the model on the page of "+item.ID+" is not used: "+err.Error())
		return ""
	}
	if f.Agent != nil && !f.Agent.Reaches(name) {
		f.Observer.Note("warning", "the model on the page of "+item.ID+" is not used, since "+name+" is not a model of "+f.Agent.Name)
		return ""
	}
	return name
}

// chooseModel sets the attempt's model, and says if that is a step up.
func (a *attempt) chooseModel() {
	f := a.fleet
	item := a.taken.Items[0]
	start := models.Start{ID: item.ID, Ladder: f.Settings.Models, Page: f.pageModel(item), Back: item.Back, At: a.ws.Now()}
	if f.Agent != nil {
		start.Client = f.Agent.Name
	}
	a.changeModels(func(history *models.History) {
		if step := history.Begin(start); step != nil {
			f.Observer.Note("model", item.ID+" moves up from the model "+step.From+" to "+step.To+", since "+step.Why)
		}
		a.model = history.Chosen
	})
}

// noteReportedModel keeps the model that the client says it used, or else that of its own flags.
func (a *attempt) noteReportedModel() {
	if a.transcript == nil {
		return
	}
	model := cmp.Or(a.transcript.Model(), a.fleet.Agent.ModelIn(a.fleet.Command[1:]))
	if config.CheckModel(model) == nil {
		a.changeModels(func(history *models.History) { history.Reported = model })
	}
}

func (a *attempt) changeModels(change func(*models.History)) {
	if err := models.Change(a.ws.Repo, a.keepers[0].Key().Item, change); err != nil {
		a.fleet.Observer.Note("warning", "the model of "+a.taken.Items[0].ID+" could not be recorded: "+api.AsError(err).Error())
	}
}

// stepUp has an item's next attempt use a higher model, in this run or a later one.
func (f *fleet) stepUp(id string) {
	key, held := f.keys[id]
	if !held || len(f.Settings.Models) == 0 {
		return
	}
	_ = f.with(func(ws *workspace.Workspace) error { // its attempt has warned if the record cannot be written
		return models.Change(ws.Repo, key.Item, func(history *models.History) { history.Failed = true })
	})
}
